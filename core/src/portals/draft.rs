//! Checks a portal map as it arrives, and appends it to the arena: where each city's slots end,
//! then each slot's target.

use super::build::Build;
use super::chain::{Chain, clash};
use super::layout::Layout;
use super::planning::{AnyPeriods, Planning};
use super::shorten::shorten;
use super::widen::Widening;
use crate::base::arena::{self, saturate};
use crate::base::{
    Arena, Budget, Cores, Error, FAST, Fingerprint, Kind, MAX_LINKS, Pace, Part, from_1_to,
    lifecycle,
};

const KIND: Kind = Kind::Portals;

#[derive(Clone, Copy)]
pub(crate) struct Draft {
    pub(crate) cities: u32,
    /// The periods so far, and their sum.
    periods: u32,
    slots: u32,
    targets: u32,
    /// The cities that have all their targets.
    pub(crate) complete_lists: u32,
    chain: Chain,
    harmony: Harmony,
    pub(crate) cores: Cores,
}

/// Whether the periods divide each other, and what to do if not.
#[derive(Clone, Copy)]
enum Harmony {
    Required,
    /// They do so far, but need not.
    Optional(AnyPeriods),
    /// They do not, so the chain is void until the planning has ended.
    Broken(Planning),
    /// They will once the map is widened to the chain.
    Planned(Widening),
}

impl Draft {
    pub(crate) fn new(cities: u64) -> Result<Self, Error> {
        let (cities, harmony) = (Error::check_places(KIND, cities)?, Harmony::Required);
        let chain = Chain::EMPTY;
        Ok(Self {
            cities,
            periods: 0,
            slots: 0,
            targets: 0,
            complete_lists: 0,
            chain,
            harmony,
            cores: Cores::default(),
        })
    }

    /// Applies to the periods that are still to come.
    pub(crate) fn allow(&mut self, any_periods: AnyPeriods) {
        self.harmony = match self.harmony {
            Harmony::Required | Harmony::Optional(_) => Harmony::Optional(any_periods),
            Harmony::Broken(planning) => Harmony::Broken(planning.with(any_periods)),
            planned @ Harmony::Planned(_) => planned,
        };
    }

    /// Has a complete map widened to fewer periods, if this many queries look like making up for it
    /// and the arena has the space.
    pub(crate) fn shorten_chain_for(&mut self, queries: u64, arena: &mut (impl Arena + ?Sized)) {
        let mut chain = self.chain;
        if !matches!(self.harmony, Harmony::Planned(_))
            && let Some(draft) = arena.words().get(..self.len())
            && let Some((ends, targets)) = draft.split_at_checked(self.cities as usize)
            && let Some(widening) = shorten(&mut chain, ends, targets, queries)
            && arena::reserve(arena, saturate(Layout::arena_len(self.cities, widening.slots)))
                .is_ok()
        {
            (self.chain, self.harmony) = (chain, Harmony::Planned(widening));
        }
    }

    /// At least this many numbers are still to come.
    pub(crate) fn wanted(&self) -> u32 {
        let (periods, targets) = (self.cities - self.periods, self.slots - self.targets);
        periods + targets
    }

    /// The city whose period comes next, unless all have come.
    pub(crate) fn awaited_period(&self) -> Option<u32> {
        (self.periods < self.cities).then_some(self.periods + 1)
    }

    pub(crate) fn has_targets(&self) -> bool {
        self.targets > 0
    }

    /// The numbers that the periods, or a city's targets, lack if they have begun.
    pub(crate) fn left_of_record(&self, words: &[u32]) -> u32 {
        let end_of = |city: u32| self.ends(words).get(city as usize).copied().unwrap_or(0);
        if !self.has_targets() {
            if self.periods == 0 { 0 } else { self.cities - self.periods }
        } else if self.targets == end_of(self.complete_lists.wrapping_sub(1)) {
            0
        } else {
            end_of(self.complete_lists).saturating_sub(self.targets)
        }
    }

