//! Checks a portal map as it arrives, and appends it to the arena.
//!
//! The draft has a word for each city, which is the prefix sum of the periods: the *end* of that
//! city's slots. After those it has each slot's target.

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

/// How much of a portal map has arrived.
#[derive(Clone, Copy)]
pub(crate) struct Draft {
    pub(crate) cities: u32,
    /// How many periods have arrived.
    periods: u32,
    /// The sum of those periods.
    slots: u32,
    /// How many targets have arrived.
    targets: u32,
    /// How many cities have all their targets.
    pub(crate) complete_lists: u32,
    chain: Chain,
    chain_state: ChainState,
    /// The cores that the build may use.
    pub(crate) cores: Cores,
}

/// Whether the periods so far divide each other, and what to do if they do not.
#[derive(Clone, Copy)]
enum ChainState {
    /// The periods divide each other, and one that does not is an error.
    MustDivide,
    /// The periods divide each other so far, but the caller accepts any.
    MayClash(AnyPeriods),
    /// Two periods clash, so the draft's chain means nothing until the planning has ended.
    Clashing(Planning),
    /// The chain is chosen, and the map must be widened to it before the build.
    Planned(Widening),
}

impl Draft {
    pub(crate) fn new(cities: u64) -> Result<Self, Error> {
        Ok(Self {
            cities: Error::check_places(KIND, cities)?,
            periods: 0,
            slots: 0,
            targets: 0,
            complete_lists: 0,
            chain: Chain::EMPTY,
            chain_state: ChainState::MustDivide,
            cores: Cores::default(),
        })
    }

    /// Accepts any periods from now on.
    pub(crate) fn allow(&mut self, any_periods: AnyPeriods) {
        self.chain_state = match self.chain_state {
            ChainState::MustDivide | ChainState::MayClash(_) => ChainState::MayClash(any_periods),
            ChainState::Clashing(planning) => {
                ChainState::Clashing(planning.restarted_with(any_periods))
            }
            planned @ ChainState::Planned(_) => planned,
        };
    }

    /// Plans to widen a complete map to fewer periods, if this many queries are likely to make up
    /// for the larger build and the arena has the space.
    pub(crate) fn shorten_chain_for(&mut self, queries: u64, arena: &mut (impl Arena + ?Sized)) {
        let mut chain = self.chain;
        if !matches!(self.chain_state, ChainState::Planned(_))
            && let Some(draft) = arena.words().get(..self.len())
            && let Some((ends, targets)) = draft.split_at_checked(self.cities as usize)
            && let Some(widening) = shorten(&mut chain, ends, targets, queries)
            && arena::reserve(arena, saturate(Layout::arena_len(self.cities, widening.slots)))
                .is_ok()
        {
            self.chain = chain;
            self.chain_state = ChainState::Planned(widening);
        }
    }

    /// At least this many numbers are still to come.
    pub(crate) fn wanted(&self) -> u32 {
        (self.cities - self.periods) + (self.slots - self.targets)
    }

    /// The city whose period comes next, unless all have come.
    pub(crate) fn awaited_period(&self) -> Option<u32> {
        (self.periods < self.cities).then_some(self.periods + 1)
    }

    pub(crate) fn has_targets(&self) -> bool {
        self.targets > 0
    }

    /// How many numbers the current record lacks, or 0 between records. All the periods are one
    /// record, and so are each city's targets.
    pub(crate) fn left_of_record(&self, words: &[u32]) -> u32 {
        // Before the first city, the offset wraps out of range, which gives the 0 that is wanted.
        let end_of = |offset: u32| self.ends(words).get(offset as usize).copied().unwrap_or(0);
        if !self.has_targets() {
            if self.periods == 0 { 0 } else { self.cities - self.periods }
        } else if self.targets == end_of(self.complete_lists.wrapping_sub(1)) {
            0 // The latest target has completed a list.
        } else {
            end_of(self.complete_lists).saturating_sub(self.targets)
        }
    }

    /// How many words of the arena the draft takes.
    pub(crate) fn len(&self) -> usize {
        (self.periods + self.targets) as usize
    }

