//! The walk behind every question: hops from tree to tree, and a weighted level-ancestor search.
//!
//! A walker *hops* from its node to the outlet of that node's tree for as long as it can pay. When
//! it cannot, it searches for the last ancestor that it can reach, and makes one move from there.
//! What it has left is then too little for that period, so L distinct periods take at most L
//! searches of O(log slots), and O(L²) hops.
//!
//! A [`Meter`] says what the walker pays with. A trip spends days, and may count visits on the way.
//! The search for an arrival spends visits, and counts days.
//!
//! Arithmetic wraps and loops are bounded only for the sake of corrupt images: a true index
//! never overflows or reaches a bound.

use super::index::Portals;
use super::layout::{City, LEVELS, NODES, Node, NodeId, TARGETS};
use crate::base::storage::Storage;
use crate::base::{ActiveLanes, LANES, last_passing};

/// The most hops of any walk. A search lowers the longest period in reach, and so does a hop down.
/// Between two of those, each hop but one leads to a longer period.
pub(super) const MAX_HOPS: u32 = LEVELS * (LEVELS + 3) / 2;
/// On a path of at least this many edges, a search starts with a guess, which takes two divisions.
const LONG_PATH: u32 = 32;

/// What a stretch of a walk costs, and what is counted on it: by default its days, and nothing.
pub(super) trait Meter {
    /// What the meter adds up on the way.
    type Count: Copy + Default;

    /// What a walker must have left after a hop. A walker that spends visits must not spend its
    /// last one within a hop, or it would not learn the day of that visit.
    const RESERVE: u64 = 0;

    /// The cost from a node to its outlet.
    #[inline(always)]
    fn cost(&self, _: NodeId, node: &Node) -> u64 {
        node.days.get()
    }

    /// The cost of one move that ends in a city.
    #[inline(always)]
    fn cost_of_move(&self, _: City) -> u64 {
        1
    }

    /// Counts the way from a node to its outlet, some times over.
    #[inline(always)]
    fn count(&self, _: &mut Self::Count, _: NodeId, _: &Node, _times: u64) {}

    /// Counts the way from a node to an ancestor, and then one move to a city.
    #[inline(always)]
    fn count_ascent(&self, _: &mut Self::Count, _from: &LoadedNode, _to: &LoadedNode, _: City) {}

    /// Starts loading what the meter will read of a node.
    #[inline(always)]
    fn prefetch(&self, _: NodeId) {}
}

/// A node that has been read, with its id.
#[derive(Clone, Copy)]
pub(super) struct LoadedNode {
    pub(super) id: NodeId,
    pub(super) node: Node,
}

/// A walk under way.
#[derive(Clone, Copy, Default)]
pub(super) struct Walker<Count> {
    /// The day, which is right only modulo the periods that the walker can still meet.
    day: u64,
    /// What the walker has left to spend.
    pub(super) left: u64,
    pub(super) count: Count,
    pub(super) city: City,
    /// The node that the walker is in and that node's period, as of the last `locate`.
    pub(super) node: NodeId,
    period: u32,
    /// Whether the last hop came back into the tree that it left.
    pub(super) is_on_cycle: bool,
}

impl<Count: Default> Walker<Count> {
    /// A walker in `city`. `day` must be reduced modulo the longest period, to leave it room to
    /// grow.
    #[inline(always)]
    pub(super) fn new(city: City, day: u32, left: u64) -> Self {
        Self { city, day: day.into(), left, ..Self::default() }
    }

    #[inline(always)]
    fn advance(&mut self, days: u64, cost: u64, city: City) {
        self.city = city;
        self.day = self.day.wrapping_add(days);
        self.left = self.left.wrapping_sub(cost);
    }
}