    /// The words of the arena that it has taken.
    pub(crate) fn len(&self) -> usize {
        (self.periods + self.targets) as usize
    }

    /// The periods so far, as they were given.
    pub(crate) fn periods<'w>(&self, words: &'w [u32]) -> impl Iterator<Item = u32> + use<'w> {
        let period =
            |first: &mut u32, &end: &u32| Some(end.wrapping_sub(core::mem::replace(first, end)));
        self.ends(words).iter().scan(0, period)
    }

    fn ends<'w>(&self, words: &'w [u32]) -> &'w [u32] {
        words.get(..self.periods as usize).unwrap_or_default()
    }

    /// Takes a number of the text.
    pub(crate) fn take(&mut self, words: &mut [u32], number: u64) -> Result<(), Error> {
        match self.awaited_period() {
            Some(_) => self.period(words, number),
            None => self.target(words, number),
        }
    }

    /// Does as [`take`](Self::take) for as long as each number `fits` and calls for nothing
    /// unusual, and says how many it took.
    #[inline]
    pub(crate) fn take_while_plain(
        &mut self,
        words: &mut [u32],
        numbers: &[u64],
        fits: impl Fn(usize, bool) -> bool,
    ) -> usize {
        match self.awaited_period() {
            Some(_) => self.take_known_periods(words, numbers, fits),
            None => self.take_valid_targets(words, numbers, fits),
        }
    }

    /// Takes periods that have come before, and so never the first. It also leaves the last, which
    /// may call for a plan.
    fn take_known_periods(
        &mut self,
        words: &mut [u32],
        numbers: &[u64],
        fits: impl Fn(usize, bool) -> bool,
    ) -> usize {
        let (before, mut slots) = (self.periods, self.slots);
        let wanted = (self.cities - before).saturating_sub(1);
        let free = words.iter_mut().skip(before as usize).take(wanted as usize);
        let mut taken = 0;
        for (end, &number) in free.zip(numbers) {
            let Some(period) = from_1_to(MAX_LINKS - slots, number)
                .filter(|&period| self.chain.contains(period) && fits(taken as usize, false))
            else {
                break;
            };
            slots += period;
            (*end, taken) = (slots, taken + 1);
        }
        (self.periods, self.slots) = (before + taken, slots);
        taken as usize
    }

    fn take_valid_targets(
        &mut self,
        words: &mut [u32],
        numbers: &[u64],
        fits: impl Fn(usize, bool) -> bool,
    ) -> usize {
        let mut begins_list = self.left_of_record(words) == 0;
        let (ends, targets) = words.split_at_mut_checked(self.cities as usize).unwrap_or_default();
        let (mut lists, mut taken) = (self.complete_lists as usize, 0);
        for (word, &number) in targets.iter_mut().skip(self.targets as usize).zip(numbers) {
            let (Some(city), Some(&end), true) =
                (from_1_to(self.cities, number), ends.get(lists), fits(taken, begins_list))
            else {
                break;
            };
            (*word, taken) = (city, taken + 1);
            begins_list = self.targets + taken as u32 == end;
            lists += usize::from(begins_list);
        }
        (self.targets, self.complete_lists) = (self.targets + taken as u32, lists as u32);
        taken
    }

    #[inline]
    pub(crate) fn period(&mut self, words: &mut [u32], period: u64) -> Result<(), Error> {
        let Some(place) = self.awaited_period() else {
            return Err(Error::miscount(Part::Periods, self.cities, self.cities + 1));
        };
        if period == 0 {
            return Err(Error::NoLinks { kind: KIND, place });
        }
        let period = from_1_to(MAX_LINKS - self.slots, period)
            .ok_or(Error::TooManyLinks { kind: KIND, place })?;
        let is_new = !self.chain.contains(period) && !matches!(self.harmony, Harmony::Broken(_));
        if is_new {
            self.check_harmony(words, period)?;
        }
        self.append(words, self.slots + period)?;
        if let Harmony::Broken(planning) = self.harmony {
            // A workstation refuses too wide a map before its targets come. Firmware has no budget
            // for that here, and leaves it to the build.
            if FAST && place == self.cities {
                let ends = words.get(..self.cities as usize).unwrap_or_default();
                self.harmony = Harmony::Planned(planning.finish(ends, &mut self.chain)?);
            }
        } else if is_new {
            self.chain.insert(period);
        }
        self.slots += period;
        self.periods += 1;
        Ok(())
    }

    #[cold]
    fn check_harmony(&mut self, words: &[u32], period: u32) -> Result<(), Error> {
        let Some(other) = self.chain.periods().find(|&other| clash(period, other)) else {
            return Ok(());
        };
        if let Harmony::Optional(any_periods) = self.harmony {
            self.harmony = Harmony::Broken(Planning::new(any_periods, [other, period]));
            return Ok(());
        }
        let mut earlier = (1..).zip(self.periods(words));
        let (earlier_city, earlier_period) =
            earlier.find(|&(_, other)| clash(period, other)).unwrap_or_default();
        Err(Error::PeriodsClash { city: self.periods + 1, period, earlier_city, earlier_period })
    }

    #[inline]
    pub(crate) fn target(&mut self, words: &mut [u32], to: u64) -> Result<(), Error> {
        self.check_periods()?;
        if self.targets == self.slots {
            return Err(Error::miscount(Part::Targets, self.slots, self.slots + 1));
        }
        let target = from_1_to(self.cities, to).ok_or(Error::NoSuchTarget {
            kind: KIND,
            from: self.complete_lists + 1,
            to,
            places: self.cities,
        })?;
        self.append(words, target)?;
        self.targets += 1;
        self.complete_lists +=
            u32::from(words.get(self.complete_lists as usize) == Some(&self.targets));
        Ok(())
    }

    #[inline]
    fn check_periods(&self) -> Result<(), Error> {
        match self.awaited_period() {
            Some(_) => Err(Error::miscount(Part::Periods, self.cities, self.periods)),
            None => Ok(()),
        }
    }

    #[inline]
    fn append(&self, words: &mut [u32], word: u32) -> Result<(), Error> {
        let Some(next) = words.get_mut(self.len()) else {
            let least_slots = self.slots + (self.cities - self.periods);
            let least_len = saturate(Layout::arena_len(self.cities, least_slots));
            return Err(arena::overflowed(words.len(), least_len));
        };
        *next = word;
        Ok(())
    }
}

