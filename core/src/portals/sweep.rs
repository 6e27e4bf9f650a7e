//! An iterator over the slots of one period that can stop when a budget is spent. A whole sweep
//! looks at every city once.

use super::layout::{City, Slot};
use crate::base::{Budget, Id};

/// A slot, and the day modulo the period that it stands for.
#[derive(Clone, Copy)]
pub(super) struct SlotAndDay {
    pub(super) slot: Slot,
    pub(super) day: u32,
}

/// Call [`seek_slot`](Self::seek_slot), and if that finds one, [`take_slot`](Self::take_slot).
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub(super) period: u32,
    /// The shortest of the longer periods that the sweep has passed, or `u32::MAX`.
    next_period: u32,
    cities: u32,
    cities_passed: u32,
    /// The next slot of the current *run*: the slots of neighbouring cities that all have the
    /// period.
    next: SlotAndDay,
    /// The end of that run, which is also the end of the last city passed.
    end: Slot,
}

impl Sweep {
    pub(super) fn new(period: u32, cities: u32) -> Self {
        let next = SlotAndDay { slot: Slot(0), day: 0 };
        Self { period, next_period: u32::MAX, cities, cities_passed: 0, next, end: Slot(0) }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.cities_passed == self.cities && self.next.slot == self.end
    }

    /// The map's next longer period, if it has one. This is known once the sweep has ended.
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
    pub(super) fn take_slot(&mut self) -> SlotAndDay {
        let taken @ SlotAndDay { slot, day } = self.next;
        self.next =
            SlotAndDay { slot: slot + 1, day: if day + 1 == self.period { 0 } else { day + 1 } };
        taken
    }

    /// Passes cities until a run has ended or the budget is spent, and says whether a slot is at
    /// hand.
    #[inline(never)] // Inlined, each pass of the build would have a copy in flash.
    fn find_run(&mut self, budget: &mut Budget, end_of: impl Fn(City) -> Slot) -> bool {
        // Local copies stay in registers.
        let mut this = *self;
        let mut budget_left = *budget;
        while this.cities_passed < this.cities && budget_left.try_spend_one() {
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
            this.end = end;
            this.cities_passed += 1;
        }
        *self = this;
        *budget = budget_left;
        self.next.slot != self.end
    }
}
