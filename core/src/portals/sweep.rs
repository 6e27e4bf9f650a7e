//! Goes through the slots of one period, in as many steps as it takes.

use super::layout::{City, Slot};
use crate::base::{Budget, Id};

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
    cities: u32,
    cities_passed: u32,
    /// What is left of the latest *run*: the slots of neighbouring cities that all have the period.
    /// Its end is also that of the last city passed.
    next: Swept,
    end: Slot,
}

impl Sweep {
    pub(super) fn new(period: u32, cities: u32) -> Self {
        let (next, end) = (Swept { slot: Slot(0), day: 0 }, Slot(0));
        Self { period, next_period: u32::MAX, cities, cities_passed: 0, next, end }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.cities_passed == self.cities && self.next.slot == self.end
    }

    /// Once it has ended, the next longer period, if there is one.
    pub(super) fn next_period(&self) -> Option<u32> {
        (self.next_period != u32::MAX).then_some(self.next_period)
    }

    /// Looks for the next run unless a slot is at hand, and says whether one is. Each city that it
    /// looks at costs a unit. `end_of` says where a city's slots end.
    #[inline(always)]
    pub(super) fn seek_slot(&mut self, budget: &mut Budget, end_of: impl Fn(City) -> Slot) -> bool {
        self.next.slot != self.end || self.find_run(budget, end_of)
    }

    /// Takes the slot that is at hand.
    #[inline(always)]
    pub(super) fn take_slot(&mut self) -> Swept {
        let swept @ Swept { slot, day } = self.next;
        self.next = Swept { slot: slot + 1, day: if day + 1 == self.period { 0 } else { day + 1 } };
        swept
    }

    #[inline(never)] // All the passes of a build share one copy.
    fn find_run(&mut self, budget: &mut Budget, end_of: impl Fn(City) -> Slot) -> bool {
        // Copies stay in registers.
        let (mut this, mut left) = (*self, *budget);
        while this.cities_passed < this.cities && left.try_spend_one() {
            let end = end_of(City::at_offset(this.cities_passed));
            let period = end - this.end;
            if period != this.period {
                if this.next.slot != this.end {
                    // The run ends here. The next search looks at this city again.
                    break;
                }
                // There is no run yet, and this city is left out of it.
                this.next.slot = end;
                if period > this.period {
                    this.next_period = this.next_period.min(period);
                }
            }
            (this.end, this.cities_passed) = (end, this.cities_passed + 1);
        }
        (*self, *budget) = (this, left);
        self.next.slot != self.end
    }
}