impl lifecycle::Draft for Draft {
    type Build = Build;

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(self.periods + self.targets, 0)
    }

    fn prepare(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
        pace: Pace,
    ) -> Result<Option<Build>, Error> {
        self.check_periods()?;
        if self.targets != self.slots {
            return Err(Error::miscount(Part::Targets, self.slots, self.targets));
        }
        let (cities, mut slots) = (self.cities, self.slots);
        if let Harmony::Broken(planning) = &mut self.harmony {
            arena.grow((cities + slots) as usize + Planning::STATE_LEN)?;
            let planned = planning.step(arena.words(), cities, &mut self.chain, budget)?;
            let Some(widening) = planned else { return Ok(None) };
            self.harmony = Harmony::Planned(widening);
        }
        if let Harmony::Planned(widening) = &mut self.harmony {
            slots = widening.slots;
            let words = arena::reserve(arena, saturate(Layout::arena_len(cities, slots)))?;
            if !widening.run(words, cities, &self.chain, budget) {
                return Ok(None);
            }
        }
        let mut periods = self.chain.periods();
        let shortest_period = periods.next().unwrap_or(1);
        let longest_period = periods.next_back().unwrap_or(shortest_period);
        let layout = Layout { cities, slots, longest_period, id: 0 };
        let batch_cores = (FAST && pace == Pace::AllAtOnce).then_some(self.cores);
        Ok(Some(Build::new(layout, shortest_period, batch_cores)))
    }
}