    /// The periods so far, as they were given.
    pub(crate) fn periods<'w>(&self, words: &'w [u32]) -> impl Iterator<Item = u32> + use<'w> {
        let ends = self.ends(words);
        let firsts = [&0].into_iter().chain(ends);
        ends.iter().zip(firsts).map(|(end, &first)| end.wrapping_sub(first))
    }

    fn ends<'w>(&self, words: &'w [u32]) -> &'w [u32] {
        words.get(..self.periods as usize).unwrap_or_default()
    }

    /// Takes the next number of the map's text: a period or a target.
    pub(crate) fn take(&mut self, words: &mut [u32], number: u64) -> Result<(), Error> {
        match self.awaited_period() {
            Some(_) => self.period(words, number),
            None => self.target(words, number),
        }
    }

    /// The fast path of [`take`](Self::take), for many numbers. It stops before the first that is
    /// not valid, needs special care, or fails `fits`, and says how many it took. `fits` gets a
    /// number's offset, and whether the number would begin a record.
    #[inline]
    pub(crate) fn take_while_ordinary(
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

    /// Takes periods that are already in the chain. It leaves the last city's period to
    /// [`period`](Self::period), since that one may start the planning.
    fn take_known_periods(
        &mut self,
        words: &mut [u32],
        numbers: &[u64],
        fits: impl Fn(usize, bool) -> bool,
    ) -> usize {
        let before = self.periods;
        let mut slots = self.slots;
        let wanted = (self.cities - before).saturating_sub(1);
        let free = words.iter_mut().skip(before as usize).take(wanted as usize);
        // Only the first period begins a record, and the chain is still empty when that comes.
        let begins_record = false;
        let mut taken = 0;
        for (end, &number) in free.zip(numbers) {
            let Some(period) = from_1_to(MAX_LINKS - slots, number).filter(|&period| {
                self.chain.contains(period) && fits(taken as usize, begins_record)
            }) else {
                break;
            };
            slots += period;
            *end = slots;
            taken += 1;
        }
        self.periods = before + taken;
        self.slots = slots;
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
        let mut lists = self.complete_lists as usize;
        let mut taken = 0;
        for (word, &number) in targets.iter_mut().skip(self.targets as usize).zip(numbers) {
            let Some(city) = from_1_to(self.cities, number) else { break };
            let Some(&end) = ends.get(lists) else { break };
            if !fits(taken, begins_list) {
                break;
            }
            *word = city;
            taken += 1;
            begins_list = self.targets + taken as u32 == end;
            lists += usize::from(begins_list);
        }
        self.targets += taken as u32;
        self.complete_lists = lists as u32;
        taken
    }

    /// Takes the next city's period.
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
        let is_new =
            !self.chain.contains(period) && !matches!(self.chain_state, ChainState::Clashing(_));
        if is_new {
            self.check_new_period(words, period)?;
        }
        self.append(words, self.slots + period)?;
        if let ChainState::Clashing(planning) = self.chain_state {
            // A workstation plans at once, to refuse too wide a map before its targets come.
            // Firmware must keep each call short, so it plans during the steps of the build.
            if FAST && place == self.cities {
                let ends = words.get(..self.cities as usize).unwrap_or_default();
                self.chain_state = ChainState::Planned(planning.finish(ends, &mut self.chain)?);
            }
        } else if is_new {
            self.chain.insert(period);
        }
        self.slots += period;
        self.periods += 1;
        Ok(())
    }

    /// Checks that a period which is not in the chain yet can join it, or else may clash.
    #[cold]
    fn check_new_period(&mut self, words: &[u32], period: u32) -> Result<(), Error> {
        let Some(other) = self.chain.periods().find(|&other| clash(period, other)) else {
            return Ok(());
        };
        if let ChainState::MayClash(any_periods) = self.chain_state {
            self.chain_state = ChainState::Clashing(Planning::new(any_periods, [other, period]));
            return Ok(());
        }
        let mut earlier = (1..).zip(self.periods(words));
        let (earlier_city, earlier_period) =
            earlier.find(|&(_, other)| clash(period, other)).unwrap_or_default();
        Err(Error::PeriodsClash { city: self.periods + 1, period, earlier_city, earlier_period })
    }

    /// Takes the next slot's target.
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
        let end_of_list = words.get(self.complete_lists as usize);
        self.complete_lists += u32::from(end_of_list == Some(&self.targets));
        Ok(())
    }

    /// Checks that all periods have arrived.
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
        let cities = self.cities;
        let mut slots = self.slots;
        if let ChainState::Clashing(planning) = &mut self.chain_state {
            arena.grow((cities + slots) as usize + Planning::STATE_LEN)?;
            let planned = planning.step(arena.words(), cities, &mut self.chain, budget)?;
            let Some(widening) = planned else { return Ok(None) };
            self.chain_state = ChainState::Planned(widening);
        }
        if let ChainState::Planned(widening) = &mut self.chain_state {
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
