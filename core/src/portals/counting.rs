//! Makes a portal map's tally: each node's visits up to its outlet.
//!
//! It goes through the periods from short to long, since an edge is one move and then hops through
//! shorter periods. Arithmetic wraps and loops are bounded only for the sake of corrupt images.

use super::index::Portals;
use super::layout::{City, LEVELS, Node, NodeId, phase};
use super::sweep::{Sweep, Swept};
use crate::base::storage::Storage;
use crate::base::{Budget, PlaceSet, SplitU64, Table, carve};

/// Marks a count that covers only the node's own edge, and still lacks that of its parent.
const OWN_EDGE_ONLY: u64 = 1 << 63;

type Visits<'a> = Table<'a, NodeId, SplitU64>;

/// The making of a tally, once the watched cities are in its arena.
#[derive(Clone, Copy)]
pub(crate) struct Counting {
    cleared: u32,
    sweep: Sweep,
    /// The periods before that of the sweep.
    level: u32,
    /// That of the sweep's latest slot.
    edge: Edge,
    /// The nodes that the sweep has met lie within these. Once it has ended, `first` runs through them.
    first: NodeId,
    end: NodeId,
    /// The slots that all sweeps have met, which only a corrupt image makes too many.
    swept: u32,
}

/// The way from a node to its parent, or from a root to its outlet, as far as it has been counted.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: NodeId,
    city: City,
    /// Right modulo the edge's period.
    day: u32,
    days_left: SplitU64,
    /// An edge hops at most once for each shorter period.
    hops_left: u32,
}

impl Counting {
    pub(crate) fn new(cities: u32) -> Self {
        // No city has period 0, so the first sweep only finds the shortest.
        let (sweep, first, end) = (Sweep::new(0, cities), NodeId(u32::MAX), NodeId(0));
        Self { cleared: 0, sweep, level: 0, edge: Edge::default(), first, end, swept: 0 }
    }

    /// Says whether the tally is finished.
    #[inline(never)] // Alone, its loops keep more in registers.
    pub(crate) fn run(
        &mut self,
        portals: &Portals<'_, impl Storage>,
        words: &mut [u32],
        budget: &mut Budget,
    ) -> bool {
        let [cities, visits, ..] = carve(words, portals.layout.tally());
        let mut visits = Visits::new(visits);
        for id in budget.pay_for_range(&mut self.cleared, portals.slots()) {
            visits.put(NodeId(id), SplitU64::default());
        }
        while !budget.is_spent() {
            if self.swept > portals.slots() {
                return true;
            } else if self.edge.goes_on() {
                self.edge.hop(portals, &mut visits, self.sweep.period);
                budget.spend(2);
            } else if !self.sweep.has_ended() {
                if self.sweep.seek_slot(budget, |city| portals.end_of(city)) {
                    self.begin_edge(portals, PlaceSet(cities), &mut visits);
                    budget.spend(2);
                }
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

    /// Counts the first move from the slot that the sweep has at hand.
    #[inline]
    fn begin_edge(
        &mut self,
        portals: &Portals<'_, impl Storage>,
        watched: PlaceSet<'_>,
        visits: &mut Visits<'_>,
    ) {
        let Swept { slot, day } = self.sweep.take_slot();
        self.swept += 1;
        let from = portals.node_of(slot);
        if from.0 >= visits.len() {
            return;
        }
        let (node, city) = (portals.node(from), portals.target(from));
        let beyond = parent(from, &node).map_or(0, |parent| portals.node(parent).days.get());
        let days_left = SplitU64::new(node.days.get().wrapping_sub(beyond).wrapping_sub(1));
        self.edge = Edge { from, city, day: day.wrapping_add(1), days_left, hops_left: self.level };
        visits.put(from, SplitU64::new(u64::from(watched.count(city)) | OWN_EDGE_ONLY));
        (self.first, self.end) = (self.first.min(from), self.end.max(from + 1));
    }
}

impl Edge {
    #[inline(always)]
    fn goes_on(&self) -> bool {
        self.days_left.get() != 0 && self.hops_left != 0
    }

    /// Crosses a tree of a shorter period, whose visits are known.
    #[inline]
    fn hop(&mut self, portals: &Portals<'_, impl Storage>, visits: &mut Visits<'_>, period: u32) {
        let id = portals.node_of(portals.slots_of(self.city).on(self.day.into()));
        let (node, more) = (portals.node(id), visits.at_or_zero(id).get());
        visits.edit(self.from, |count| *count = SplitU64::new(count.get().wrapping_add(more)));
        self.city = node.outlet;
        self.day = phase(node.days.get().wrapping_add(self.day.into()), period);
        self.days_left = SplitU64::new(self.days_left.get().wrapping_sub(node.days.get()));
        self.hops_left -= 1;
    }
}

/// Completes a node's count, if it is of the period at hand. A parent comes before its children.
#[inline]
fn add_parent(portals: &Portals<'_, impl Storage>, visits: &mut Visits<'_>, id: NodeId) {
    if let Some(own) = visits.at(id).get().checked_sub(OWN_EDGE_ONLY) {
        let beyond = parent(id, &portals.node(id)).map_or(0, |parent| visits.at(parent).get());
        visits.put(id, SplitU64::new(own.wrapping_add(beyond) & !OWN_EDGE_ONLY));
    }
}

#[inline(always)]
fn parent(id: NodeId, node: &Node) -> Option<NodeId> {
    let parent = if node.ascent.is_from_head() { node.ascent.node() } else { id - 1 };
    (parent < id).then_some(parent)
}
