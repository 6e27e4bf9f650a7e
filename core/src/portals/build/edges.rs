//! Finds where the walk from each slot of a period next meets a period that is at least as long.

use core::hint::select_unpredictable;

use super::tables::Forests;
use crate::ground::{Budget, Busy, LANES, Wide};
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
    /// Finds the edges of the sweep's next slots, and says how many those were.
    pub(super) fn find_edges(&mut self, sweep: &mut Sweep, budget: &mut Budget) -> u32 {
        let (mut edges, mut found) = ([Edge::default(); LANES], 0);
        while !sweep.has_ended() && !budget.is_spent() {
            let mut len = 0;
            while let Some(edge) = edges.get_mut(len)
                && let Some(Swept { slot, day }) = sweep.next(budget, |city| self.ends.at(city))
            {
                let city = self.targets.at(slot);
                *edge =
                    Edge { from: slot, first_day: day, days: 1, city, slots: self.slots_of(city) };
                len += 1;
            }
            budget.spend(self.follow(sweep.period, &mut edges, len));
            edges.iter().take(len).for_each(|edge| self.record(sweep.period, edge));
            found += len as u32;
        }
        found
    }

    /// Follows the first `len` edges through the shorter periods, and says how many hops that took.
    #[inline(always)]
    fn follow(&self, period: u32, edges: &mut [Edge; LANES], len: usize) -> u32 {
        let (mut open, mut hops) = (Busy::first(len), 0);
        let mut is_any_open = open.retain(edges, |edge| edge.slots.period < period);
        while is_any_open {
            hops += open.len() as u32;
            is_any_open = open.retain(edges, |edge| self.hop(edge) & (edge.slots.period < period));
        }
        hops
    }

    /// Crosses the tree of a shorter period, and says whether that led to a longer one. If not,
    /// the walk is caught among short periods for good, and the edge may end anywhere.
    #[inline(always)]
    fn hop(&self, edge: &mut Edge) -> bool {
        let (node, period) = (self.nodes.at(edge.slot_reached()), edge.slots.period);
        edge.days += node.days.get();
        (edge.city, edge.slots) = (node.outlet, self.slots_of(node.outlet));
        edge.slots.period > period
    }

    /// An edge that ends in its own period leads to a parent. Any other leaves the tree.
    #[inline(always)]
    fn record(&mut self, period: u32, edge: &Edge) {
        let is_root = edge.slots.period != period;
        let parent = select_unpredictable(is_root, edge.from, edge.slot_reached());
        let node =
            Node { days: Wide::new(edge.days), outlet: edge.city, ascent: Ascent::default() };
        self.nodes.put(edge.from, node);
        self.set_parent(edge.from, parent);
        self.set_children_left(parent, self.children_left(parent) + u32::from(parent != edge.from));
    }
}
