//! Widening: a city's list is repeated, which changes no walk but gives the city a longer period.
//!
//! That turns any periods into a chain, and a chain into a shorter one. It takes O(slots) time.

use super::chain::Chain;
use super::layout::{City, Slot, Slots};
use crate::base::{Budget, Extent, Id, OptIn, Table, carve};

/// Widens a draft in place. It goes backward, so that no list is overwritten before it is read.
#[derive(Clone, Copy)]
pub(super) struct Widening {
    /// The slots of the widened map.
    pub(super) slots: u32,
    /// The first slot of the cities that are finished.
    written_from: Slot,
    /// The city at hand, whose widened slots end at `written_from`.
    city: City,
    /// How many of that city's slots have been written.
    written: u32,
    spread: OptIn<Spread>,
}

/// The type of [`Widening::spread`].
type Spread = fn(&mut Widening, &mut [u32], u32, &Chain, &mut Budget);

impl Widening {
    pub(super) fn new(cities: usize, slots: u32) -> Self {
        Self {
            slots,
            written_from: Slot(slots),
            city: City(cities as u32),
            written: 0,
            spread: OptIn(Self::spread),
        }
    }

    /// Widens the draft at the front of `words` to `chain`, and says whether that is finished.
    pub(super) fn run(
        &mut self,
        words: &mut [u32],
        cities: u32,
        chain: &Chain,
        budget: &mut Budget,
    ) -> bool {
        (self.spread)(self, words, cities, chain, budget);
        self.written_from == Slot(0)
    }

    fn spread(&mut self, words: &mut [u32], cities: u32, chain: &Chain, budget: &mut Budget) {
        let [ends, targets] =
            carve(words, [Extent::of::<Slot>(cities), Extent::of::<City>(self.slots)]);
        let mut ends = Table::<City, Slot>::new(ends);
        let mut targets = Table::<Slot, City>::new(targets);
        while self.city.offset() < cities && !budget.is_spent() {
            let given = Slots::of(ends.records(), self.city);
            let period = chain.widened(given.period);
            let first = self.written_from - period;
            for day in budget.pay_for_range(&mut self.written, period).map(|back| period - 1 - back)
            {
                targets.put(first + day, targets.at(given.on(day.into())));
            }
            // This pays for the search of the chain.
            budget.spend(2);
            if self.written == period {
                ends.put(self.city, self.written_from);
                self.written_from = first;
                self.city = self.city - 1;
                self.written = 0;
            }
        }
    }
}
