//! Widening: a city's list is repeated, which changes no walk but gives the city a longer period.
//!
//! That turns any periods into a chain. It also turns a chain into a shorter one, through which
//! queries hop less.

use super::chain::{Chain, common_multiple};
use super::index::Portals;
use super::layout::{City, LEVELS, Slot, Slots};
use crate::ground::{Budget, Error, Extent, Id, MAX_LINKS, Table, carve};

/// A shorter chain is worth one more slot for this many.
const SLOTS_FOR_EACH_EXTRA: u32 = 4;
/// With fewer periods than this, queries hop too little for a shorter chain to pay.
const MANY_PERIODS: usize = 8;

impl Portals<'_> {
    /// The slots of a map with these periods, once it is widened so that they divide each other,
    /// or `u32::MAX` if those are more. That is what to give [`arena_len`](Self::arena_len) for
    /// [`PortalsBuilder::any_periods`](crate::PortalsBuilder::any_periods).
    ///
    /// ```
    /// // 25 becomes 100, and so does 50.
    /// assert_eq!(farwalk_core::Portals::widened_slots(&[10, 20, 25, 50, 100]), 330);
    /// ```
    pub const fn widened_slots(periods: &[u32]) -> u32 {
        let mut plan = Plan::new(Periods::Each(periods));
        while plan.lengthen().is_some() {}
        if plan.slots > u32::MAX as u64 { u32::MAX } else { plan.slots as u32 }
    }
}

#[derive(Clone, Copy)]
enum Periods<'a> {
    Each(&'a [u32]),
    /// Their running sums, as a draft holds them.
    Summed(&'a [u32]),
}

/// Builds a chain from its short end. Its next period is the least common multiple of its last
/// and the shortest period of the map that does not divide that.
struct Plan<'a> {
    periods: Periods<'a>,
    /// The last period of the chain.
    last: u64,
    /// The slots of the cities whose periods divide that.
    slots: u64,
    widened_cities: u64,
}

impl<'a> Plan<'a> {
    const fn new(periods: Periods<'a>) -> Self {
        Self { periods, last: 1, slots: 0, widened_cities: 0 }
    }

    /// Counts the cities that the chain's last period is for. If there are others, adds a period
    /// to the chain, and gives the period of the map that called for it.
    const fn lengthen(&mut self) -> Option<u32> {
        let (Periods::Each(mut rest) | Periods::Summed(mut rest)) = self.periods;
        let (mut sum, mut dividing, mut shortest_other) = (0, 0, None);
        while let [number, others @ ..] = rest {
            let is_summed = matches!(self.periods, Periods::Summed(_));
            let period = if is_summed { number.wrapping_sub(sum) } else { *number };
            if period == 0 || self.last.is_multiple_of(period as u64) {
                dividing += 1;
            } else if !matches!(shortest_other, Some(shortest) if shortest <= period) {
                shortest_other = Some(period);
            }
            (sum, rest) = (*number, others);
        }
        let more_slots = (dividing - self.widened_cities).saturating_mul(self.last);
        (self.slots, self.widened_cities) = (self.slots.saturating_add(more_slots), dividing);

        let Some(period) = shortest_other else { return None };
        self.last = common_multiple(self.last, period);
        if self.last == u64::MAX {
            self.slots = u64::MAX;
            return None;
        }
        Some(period)
    }
}

/// The wish to take any periods. The functions are reached only through this, so firmware that
/// has no such wish links neither.
#[derive(Clone, Copy)]
pub(crate) struct AnyPeriods {
    max_slots: u32,
    plan: fn(&[u32], u32, &mut Chain) -> Result<Widening, Error>,
}

impl AnyPeriods {
    pub(crate) fn up_to(max_slots: u32) -> Self {
        Self { max_slots: max_slots.min(MAX_LINKS), plan: Widening::to_any_chain }
    }

    /// Puts a chain in place of the periods with these running sums, which clash.
    pub(super) fn plan(self, ends: &[u32], chain: &mut Chain) -> Result<Widening, Error> {
        (self.plan)(ends, self.max_slots, chain)
    }
}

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
    fn new(cities: usize, slots: u32) -> Self {
        let (written_from, city) = (Slot(slots), City(cities as u32));
        Self { slots, written_from, city, written: 0, run: Self::spread }
    }

    fn to_any_chain(ends: &[u32], max_slots: u32, chain: &mut Chain) -> Result<Self, Error> {
        let (mut plan, mut periods, mut others) = (Plan::new(Periods::Summed(ends)), [0; 3], 0);
        let mut has_clashed = false;
        *chain = Chain::EMPTY;
        loop {
            let (last, cities_before) = (plan.last, plan.widened_cities);
            let cause = plan.lengthen();
            if plan.widened_cities > cities_before && last <= MAX_LINKS.into() {
                chain.insert(last as u32);
            }
            let Some(period) = cause else { break };
            // Of the periods before the first clash, only the longest has a part in it.
            has_clashed |= plan.last != period.into();
            let [dropped, second, third] = periods;
            periods = if has_clashed { [second, third, period] } else { [0, 0, period] };
            others += u8::from(dropped != 0);
        }
        if plan.slots > max_slots.into() {
            return Err(Error::TooWide { periods, others, slots: plan.slots });
        }
        Ok(Self::new(ends.len(), plan.slots as u32))
    }

    /// Drops periods from a long chain, each time the one whose cities cost the fewest slots to
    /// widen to the next, for as long as the map grows little.
    pub(super) fn to_a_shorter_chain(ends: &[u32], chain: &mut Chain) -> Option<Self> {
        let (len, &given) = (chain.periods().count(), ends.last()?);
        if len < MANY_PERIODS {
            return None;
        }
        let (mut cities_by_level, mut first) = ([0; LEVELS as usize], 0);
        for &end in ends {
            *cities_by_level.get_mut(Chain::level(end - first))? += 1;
            first = end;
        }
        let (mut shorter, mut slots) = (*chain, u64::from(given));
        let max_slots = (given + given / SLOTS_FOR_EACH_EXTRA).min(MAX_LINKS);
        loop {
            let cities = |period| cities_by_level.get(Chain::level(period)).copied().unwrap_or(0);
            let neighbours = shorter.periods().zip(shorter.periods().skip(1));
            let merges = neighbours
                .map(|(short, long)| (cities(short) * u64::from(long - short), short, long));
            let Some((extra, short, long)) =
                merges.min().filter(|merge| slots + merge.0 <= max_slots.into())
            else {
                break;
            };
            let moved = cities(short);
            *cities_by_level.get_mut(Chain::level(long))? += moved;
            shorter.remove(short);
            slots += extra;
        }
        // A chain that is not much shorter does not make up for the longer build.
        (3 * shorter.periods().count() <= 2 * len).then(|| {
            *chain = shorter;
            Self::new(ends.len(), slots as u32)
        })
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
            for day in budget.stretch(&mut self.written, period).map(|back| period - 1 - back) {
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
