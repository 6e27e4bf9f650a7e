//! Finds the edges of a period's functional graph, in O(L) hops a slot for L distinct periods.
//!
//! A slot's *edge* is the walk from that slot to the next city whose period is at least as long. It
//! is one move, and then a hop over each tree of a shorter period that it enters. Those trees are
//! finished, so the edges of one period do not depend on each other.

use super::tables::{Forests, Rank};
use crate::base::{Budget, SplitU64, select};
use crate::portals::layout::{Ascent, City, Node, Slot, Slots};
use crate::portals::sweep::{SlotAndDay, Sweep};

/// The walk from a slot, as far as it has been followed.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) from: Slot,
    first_day: u32,
    day: u64,
    /// The city that the walk has reached.
    pub(super) city: City,
    /// The slot that the walk is in and that slot's period, as of the last [`Edge::locate`].
    pub(super) slot: Slot,
    pub(super) period: u32,
}

impl Edge {
    /// The edge from a slot, after its first move to `target`.
    #[inline(always)]
    pub(super) fn new(SlotAndDay { slot, day }: SlotAndDay, target: City) -> Self {
        let next_day = u64::from(day) + 1;
        Self { from: slot, first_day: day, day: next_day, city: target, ..Self::default() }
    }

    /// Finds the slot among the `slots` of the city that the walk has reached, and says whether the
    /// edge goes on from there.
    ///
    /// It ends in a period at least as long as its `own_period`. It also ends if a hop has not led
    /// to a longer period: an outlet has a longer period unless its tree ends in a cycle, and then
    /// the walk is caught for good. Before the first hop `period` is 0, so any period is longer.
    #[inline(always)]
    pub(super) fn locate(&mut self, slots: Slots, own_period: u32) -> bool {
        let has_risen = slots.period > self.period;
        self.slot = slots.on(self.day);
        self.period = slots.period;
        has_risen & (slots.period < own_period)
    }

    /// Goes from the `node` of the slot that the walk is in to the outlet of that node's tree.
    #[inline(always)]
    pub(super) fn hop(&mut self, node: Node) {
        self.day += node.days.get();
        self.city = node.outlet;
    }

    /// The slot that a finished edge leads to, if that has the same period. Otherwise the edge's
    /// slot is a root, and so its own parent.
    #[inline(always)]
    pub(super) fn parent(&self, own_period: u32) -> Slot {
        select(self.period == own_period, self.slot, self.from)
    }

    /// The node of a finished edge's slot, with the days and the outlet of that edge alone.
    #[inline(always)]
    pub(super) fn node(&self) -> Node {
        let days = SplitU64::new(self.day - u64::from(self.first_day));
        Node { days, outlet: self.city, ascent: Ascent::default() }
    }
}

impl Forests<'_> {
    /// Finds the edges of the sweep's next slots, one by one. A slot and a hop cost a unit each.
    ///
    /// It appends the slots to `order` at `next`, and returns the next free rank.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn find_edges(
        &mut self,
        mut next: Rank,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) -> Rank {
        let period = sweep.period;
        while self.seek_slot(sweep, budget) && budget.try_spend_one() {
            let start = sweep.take_slot();
            let mut edge = Edge::new(start, self.targets.at(start.slot));
            while edge.locate(Slots::of(self.ends.records(), edge.city), period) {
                edge.hop(self.nodes.at(edge.slot));
                budget.spend(1);
            }
            self.order.put(next, edge.from);
            next = next + 1;
            let parent = edge.parent(period);
            self.nodes.put(edge.from, edge.node());
            self.set_parent(edge.from, parent);
            self.count_child(edge.from, parent);
        }
        next
    }
}
