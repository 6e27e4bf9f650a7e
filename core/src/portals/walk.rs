//! The walk that answers every question: hops from tree to tree, and searches within a tree.
//!
//! A walker *hops* from its node to the outlet of that node's tree for as long as it can pay, with
//! whatever its [`Meter`] measures. When it cannot, it searches for the last ancestor that it can
//! reach, and makes one move from there. What it has left is then too little for that period, so L
//! distinct periods take at most L searches of O(log slots), and O(L²) hops.
//!
//! Arithmetic wraps and loops are bounded only for the sake of corrupt images: a true index
//! never overflows or reaches a bound.

use super::index::Portals;
use super::layout::{City, LEVELS, NODES, Node, NodeId};
use super::meter::Meter;
use crate::base::storage::Storage;

/// The most hops of any walk. A search lowers the longest period in reach, and so does a hop down.
/// Between two of those, each hop but one leads to a longer period.
pub(super) const MAX_HOPS: u32 = LEVELS * (LEVELS + 3) / 2;

/// A walk under way.
#[derive(Clone, Copy, Default)]
pub(super) struct Walker<Count> {
    /// The day, which is right only modulo the periods that the walker can still meet.
    pub(super) day: u64,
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
    pub(super) fn locate<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>) {
        let slots = self.slots_of(walker.city);
        walker.node = self.node_of(slots.on(walker.day));
        self.storage.prefetch::<4>(NODES, walker.node.0);
        meter.prefetch(walker.node);
        walker.is_on_cycle = slots.period == walker.period;
        walker.period = slots.period;
    }

    /// Whether the walker can pay its way to its tree's outlet, and is not going round a cycle.
    #[inline(always)]
    pub(super) fn can_hop<M: Meter>(
        &self,
        meter: &M,
        walker: &Walker<M::Count>,
        node: &Node,
    ) -> bool {
        !walker.is_on_cycle
            & (walker.left >= meter.cost(walker.node, node).wrapping_add(M::RESERVE))
    }

    #[inline(always)]
    pub(super) fn hop<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>, node: &Node) {
        meter.count(&mut walker.count, walker.node, node, 1);
        walker.advance(node.days.get(), meter.cost(walker.node, node), node.outlet);
    }

    /// For a walker that cannot hop: skips whole laps if it is on a cycle, goes to the last
    /// ancestor that it reaches with something left, and makes one move. Says whether it has more
    /// to spend.
    #[inline(always)]
    pub(super) fn leave_period<M: Meter>(&self, meter: &M, walker: &mut Walker<M::Count>) -> bool {
        let from = self.load(walker.node);
        let cost = meter.cost(from.id, &from.node);
        if walker.is_on_cycle {
            let Some(laps) = walker.left.wrapping_sub(M::RESERVE).checked_div(cost) else {
                // A lap costs nothing, as on a cycle with no visit, so no more is ever spent.
                return false;
            };
            // A lap is a multiple of every period still in reach, so the day need not advance.
            walker.left = walker.left.wrapping_sub(laps.wrapping_mul(cost));
            meter.count(&mut walker.count, from.id, &from.node, laps);
        }
        if walker.left != 0 {
            // An ancestor that still costs this much is reached with at least 1 left to spend.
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
}
