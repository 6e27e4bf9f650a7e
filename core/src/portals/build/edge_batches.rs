//! Finds a period's edges as `edges` does, but in batches and on several cores.
//!
//! Each hop reads a node at a random address. A batch takes one hop of each of its edges in turn,
//! and prefetches the node for the next, so the cache misses overlap. This cannot stop halfway.

use super::edges::Edge;
use super::tables::{Forests, Rank, Scratch};
use crate::base::{ActiveLanes, Cores, Id, LANES, SharedTable, View, WorkQueue, cpu, select};
use crate::portals::layout::{City, Node, Slot, Slots};
use crate::portals::sweep::SlotAndDay;

/// With fewer slots, a period is done before another core has started.
const SLOTS_WORTH_SHARING: u32 = 16_384;

/// The tables that all cores use. Each core writes only the records of its own edges' slots.
#[derive(Clone, Copy)]
struct EdgeFinder<'a> {
    period: u32,
    outgrows_cache: bool,
    ends: &'a [Slot],
    targets: View<'a, Slot, City>,
    nodes: SharedTable<'a, Slot, Node, 4>,
    /// Here a slot's `relative` is its day until its edge is found, and then its parent.
    scratch: SharedTable<'a, Slot, Scratch, 2>,
}

impl Forests<'_> {
    /// Finds the edges of all the slots of `period`, and lists those slots in `order` from `first`
    /// on. Returns the rank after the last, and the map's next longer period.
    pub(super) fn find_edges_in_batches(
        &mut self,
        period: u32,
        first: Rank,
        cores: Cores,
    ) -> (Rank, Option<u32>) {
        let (end, next_period) = self.list_slots(period, first);
        let slots = self.order.records().get(first.0 as usize..end.0 as usize).unwrap_or_default();
        let finder = EdgeFinder {
            period,
            outgrows_cache: self.outgrows_cache(),
            ends: self.ends.records(),
            targets: View::of(self.targets.records()),
            nodes: SharedTable::new(self.nodes.words_mut()),
            scratch: SharedTable::new(self.scratch.words_mut()),
        };

        let cores = if end - first < SLOTS_WORTH_SHARING { Cores::default() } else { cores };
        let queue = WorkQueue::of(end - first);
        cores.run(|| {
            let mut edges = [Edge::default(); LANES];
            for range in &queue {
                let slots = slots.get(range.start as usize..range.end as usize).unwrap_or_default();
                slots.chunks(LANES).for_each(|batch| finder.find(batch, &mut edges));
            }
        });

        // Children of one parent may be on several cores, so one core counts them afterwards.
        for rank in (first.0..end.0).map(Rank) {
            let slot = self.order.at(rank);
            self.count_child(slot, self.parent(slot));
        }
        (end, next_period)
    }

    /// Lists the slots of `period` from `next` on, and notes each one's day in its scratch. Returns
    /// the rank after the last, and the map's next longer period.
    fn list_slots(&mut self, period: u32, mut next: Rank) -> (Rank, Option<u32>) {
        let mut next_period = u32::MAX;
        let mut first_slot = Slot(0);
        let mut picked = [Slot(0); LANES];
        for ends in self.ends.records().chunks(LANES) {
            // Periods come in random order. To avoid a branch, every city's first slot is written,
            // and only those of the right period are counted.
            let mut len = 0;
            for &end in ends {
                if let Some(entry) = picked.get_mut(len) {
                    *entry = first_slot;
                }
                let own_period = end - first_slot;
                len += usize::from(own_period == period);
                next_period = next_period.min(select(own_period > period, own_period, u32::MAX));
                first_slot = end;
            }
            for &first_slot in picked.iter().take(len) {
                for day in 0..period {
                    self.scratch.put(first_slot + day, Scratch { count: 0, relative: day });
                    self.order.put(next, first_slot + day);
                    next = next + 1;
                }
            }
        }
        (next, (next_period != u32::MAX).then_some(next_period))
    }
}

impl EdgeFinder<'_> {
    /// Finds and stores the edges of up to [`LANES`] slots. `edges` is working memory.
    fn find(self, slots: &[Slot], edges: &mut [Edge; LANES]) {
        for (edge, &slot) in edges.iter_mut().zip(slots) {
            let day = self.scratch.at(slot).relative;
            *edge = Edge::new(SlotAndDay { slot, day }, self.targets.at(slot));
            if self.outgrows_cache {
                self.ends.get(edge.city.offset() as usize).map(cpu::prefetch);
                self.nodes.prefetch(slot);
            }
        }

        let mut unfinished = ActiveLanes::first(slots.len());
        unfinished.retain(edges, |edge| self.locate(edge));
        while !unfinished.is_empty() {
            unfinished.retain(edges, |edge| {
                edge.hop(self.nodes.at(edge.slot));
                self.locate(edge)
            });
        }

        for edge in edges.iter().take(slots.len()) {
            self.nodes.put(edge.from, edge.node());
            self.scratch.put(edge.from, Scratch { count: 0, relative: edge.parent(self.period).0 });
        }
    }

    /// Calls [`Edge::locate`], and starts loading the node for the edge's next hop.
    #[inline(always)]
    fn locate(self, edge: &mut Edge) -> bool {
        let goes_on = edge.locate(Slots::of(self.ends, edge.city), self.period);
        if self.outgrows_cache {
            // An edge that has ended needs no node, so it asks for one that is surely cached.
            self.nodes.prefetch(select(goes_on, edge.slot, Slot(0)));
        }
        goes_on
    }
}
