//! Checks a portal map as it arrives, and appends it to the arena: where each city's slots end,
//! then each slot's target.

use super::layout::Slots;
use super::{Portals, forest};
use crate::draft::{Refused, place_among, place_count};
use crate::index::Sizes;
use crate::table::Table;
use crate::{Arena, Error, Kind, MAX_LINKS, Part, arena};

const KIND: Kind = Kind::Portals;

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    cities: u32,
    periods: u32,
    slots: u32,
    targets: u32,
    /// The distinct periods so far, by their logarithm, and zeros. Harmonic periods at least
    /// double, so no two share a place.
    distinct: [u32; MAX_LINKS.ilog2() as usize + 1],
}

impl Draft {
    pub(crate) fn new(cities: u64) -> Result<Self, Error> {
        let cities = place_count(KIND, cities)?;
        Ok(Self { cities, periods: 0, slots: 0, targets: 0, distinct: [0; _] })
    }

    pub(crate) fn wanted(&self) -> u32 {
        self.cities - self.periods + self.slots - self.targets
    }

    /// The city whose period comes next, unless all have come.
    pub(crate) fn awaited_period(&self) -> Option<u32> {
        (self.periods < self.cities).then_some(self.periods + 1)
    }

    /// The city whose target comes next.
    pub(crate) fn listing(&self, words: &[u32]) -> u32 {
        let ends = words.get(..self.periods as usize).unwrap_or_default();
        ends.partition_point(|&end| end <= self.targets) as u32 + 1
    }

    pub(crate) fn feed(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        numbers: &[u64],
    ) -> Result<(), Refused> {
        self.make_room(arena, numbers.len()).map_err(|error| Refused { offset: 0, error })?;
        let words = arena.words();
        numbers.iter().enumerate().try_for_each(|(offset, &number)| {
            let taken = match self.awaited_period() {
                Some(_) => self.period(words, number),
                None => self.target(words, number),
            };
            taken.map_err(|error| Refused { offset, error })
        })
    }

    pub(super) fn make_room(
        &self,
        arena: &mut (impl Arena + ?Sized),
        numbers: usize,
    ) -> Result<(), Error> {
        arena.grow((self.periods + self.targets) as usize + numbers)
    }

    #[inline]
    pub(super) fn period(&mut self, words: &mut [u32], period: u64) -> Result<(), Error> {
        let Some(place) = self.awaited_period() else {
            return Error::count(Part::Periods, self.cities as usize, self.cities as usize + 1);
        };
        let Some(level) = period.checked_ilog2() else {
            return Err(Error::NoLinks { kind: KIND, place });
        };
        let period = place_among(period, MAX_LINKS - self.slots)
            .ok_or(Error::TooManyLinks { kind: KIND, place })?;
        if self.distinct.at(level) != period {
            self.check_harmonic(words, period)?;
        }
        self.append(words, self.slots + period)?;
        self.distinct.put(level, period);
        self.slots += period;
        self.periods += 1;
        Ok(())
    }

    #[cold]
    fn check_harmonic(&self, words: &[u32], period: u32) -> Result<(), Error> {
        let clashes = |other: u32| !other.is_multiple_of(period) && !period.is_multiple_of(other);
        if !self.distinct_periods().any(clashes) {
            return Ok(());
        }
        let earlier = |city| (city, Slots::of(city, |index| words.at(index)).period);
        let (earlier_city, earlier_period) =
            (1..=self.periods).map(earlier).find(|&(_, other)| clashes(other)).unwrap_or_default();
        Err(Error::PeriodsClash { city: self.periods + 1, period, earlier_city, earlier_period })
    }

    #[inline]
    pub(super) fn target(&mut self, words: &mut [u32], to: u64) -> Result<(), Error> {
        Error::count(Part::Periods, self.cities as usize, self.periods as usize)?;
        if self.targets == self.slots {
            return Error::count(Part::Targets, self.slots as usize, self.slots as usize + 1);
        }
        let target = place_among(to, self.cities).ok_or_else(|| Error::NoSuchTarget {
            kind: KIND,
            from: self.listing(words),
            to,
            places: self.cities,
        })?;
        self.append(words, target)?;
        self.targets += 1;
        Ok(())
    }

    #[inline]
    fn append(&self, words: &mut [u32], word: u32) -> Result<(), Error> {
        let Some(next) = words.get_mut((self.periods + self.targets) as usize) else {
            let least_slots = self.slots + (self.cities - self.periods);
            return Err(arena::overflowed(words, Portals::arena_len(self.cities, least_slots)));
        };
        *next = word;
        Ok(())
    }

    /// From short to long.
    fn distinct_periods(&self) -> impl Iterator<Item = u32> {
        self.distinct.iter().copied().filter(|&period| period != 0)
    }

    pub(crate) fn build(&self, arena: &mut (impl Arena + ?Sized)) -> Result<Sizes, Error> {
        Error::count(Part::Periods, self.cities as usize, self.periods as usize)?;
        Error::count(Part::Targets, self.slots as usize, self.targets as usize)?;
        let words = arena::reserve(arena, Portals::arena_len(self.cities, self.slots))?;
        forest::build(words, self.cities, self.slots, self.distinct_periods());
        let longest_period = self.distinct_periods().last().unwrap_or(1);
        Ok(Portals::sizes(self.cities, self.slots, longest_period).store(words))
    }
}
