//! Counts a portal walk's visits to some watched cities, and finds its arrivals there.
//!
//! The tally gives each node its visits up to its outlet, as the index gives it its days. Both
//! questions are then the usual walk, with other meters. Arithmetic wraps only for the sake of
//! corrupt images.

use super::index::{Portals, Trip};
use super::layout::{City, LEVELS, Layout, Node, NodeId, phase};
use super::sweep::{Sweep, Swept};
use super::walk::{Meter, Stop, Walker};
use crate::ground::arena::saturate;
use crate::ground::storage::Storage;
use crate::ground::{Budget, Error, Extent, LANES, PlaceSet, Table, View, Wide, carve, view};

/// Marks a count that covers only the node's own edge, and still lacks that of its parent.
const OWN_EDGE_ONLY: u64 = 1 << 63;

/// The watched cities, and each node's visits.
const fn extents(cities: u32, slots: u32) -> [Extent; 4] {
    [PlaceSet::extent(cities), Extent::of::<Wide>(slots), Extent::NONE, Extent::NONE]
}

impl Portals<'_> {
    /// The length of an arena that is enough for a [`Tally`](crate::Tally) of any map of this
    /// size: 8 bytes a slot, and a bit a city.
    pub const fn tally_len(cities: u32, slots: u32) -> usize {
        saturate(Extent::total(&extents(cities, slots)))
    }
}

impl Layout {
    pub(crate) fn tally(&self) -> [Extent; 4] {
        extents(self.cities, self.slots)
    }
}

/// The making of a tally, once the watched cities are in its arena. It goes through the periods
/// from short to long, since an edge is one move and then a trip through shorter periods.
#[derive(Clone, Copy)]
pub(crate) struct Counting {
    cleared: u32,
    sweep: Sweep,
    /// The periods before that of the sweep.
    level: u32,
    /// The nodes that the sweep has met lie within these. Once it has ended, `first` runs through them.
    first: NodeId,
    end: NodeId,
    /// The slots that all sweeps have met, which only a corrupt image makes too many.
    swept: u32,
}

impl Counting {
    pub(crate) fn new(cities: u32) -> Self {
        // No city has period 0, so the first sweep only finds the shortest.
        let (sweep, first, end) = (Sweep::new(0, cities), NodeId(u32::MAX), NodeId(0));
        Self { cleared: 0, sweep, level: 0, first, end, swept: 0 }
    }

    /// Says whether the tally is finished.
    pub(crate) fn run(
        &mut self,
        portals: &Portals<'_, impl Storage>,
        words: &mut [u32],
        budget: &mut Budget,
    ) -> bool {
        let [cities, visits, ..] = carve(words, portals.layout.tally());
        let mut visits = Table::<NodeId, Wide>::new(visits);
        for id in budget.stretch(&mut self.cleared, portals.slots()) {
            visits.put(NodeId(id), Wide::default());
        }
        while !budget.is_spent() {
            if self.swept > portals.slots() {
                return true;
            } else if !self.sweep.has_ended() {
                self.count_own_edge(portals, PlaceSet(cities), &mut visits, budget);
            } else if self.first < self.end {
                add_parent(portals, &mut visits, self.first);
                self.first = self.first + 1;
                budget.spend(1);
            } else if let Some(period) = self.sweep.next_period().filter(|_| self.level < LEVELS) {
                self.sweep = Sweep::new(period, portals.cities());
                (self.level, self.first, self.end) = (self.level + 1, NodeId(u32::MAX), NodeId(0));
            } else {
                return true;
            }
        }
        false
    }

