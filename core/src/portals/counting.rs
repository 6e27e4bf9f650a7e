//! Makes a portal map's tally: for each node, the visits to watched cities on the way to its
//! outlet. These are prefix sums down each tree, and take O(slots × L) time for L distinct periods.
//!
//! A node's *edge* is the walk to its parent (see `build/edges.rs`). It is one move and then hops
//! through shorter periods, so the periods are done from short to long. For each, a sweep counts
//! the visits on every edge, and then each node adds its parent's.
//!
//! Arithmetic wraps and loops are bounded only for the sake of corrupt images.

use super::index::Portals;
use super::layout::{City, LEVELS, Node, NodeId, phase};
use super::sweep::{SlotAndDay, Sweep};
use crate::base::storage::Storage;
use crate::base::{Budget, PlaceSet, SplitU64, Table, carve};

/// Marks a count that covers only the node's own edge, and still lacks that of its parent.
const OWN_EDGE_ONLY: u64 = 1 << 63;

type Visits<'a> = Table<'a, NodeId, SplitU64>;

/// The making of a tally, once the watched cities are in its arena.
#[derive(Clone, Copy)]
pub(crate) struct Counting {
    /// How many counts have been set to 0.
    cleared: u32,
    sweep: Sweep,
    /// How many sweeps came before this one. It bounds the sweeps, and the hops of an edge.
    sweeps_done: u32,
    /// The edge of the sweep's latest slot.
    edge: Edge,
    /// The sweep's nodes lie in `first..end`. After the sweep, `first` runs through that range.
    first: NodeId,
    end: NodeId,
    /// How many slots all sweeps have met. Only a corrupt image makes that more than the map has.
    swept: u32,
}

/// The way from a node to its parent, or from a root to its outlet, as far as it has been counted.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: NodeId,
    city: City,
    /// The day, which is right only modulo the edge's period.
    day: u32,
    days_left: SplitU64,
    /// An edge hops at most once for each shorter period.
    hops_left: u32,
}

impl Counting {
    pub(crate) fn new(cities: u32) -> Self {
        // No city has period 0, so the first sweep only finds the shortest.
        let sweep = Sweep::new(0, cities);
        Self {
            cleared: 0,
            sweep,
            sweeps_done: 0,
            edge: Edge::default(),
            first: NodeId(u32::MAX),
            end: NodeId(0),
            swept: 0,
        }
    }

    /// Works until the budget is spent, and says whether the tally is finished.
    #[inline(never)] // Inlined, its locals would add to the servers' deepest stack.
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
        // If some counts are still to be cleared, the budget is spent, and this loop does not run.
        while !budget.is_spent() {
            if self.swept > portals.slots() {
                // The image is corrupt, so any counts will do.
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
            } else if let Some(period) =
                self.sweep.next_period().filter(|_| self.sweeps_done < LEVELS)
            {
                self.sweep = Sweep::new(period, portals.cities());
                self.sweeps_done += 1;
                self.first = NodeId(u32::MAX);
                self.end = NodeId(0);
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
        let SlotAndDay { slot, day } = self.sweep.take_slot();
        self.swept += 1;
        let from = portals.node_of(slot);
        if from.0 >= visits.len() {
            return; // The image is corrupt.
        }
        let node = portals.node(from);
        let city = portals.target(from);
        let parent_days = parent(from, &node).map_or(0, |parent| portals.node(parent).days.get());
        let days_left = SplitU64::new(node.days.get().wrapping_sub(parent_days).wrapping_sub(1));
        self.edge =
            Edge { from, city, day: day.wrapping_add(1), days_left, hops_left: self.sweeps_done };
        visits.put(from, SplitU64::new(u64::from(watched.count(city)) | OWN_EDGE_ONLY));
        self.first = self.first.min(from);
        self.end = self.end.max(from + 1);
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
        let node = portals.node(id);
        let more = visits.at_or_zero(id).get();
        visits.edit(self.from, |count| *count = SplitU64::new(count.get().wrapping_add(more)));
        self.city = node.outlet;
        self.day = phase(node.days.get().wrapping_add(self.day.into()), period);
        self.days_left = SplitU64::new(self.days_left.get().wrapping_sub(node.days.get()));
        self.hops_left -= 1;
    }
}

/// Adds the parent's count to that of a node which lacks it. A parent's id is lower than its
/// children's, so its own count is complete by then.
#[inline]
fn add_parent(portals: &Portals<'_, impl Storage>, visits: &mut Visits<'_>, id: NodeId) {
    if let Some(own) = visits.at(id).get().checked_sub(OWN_EDGE_ONLY) {
        let parent_visits =
            parent(id, &portals.node(id)).map_or(0, |parent| visits.at(parent).get());
        visits.put(id, SplitU64::new(own.wrapping_add(parent_visits) & !OWN_EDGE_ONLY));
    }
}

/// A node's parent, unless it is a root. The head of a heavy path stores its parent in `ascent`,
/// and a root stores itself there. Any other node's parent is the node before it.
#[inline(always)]
fn parent(id: NodeId, node: &Node) -> Option<NodeId> {
    let parent = if node.ascent.is_from_head() { node.ascent.node() } else { id - 1 };
    (parent < id).then_some(parent)
}
