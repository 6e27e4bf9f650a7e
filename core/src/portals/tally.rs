//! Counts a portal walk's visits to some watched cities, and finds its arrivals there.
//!
//! The tally gives each node its visits up to its outlet, as the index gives it its days. Both
//! questions are then the usual walk, with other meters. Arithmetic wraps only for the sake of
//! corrupt images.

use super::index::{Portals, Trip};
use super::layout::{City, Layout, Node, NodeId};
use super::meter::{LoadedNode, Meter};
use super::walk::Walker;
use crate::base::arena::saturate;
use crate::base::storage::Storage;
use crate::base::{Error, Extent, LANES, PlaceSet, SplitU64, View, view};

/// The tables of a tally: the set of watched cities, and each node's visits.
const fn extents(cities: u32, slots: u32) -> [Extent; 4] {
    [PlaceSet::extent(cities), Extent::of::<SplitU64>(slots), Extent::NONE, Extent::NONE]
}

impl Portals<'_> {
    /// The length of an arena that is enough for a [`Tally`](crate::Tally) of any map of this
    /// size: 8 bytes a slot, and a bit a city.
    pub const fn tally_len(cities: u32, slots: u32) -> usize {
        saturate(Extent::total(&extents(cities, slots)))
    }
}

impl Layout {
    /// The sizes of the tables of this map's tally.
    pub(crate) fn tally(&self) -> [Extent; 4] {
        extents(self.cities, self.slots)
    }
}

/// The meter that spends days, and counts visits.
#[derive(Clone, Copy)]
struct Visits<'a> {
    watched: PlaceSet<'a>,
    visits: View<'a, NodeId, SplitU64>,
}

impl Meter for Visits<'_> {
    type Count = u64;

    #[inline(always)]
    fn count(&self, visits: &mut u64, id: NodeId, _: &Node, times: u64) {
        *visits = visits.wrapping_add(self.visits.at(id).get().wrapping_mul(times));
    }

    #[inline(always)]
    fn count_ascent(&self, visits: &mut u64, from: &LoadedNode, to: &LoadedNode, city: City) {
        let between = self.visits.at(from.id).get().wrapping_sub(self.visits.at(to.id).get());
        *visits = visits.wrapping_add(between).wrapping_add(self.watched.count(city).into());
    }

    #[inline(always)]
    fn prefetch(&self, id: NodeId) {
        self.visits.prefetch(id);
    }
}

/// The meter that spends visits, and counts days.
struct Arrival<'a>(Visits<'a>);

/// A count of days, which may pass 2^64 − 1 on the way to a distant arrival.
#[derive(Clone, Copy, Default)]
struct Elapsed {
    days: u64,
    has_overflowed: bool,
}

impl Elapsed {
    #[inline(always)]
    fn add(&mut self, days: u64, times: u64) {
        let (more, product_overflows) = days.overflowing_mul(times);
        let (days, sum_overflows) = self.days.overflowing_add(more);
        self.days = days;
        self.has_overflowed |= product_overflows | sum_overflows;
    }

    /// The days that a walker took to spend all its visits, if it did.
    fn of(walker: &Walker<Self>) -> Option<u64> {
        (walker.left == 0 && !walker.count.has_overflowed).then_some(walker.count.days)
    }
}

impl Meter for Arrival<'_> {
    type Count = Elapsed;
    const RESERVE: u64 = 1;

    #[inline(always)]
    fn cost(&self, id: NodeId, _: &Node) -> u64 {
        self.0.visits.at(id).get()
    }

    #[inline(always)]
    fn cost_of_move(&self, city: City) -> u64 {
        self.0.watched.count(city).into()
    }

    #[inline(always)]
    fn count(&self, elapsed: &mut Elapsed, _: NodeId, node: &Node, times: u64) {
        elapsed.add(node.days.get(), times);
    }

    #[inline(always)]
    fn count_ascent(&self, elapsed: &mut Elapsed, from: &LoadedNode, to: &LoadedNode, _: City) {
        elapsed.add(from.node.days.get().wrapping_sub(to.node.days.get()).wrapping_add(1), 1);
    }

    #[inline(always)]
    fn prefetch(&self, id: NodeId) {
        self.0.prefetch(id);
    }
}

/// A finished tally, beside its map.
pub(crate) struct Counts<'a, S> {
    portals: &'a Portals<'a, S>,
    meter: Visits<'a>,
}

impl<'a, S: Storage> Counts<'a, S> {
    #[inline]
    pub(crate) fn new(portals: &'a Portals<'a, S>, words: &'a [u32]) -> Self {
        let [cities, visits, ..] = view(words, portals.layout.tally());
        Self { portals, meter: Visits { watched: PlaceSet(cities), visits: View::new(visits) } }
    }

    pub(crate) fn visits(&self, trip: Trip) -> Result<u64, Error> {
        Ok(self.portals.walk(&self.meter, self.portals.walker(trip)?).count)
    }

    /// The moves from the trip's end until its `nth` next visit, where `nth` is at least 1.
    pub(crate) fn arrival(&self, trip: Trip, nth: u64) -> Result<Option<u64>, Error> {
        let walker = self.portals.walker(self.portals.continuation(trip, nth)?)?;
        Ok(Elapsed::of(&self.portals.walk(&Arrival(self.meter), walker)))
    }

    pub(crate) fn visits_of_each(&self, trips: &[Trip], visits: &mut [u64]) -> Result<(), Error> {
        self.portals.walk_each(&self.meter, trips, visits, |walker| walker.count)
    }

    pub(crate) fn until_of_each(
        &self,
        trips: &[Trip],
        arrivals: &mut [Option<u64>],
    ) -> Result<(), Error> {
        let mut cities = [0; LANES];
        // Each of these starts where a trip ends, and has one visit to spend.
        let mut waits = [Trip::default(); LANES];
        for (trips, arrivals) in trips.chunks(LANES).zip(arrivals.chunks_mut(LANES)) {
            self.portals.cities_after(trips, cities.get_mut(..trips.len()).unwrap_or_default())?;
            for ((wait, &trip), city) in waits.iter_mut().zip(trips).zip(cities) {
                *wait = Trip { city, day: self.portals.last_day(trip).into(), moves: 1 };
            }
            let waits = waits.get(..trips.len()).unwrap_or_default();
            self.portals.walk_each(&Arrival(self.meter), waits, arrivals, Elapsed::of)?;
        }
        Ok(())
    }
}