    /// Counts the visits from the sweep's next slot to its parent, or from a root to its outlet.
    #[inline]
    fn count_own_edge(
        &mut self,
        portals: &Portals<'_, impl Storage>,
        watched: PlaceSet<'_>,
        visits: &mut Table<'_, NodeId, Wide>,
        budget: &mut Budget,
    ) {
        if !self.sweep.seek_slot(budget, |city| portals.end_of(city)) {
            return;
        }
        let Swept { slot, day } = self.sweep.take_slot();
        self.swept += 1;
        let id = portals.node_of(slot);
        if id.0 >= visits.len() {
            return;
        }
        let (node, target) = (portals.node(id), portals.target(id));
        let beyond = parent(id, &node).map_or(0, |parent| portals.node(parent).days.get());
        let more_moves = node.days.get().wrapping_sub(beyond).wrapping_sub(1);

        let mut count = u64::from(watched.count(target));
        if more_moves != 0 {
            let meter = Visits { watched, visits: View::of(visits.records()) };
            let walker =
                Walker::new(target, phase(u64::from(day) + 1, self.sweep.period), more_moves);
            count = count.wrapping_add(portals.walk(&meter, walker).count);
            // It hops at most once for each shorter period.
            budget.spend(2 * self.level);
        }
        budget.spend(2);
        visits.put(id, Wide::new(count | OWN_EDGE_ONLY));
        (self.first, self.end) = (self.first.min(id), self.end.max(id + 1));
    }
}

/// Completes a node's count, if it is of the period at hand. A parent comes before its children.
#[inline]
fn add_parent(
    portals: &Portals<'_, impl Storage>,
    visits: &mut Table<'_, NodeId, Wide>,
    id: NodeId,
) {
    if let Some(own) = visits.at(id).get().checked_sub(OWN_EDGE_ONLY) {
        let beyond = parent(id, &portals.node(id)).map_or(0, |parent| visits.at(parent).get());
        visits.put(id, Wide::new(own.wrapping_add(beyond) & !OWN_EDGE_ONLY));
    }
}

#[inline(always)]
fn parent(id: NodeId, node: &Node) -> Option<NodeId> {
    let parent = if node.ascent.is_from_head() { node.ascent.node() } else { id - 1 };
    (parent < id).then_some(parent)
}

/// Spends days, and counts visits.
#[derive(Clone, Copy)]
struct Visits<'a> {
    watched: PlaceSet<'a>,
    visits: View<'a, NodeId, Wide>,
}

impl Meter for Visits<'_> {
    type Count = u64;
    const RESERVE: u64 = 0;

    #[inline(always)]
    fn cost(&self, _: NodeId, node: &Node) -> u64 {
        node.days.get()
    }

    #[inline(always)]
    fn cost_of_move(&self, _: City) -> u64 {
        1
    }

    #[inline(always)]
    fn count(&self, visits: &mut u64, id: NodeId, _: &Node, times: u64) {
        *visits = visits.wrapping_add(self.visits.at(id).get().wrapping_mul(times));
    }

    #[inline(always)]
    fn count_ascent(&self, visits: &mut u64, from: &Stop, to: &Stop, city: City) {
        let between = self.visits.at(from.id).get().wrapping_sub(self.visits.at(to.id).get());
        *visits = visits.wrapping_add(between).wrapping_add(self.watched.count(city).into());
    }

    #[inline(always)]
    fn prefetch(&self, id: NodeId) {
        self.visits.prefetch(id);
    }
}

/// Spends visits, and counts days.
struct Arrival<'a>(Visits<'a>);

/// Days, which may pass 2^64 − 1 on the way to a distant arrival.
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
        *self =
            Self { days, has_overflowed: self.has_overflowed | product_overflows | sum_overflows };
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
    fn count_ascent(&self, elapsed: &mut Elapsed, from: &Stop, to: &Stop, _: City) {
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

    /// `nth` is not 0.
    pub(crate) fn arrival(&self, trip: Trip, nth: u64) -> Result<Option<u64>, Error> {
        let walker = self.portals.walker(self.portals.onward(trip, nth)?)?;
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
        let (mut cities, mut onward) = ([0; LANES], [Trip::default(); LANES]);
        for (trips, arrivals) in trips.chunks(LANES).zip(arrivals.chunks_mut(LANES)) {
            self.portals.cities_after(trips, cities.get_mut(..trips.len()).unwrap_or_default())?;
            for ((onward, &trip), city) in onward.iter_mut().zip(trips).zip(cities) {
                *onward = Trip { city, day: self.portals.last_day(trip).into(), moves: 1 };
            }
            let onward = onward.get(..trips.len()).unwrap_or_default();
            self.portals.walk_each(&Arrival(self.meter), onward, arrivals, Elapsed::of)?;
        }
        Ok(())
    }
}
