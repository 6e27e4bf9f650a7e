//! Finds where the walk from each slot of a period next meets a period that is at least as long.

use super::tables::{Forests, Rank};
use crate::ground::{Budget, Busy, FAST, LANES, Wide, select};
use crate::portals::layout::{Ascent, City, Node, Slot, Slots};
use crate::portals::sweep::{Sweep, Swept};

/// The walk from a slot, as far as it has been followed.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: Slot,
    first_day: u32,
    days: u64,
    /// Where it has got to.
    city: City,
    slots: Slots,
}

impl Edge {
    #[inline(always)]
    fn slot_reached(&self) -> Slot {
        self.slots.on(u64::from(self.first_day) + self.days)
    }
}

impl Forests<'_> {
    /// Finds the edges of the sweep's next slots, lists those in the order from `next` on, and gives
    /// the rank behind them. A slot and a hop cost a unit each.
    #[inline(never)]
    pub(super) fn find_edges(
        &mut self,
        mut next: Rank,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) -> Rank {
        if FAST {
            return self.find_edges_together(next, sweep, budget);
        }
        let period = sweep.period;
        while self.seek_slot(sweep, budget) && budget.try_spend_one() {
            let mut edge = self.first_move(sweep.take_slot());
            while edge.slots.period < period && self.hop(&mut edge) {
                budget.spend(1);
            }
            self.record(period, &edge, &mut next);
        }
        next
    }

    /// The same in batches, whose cache misses overlap.
    fn find_edges_together(
        &mut self,
        mut next: Rank,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) -> Rank {
        let (period, mut edges) = (sweep.period, [Edge::default(); LANES]);
        while !sweep.has_ended() && !budget.is_spent() {
            let mut len = 0;
            while let Some(edge) = edges.get_mut(len)
                && self.seek_slot(sweep, budget)
                && budget.try_spend_one()
            {
                *edge = self.first_move(sweep.take_slot());
                len += 1;
            }
            let mut open = Busy::first(len);
            open.retain(&mut edges, |edge| edge.slots.period < period);
            while open.len() > 0 {
                budget.spend(open.len() as u32);
                open.retain(&mut edges, |edge| self.hop(edge) & (edge.slots.period < period));
            }
            edges.iter().take(len).for_each(|edge| self.record(period, edge, &mut next));
        }
        next
    }

    #[inline(always)]
    fn first_move(&self, Swept { slot, day }: Swept) -> Edge {
        let city = self.targets.at(slot);
        Edge { from: slot, first_day: day, days: 1, city, slots: self.slots_of(city) }
    }

    /// Crosses the tree of a shorter period, and says whether that led to a longer one. An outlet
    /// that is not longer means a cycle, so the walk is caught for good. The edge then ends in a
    /// shorter period than its own, which makes its slot a root.
    #[inline(always)]
    fn hop(&self, edge: &mut Edge) -> bool {
        let (node, period) = (self.nodes.at(edge.slot_reached()), edge.slots.period);
        edge.days += node.days.get();
        (edge.city, edge.slots) = (node.outlet, self.slots_of(node.outlet));
        edge.slots.period > period
    }

    /// An edge that ends in its own period leads to a parent. Any other leaves the tree.
    #[inline(always)]
    fn record(&mut self, period: u32, edge: &Edge, next: &mut Rank) {
        self.order.put(*next, edge.from);
        *next = *next + 1;
        let is_root = edge.slots.period != period;
        let parent = select(is_root, edge.from, edge.slot_reached());
        let node =
            Node { days: Wide::new(edge.days), outlet: edge.city, ascent: Ascent::default() };
        self.nodes.put(edge.from, node);
        self.set_parent(edge.from, parent);
        self.set_children_left(parent, self.children_left(parent) + u32::from(parent != edge.from));
    }
}
