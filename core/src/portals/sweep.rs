//! Goes through the slots of one period, in as many steps as it takes.

use super::layout::{City, Slot};
use crate::ground::{Budget, Id};

/// A slot, and the day modulo the period that it stands for.
#[derive(Clone, Copy)]
pub(super) struct Swept {
    pub(super) slot: Slot,
    pub(super) day: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub(super) period: u32,
    /// The shortest of the longer periods that it has passed, or `u32::MAX`.
    next_period: u32,
    cities_left: u32,
    next_city: City,
    /// The slots that are left of the latest city.
    next_slot: Slot,
    end: Slot,
}

impl Sweep {
    pub(super) fn new(period: u32, cities: u32) -> Self {
        let (next_city, next_slot, end) = (City::at_offset(0), Slot(0), Slot(0));
        Self { period, next_period: u32::MAX, cities_left: cities, next_city, next_slot, end }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.cities_left == 0 && self.next_slot == self.end
    }

    /// Once it has ended, the next longer period, if there is one.
    pub(super) fn next_period(&self) -> Option<u32> {
        (self.next_period != u32::MAX).then_some(self.next_period)
    }

    /// The next slot, unless it has ended or the budget is spent. Each city and each slot costs a
    /// unit. `end_of` says where a city's slots end.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        budget: &mut Budget,
        end_of: impl Fn(City) -> Slot,
    ) -> Option<Swept> {
        while self.next_slot == self.end {
            if self.cities_left == 0 || !budget.allows_one() {
                return None;
            }
            let (first, end) = (self.end, end_of(self.next_city));
            let period = end - first;
            if period > self.period {
                self.next_period = self.next_period.min(period);
            }
            (self.next_slot, self.end) = (if period == self.period { first } else { end }, end);
            (self.next_city, self.cities_left) = (self.next_city + 1, self.cities_left - 1);
        }
        budget.allows_one().then(|| {
            let slot = self.next_slot;
            self.next_slot = slot + 1;
            Swept { slot, day: self.period - (self.end - slot) }
        })
    }
}
