//! Says where a trip ends, by the walk of `walk.rs`.

use super::index::{Portals, Trip};
use super::layout::phase;
use super::meter::Meter;
use super::walk::Walker;
use crate::base::storage::Storage;
use crate::base::{Error, LANES, Part};

/// The meter of a plain trip: it spends days, and counts nothing.
pub(super) struct Days;

impl Meter for Days {
    type Count = ();
}

impl<S: Storage> Portals<'_, S> {
    /// The city where a trip ends.
    ///
    /// With L distinct periods this takes at most L(L + 3)/2 hops, of which at most L include a
    /// search of O(log slots).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`].
    pub fn city_after(&self, trip: Trip) -> Result<u32, Error> {
        Ok(self.walk(&Days, self.walker(trip)?).city.0)
    }

    /// [`city_after`](Self::city_after) for each trip. With the `fast` feature, trips advance
    /// together, so that their cache misses overlap.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`], or [`Error::Miscount`] if the slices differ in length.
    pub fn cities_after(&self, trips: &[Trip], cities: &mut [u32]) -> Result<(), Error> {
        Error::check_count(Part::Elements, trips.len(), cities.len())?;
        if !S::HAS_CHEAP_READS {
            for (&trip, city) in trips.iter().zip(cities) {
                *city = self.city_after(trip)?;
            }
            return Ok(());
        }
        self.walk_each(&Days, trips, cities, |walker| walker.city.0)
    }

    /// Walks each trip, in batches, and stores its `answer`.
    pub(super) fn walk_each<M: Meter, T>(
        &self,
        meter: &M,
        trips: &[Trip],
        answers: &mut [T],
        answer: impl Fn(&Walker<M::Count>) -> T,
    ) -> Result<(), Error> {
        let mut walkers = [Walker::default(); LANES];
        for (trips, answers) in trips.chunks(LANES).zip(answers.chunks_mut(LANES)) {
            for (walker, &trip) in walkers.iter_mut().zip(trips) {
                *walker = self.walker(trip)?;
            }
            self.walk_together(meter, &mut walkers, trips.len());
            answers.iter_mut().zip(&walkers).for_each(|(to, walker)| *to = answer(walker));
        }
        Ok(())
    }

    /// A walker at the start of a trip, with the trip's `moves` to spend.
    #[inline(always)]
    pub(super) fn walker<Count: Default>(&self, trip: Trip) -> Result<Walker<Count>, Error> {
        Ok(Walker::new(self.start(trip.city)?, phase(trip.day, self.longest_period()), trip.moves))
    }

    /// The day on which a trip ends, modulo the longest period.
    #[inline]
    pub(super) fn last_day(&self, trip: Trip) -> u32 {
        let reduced = |days| phase(days, self.longest_period());
        reduced(u64::from(reduced(trip.day)) + u64::from(reduced(trip.moves)))
    }

    /// A trip that starts where this one ends, and has `moves` to spend.
    #[inline(always)] // A frame of its own would add to the servers' deepest stack.
    pub(super) fn continuation(&self, trip: Trip, moves: u64) -> Result<Trip, Error> {
        Ok(Trip { city: self.city_after(trip)?, day: self.last_day(trip).into(), moves })
    }
}
