//! Finds where the walk from each slot of a period next meets a period that is at least as long.

use core::hint::select_unpredictable;

use super::{Forests, cities_of};
use crate::lanes::{Busy, LANES};
use crate::portals::layout::{Node, Slots};
use crate::table::Table;

/// The walk from a slot, as far as it has been followed.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: u32,
    first_day: u32,
    days: u64,
    city: u32,
    slots: Slots,
}

impl Edge {
    #[inline]
    fn slot_reached(&self) -> u32 {
        self.slots.on(u64::from(self.first_day) + self.days)
    }
}

impl Forests<'_> {
    /// Says how many slots have this period.
    pub(super) fn find_edges(&mut self, period: u32) -> u32 {
        let (mut edges, mut waiting, mut count) = ([Edge::default(); LANES], 0, 0);
        for slots in cities_of(self.ends, period) {
            count += period;
            for (first_day, from) in (0..).zip(slots) {
                let city = self.targets.at(from);
                if let Some(edge) = edges.get_mut(waiting) {
                    *edge = Edge { from, first_day, days: 1, city, slots: self.slots_of(city) };
                }
                waiting += 1;
                if waiting == LANES {
                    self.follow(period, &mut edges, LANES);
                    waiting = 0;
                }
            }
        }
        self.follow(period, &mut edges, waiting);
        count
    }

    /// Follows the first `len` edges to their ends, and records them.
    fn follow(&mut self, period: u32, edges: &mut [Edge; LANES], len: usize) {
        let mut open = Busy::first(len);
        if open.retain(edges, |edge| edge.slots.period < period) {
            while open.retain(edges, |edge| self.hop(edge) & (edge.slots.period < period)) {}
        }
        for edge in edges.iter().take(len) {
            let is_root = edge.slots.period != period;
            let parent = select_unpredictable(is_root, edge.from, edge.slot_reached());
            self.nodes.put(edge.from, Node::new(edge.days, edge.city, 0));
            self.parents.put(edge.from, parent);
            self.marks.edit(parent, |children| *children += u32::from(parent != edge.from));
        }
    }

    /// Crosses the tree of a shorter period, and says whether that led to a longer one. If not,
    /// the walk is caught among short periods for good, and the edge may end anywhere.
    #[inline]
    fn hop(&self, edge: &mut Edge) -> bool {
        let (node, period) = (self.nodes.at(edge.slot_reached()), edge.slots.period);
        edge.days += node.days();
        (edge.city, edge.slots) = (node.exit, self.slots_of(node.exit));
        edge.slots.period > period
    }

    #[inline]
    fn slots_of(&self, city: u32) -> Slots {
        Slots::of(city, |index| self.ends.at(index))
    }
}