impl<S: Storage> Portals<'_, S> {
    /// Walks until all is spent, or it is clear that no more ever will be.
    #[inline]
    pub(super) fn walk<M: Meter>(
        &self,
        meter: &M,
        mut walker: Walker<M::Count>,
    ) -> Walker<M::Count> {
        for _ in 0..LEVELS {
            self.hop_on(meter, &mut walker);
            if !self.leave_period(meter, &mut walker) {
                break;
            }
        }
        walker
    }

    /// [`walk`](Self::walk) for the first `len` walkers, a stage at a time for all of them.
    pub(super) fn walk_together<M: Meter>(
        &self,
        meter: &M,
        walkers: &mut [Walker<M::Count>; LANES],
        len: usize,
    ) {
        let mut moving = ActiveLanes::first(len);
        for _ in 0..LEVELS {
            self.hop_on_together(meter, walkers, moving);
            if !moving.retain(walkers, |walker| self.leave_period(meter, walker)) {
                break;
            }
        }
    }

    /// [`hop_on`](Self::hop_on) for the walkers in the `hopping` lanes.
    #[inline(never)] // Inlined, its loops would run short of registers.
    fn hop_on_together<M: Meter>(
        &self,
        meter: &M,
        walkers: &mut [Walker<M::Count>; LANES],
        mut hopping: ActiveLanes,
    ) {
        hopping.for_each(walkers, |walker| self.locate(meter, walker));
        for _ in 0..MAX_HOPS {
            let can_hop =
                |walker: &mut Walker<_>| self.can_hop(meter, walker, &self.node(walker.node));
            if !hopping.retain(walkers, can_hop) {
                break;
            }
            hopping.for_each(walkers, |walker| {
                self.hop(meter, walker, &self.node(walker.node));
                self.locate(meter, walker);
            });
        }
    }

    /// Hops until the next outlet costs too much, or the walker is on a cycle.
    #[inline(always)]
    pub(super) fn hop_on<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>) {
        for hops in 0.. {
            self.locate(meter, walker);
            let node = self.node(walker.node);
            if !self.can_hop(meter, walker, &node) || hops == MAX_HOPS {
                break;
            }
            self.hop(meter, walker, &node);
        }
    }

    /// Finds the node for the walker's city and day.
    #[inline(always)]
    fn locate<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>) {
        let slots = self.slots_of(walker.city);
        walker.node = self.node_of(slots.on(walker.day));
        self.storage.prefetch::<4>(NODES, walker.node.0);
        meter.prefetch(walker.node);
        walker.is_on_cycle = slots.period == walker.period;
        walker.period = slots.period;
    }

    /// Whether the walker can pay its way to its tree's outlet, and is not going round a cycle.
    #[inline(always)]
    fn can_hop<M: Meter>(&self, meter: &M, walker: &Walker<M::Count>, node: &Node) -> bool {
        !walker.is_on_cycle
            & (walker.left >= meter.cost(walker.node, node).wrapping_add(M::RESERVE))
    }

    #[inline(always)]
    fn hop<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>, node: &Node) {
        meter.count(&mut walker.count, walker.node, node, 1);
        walker.advance(node.days.get(), meter.cost(walker.node, node), node.outlet);
    }

    /// For a walker that cannot hop: skips whole laps if it is on a cycle, goes to the last
    /// ancestor that it reaches with something left, and makes one move. Says whether it has more
    /// to spend.
    #[inline(always)]
    fn leave_period<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>) -> bool {
        let from = self.load(walker.node);
        let cost = meter.cost(from.id, &from.node);
        if walker.is_on_cycle {
            let Some(laps) = walker.left.wrapping_sub(M::RESERVE).checked_div(cost) else {
                return false;
            };
            // A lap is a multiple of every period still in reach, so the day may stay behind.
            walker.left = walker.left.wrapping_sub(laps.wrapping_mul(cost));
            meter.count(&mut walker.count, from.id, &from.node, laps);
        }
        if walker.left != 0 {
            let least = cost.wrapping_sub(walker.left).wrapping_add(1);
            let last = self.last_ancestor_costing(meter, from, least);
            let city = self.target(last.id);
            let days = from.node.days.get().wrapping_sub(last.node.days.get());
            let spent = cost.wrapping_sub(meter.cost(last.id, &last.node));
            meter.count_ascent(&mut walker.count, &from, &last, city);
            walker.advance(
                days.wrapping_add(1),
                spent.wrapping_add(meter.cost_of_move(city)),
                city,
            );
        }
        walker.left != 0
    }

    #[inline(always)]
    fn load(&self, id: NodeId) -> LoadedNode {
        LoadedNode { id, node: self.node(id) }
    }

    /// The weighted level ancestor: of a node and its ancestors, the one nearest to the root whose
    /// way to the outlet still costs at least `least`.
    #[inline]
    fn last_ancestor_costing(
        &self,
        meter: &impl Meter,
        mut here: LoadedNode,
        least: u64,
    ) -> LoadedNode {
        // Each path takes two ascents: to its head, and on to the head's parent.
        for _ in 0..2 * LEVELS {
            let above = self.load(here.node.ascent.node());
            if above.id < here.id && meter.cost(above.id, &above.node) >= least {
                here = above;
            } else if here.node.ascent.is_from_head() {
                break;
            } else {
                return self.load(self.first_costing(meter, least, &above, &here));
            }
        }
        here
    }

    /// Binary search along a heavy path, for the first node whose way to the outlet costs at least
    /// `least`. That of `end` does, and that of `head` does not.
    #[inline(always)]
    fn first_costing(
        &self,
        meter: &impl Meter,
        least: u64,
        head: &LoadedNode,
        end: &LoadedNode,
    ) -> NodeId {
        // Keep this `<`. With `<=`, the compiler knows that a read out of range passes, and
        // branches.
        let costs_less = |id| meter.cost(id, &self.node(id)) < least;
        let (mut first, mut last) = (head.id, end.id - 1);
        if let edges @ LONG_PATH.. = end.id.0.saturating_sub(head.id.0) {
            // One step of interpolation search, which is exact if all edges cost the same.
            let of_head = meter.cost(head.id, &head.node);
            let each = meter.cost(end.id, &end.node).wrapping_sub(of_head) / u64::from(edges);
            let passed = least.wrapping_sub(of_head).wrapping_sub(1).checked_div(each).unwrap_or(0);
            let guess = first + passed.min((edges - 1).into()) as u32;
            self.storage.prefetch::<1>(TARGETS, (guess + 1).0);
            match (costs_less(guess), costs_less(guess + 1)) {
                (true, true) => first = guess + 1,
                (true, false) => return guess + 1,
                (false, _) => last = guess,
            }
        }
        last_passing(first, last, S::HAS_CHEAP_READS, costs_less) + 1
    }
}
