//! A portal walk, move by move.

use core::iter::FusedIterator;

use super::layout::phase;
use super::{Portals, Trip};
use crate::Error;

/// The cities of a walk, without end, at constant cost each. See [`Portals::trail`].
#[derive(Clone, Debug)]
pub struct PortalsTrail<'a> {
    portals: Portals<'a>,
    city: u32,
    /// Modulo the longest period.
    day: u32,
}

impl<'a> Portals<'a> {
    /// The city where a trip ends, and then those that the walker would go on to.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`].
    pub fn trail(&self, trip: Trip) -> Result<PortalsTrail<'a>, Error> {
        let reduced = |days| u64::from(phase(days, self.longest_period));
        let day = phase(reduced(trip.day) + reduced(trip.moves), self.longest_period);
        Ok(PortalsTrail { portals: *self, city: self.city_after(trip)?, day })
    }
}

impl Iterator for PortalsTrail<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let (portals, city, day) = (&self.portals, self.city, u64::from(self.day));
        self.city = portals.targets.at(portals.node_of.at(portals.slots_of(city).on(day)));
        self.day = phase(day + 1, portals.longest_period);
        Some(city)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl FusedIterator for PortalsTrail<'_> {}
