//! A portal walk, move by move.

use core::iter::FusedIterator;

use super::index::{Portals, Trip};
use super::layout::{City, phase};
use crate::base::Error;
use crate::base::storage::{Plain, Storage};

/// An endless iterator over the cities of a walk, from [`Portals::trail`]. Each costs O(1).
#[derive(Clone, Debug)]
pub struct PortalsTrail<'a, S = Plain<'a>> {
    portals: Portals<'a, S>,
    city: City,
    /// The day of the next move, modulo the longest period.
    day: u32,
}

impl<'a, S: Storage> Portals<'a, S> {
    /// The city where a trip ends, and then those that the walker would go on to.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`].
    pub fn trail(&self, trip: Trip) -> Result<PortalsTrail<'a, S>, Error> {
        let city = City(self.city_after(trip)?);
        Ok(PortalsTrail { portals: *self, city, day: self.last_day(trip) })
    }
}

impl<S: Storage> Iterator for PortalsTrail<'_, S> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let portals = &self.portals;
        let city = self.city;
        let day = u64::from(self.day);
        self.city = portals.target(portals.node_of(portals.slots_of(city).on(day)));
        self.day = phase(day + 1, portals.longest_period());
        Some(city.0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl<S: Storage> FusedIterator for PortalsTrail<'_, S> {}
