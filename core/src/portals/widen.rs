//! Widening: a city's list is repeated, which changes no walk but gives the city a longer period.
//!
//! That turns any periods into a chain. It also turns a chain into a shorter one, through which
//! queries hop less.

use super::chain::Chain;
use super::layout::{City, Slot, Slots};
use crate::base::{Budget, Extent, Id, Table, carve};

/// Widens a draft in place. It goes backward, so that no list is overwritten before it is read.
#[derive(Clone, Copy)]
pub(super) struct Widening {
    /// Of the widened map.
    pub(super) slots: u32,
    /// The first slot that has been written, and the city whose slots come before it.
    written_from: Slot,
    city: City,
    /// How many of that city's have been written.
    written: u32,
    run: fn(&mut Self, &mut [u32], u32, &Chain, &mut Budget),
}

impl Widening {
    pub(super) fn new(cities: usize, slots: u32) -> Self {
        let (written_from, city) = (Slot(slots), City(cities as u32));
        Self { slots, written_from, city, written: 0, run: Self::spread }
    }

    /// Says whether the draft at the front of `words` is widened to `chain`.
    pub(super) fn run(
        &mut self,
        words: &mut [u32],
        cities: u32,
        chain: &Chain,
        budget: &mut Budget,
    ) -> bool {
        (self.run)(self, words, cities, chain, budget);
        self.written_from == Slot(0)
    }

    fn spread(&mut self, words: &mut [u32], cities: u32, chain: &Chain, budget: &mut Budget) {
        let [ends, targets] =
            carve(words, [Extent::of::<Slot>(cities), Extent::of::<City>(self.slots)]);
        let (mut ends, mut targets) =
            (Table::<City, Slot>::new(ends), Table::<Slot, City>::new(targets));
        while self.city.offset() < cities && !budget.is_spent() {
            // The first city's slots begin at 0.
            let given = Slots::between(ends.at_or_zero(self.city - 1), ends.at(self.city));
            let period = chain.widened(given.period);
            let first = self.written_from - period;
            for day in budget.pay_for_range(&mut self.written, period).map(|back| period - 1 - back)
            {
                targets.put(first + day, targets.at(given.on(day.into())));
            }
            // The search of the chain.
            budget.spend(2);
            if self.written == period {
                ends.put(self.city, self.written_from);
                (self.written_from, self.city, self.written) = (first, self.city - 1, 0);
            }
        }
    }
}
