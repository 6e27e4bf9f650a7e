//! Finds where the walk from each slot of a period next meets a period that is at least as long.

use super::tables::{Forests, Rank};
use crate::base::{Budget, Busy, FAST, LANES, Wide, select};
use crate::portals::layout::{Ascent, City, Node, Slot};
use crate::portals::sweep::{Sweep, Swept};

/// The walk from a slot, as far as it has been followed.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: Slot,
    first_day: u32,
    /// When and where it has got to.
    day: u64,
    city: City,
    slot: Slot,
    period: u32,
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
            while edge.period < period && self.hop(&mut edge) {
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
            open.retain(&mut edges, |edge| edge.period < period);
            while open.len() > 0 {
                budget.spend(open.len());
                open.retain(&mut edges, |edge| self.hop(edge) & (edge.period < period));
            }
            edges.iter().take(len).for_each(|edge| self.record(period, edge, &mut next));
        }
        next
    }

    #[inline(always)]
    fn first_move(&self, Swept { slot, day }: Swept) -> Edge {
        let mut edge = Edge { from: slot, first_day: day, day: day.into(), ..Edge::default() };
        self.advance(&mut edge, 1, self.targets.at(slot));
        edge
    }

    #[inline(always)]
    fn advance(&self, edge: &mut Edge, days: u64, city: City) {
        let (slots, day) = (self.slots_of(city), edge.day + days);
        *edge = Edge { day, city, slot: slots.on(day), period: slots.period, ..*edge };
    }

    /// Crosses the tree of a shorter period, and says whether that led to a longer one. An outlet
    /// that is not longer means a cycle, so the walk is caught for good. The edge then ends in a
    /// shorter period than its own, which makes its slot a root.
    #[inline(always)]
    fn hop(&self, edge: &mut Edge) -> bool {
        let (node, period) = (self.nodes.at(edge.slot), edge.period);
        self.advance(edge, node.days.get(), node.outlet);
        edge.period > period
    }

    /// An edge that ends in its own period leads to a parent. Any other leaves the tree.
    #[inline(always)]
    fn record(&mut self, period: u32, edge: &Edge, next: &mut Rank) {
        self.order.put(*next, edge.from);
        *next = *next + 1;
        let is_root = edge.period != period;
        let parent = select(is_root, edge.from, edge.slot);
        let node = Node {
            days: Wide::new(edge.day - u64::from(edge.first_day)),
            outlet: edge.city,
            ascent: Ascent::default(),
        };
        self.nodes.put(edge.from, node);
        self.set_parent(edge.from, parent);
        self.set_children_left(parent, self.children_left(parent) + u32::from(parent != edge.from));
    }
}
