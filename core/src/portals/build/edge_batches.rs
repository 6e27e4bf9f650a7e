//! Finds a period's edges as `edges` does, but in batches and on several cores.
//!
//! Each hop reads two records at random addresses. A batch takes the same turn for all its edges,
//! and prefetches what the next turn reads, so the cache misses overlap. This cannot stop halfway.

use super::edges::Edge;
use super::tables::{Forests, Rank};
use crate::base::{
    ActiveLanes, Budget, Cores, Id, LANES, SharedTable, View, WorkQueue, cpu, select,
};
use crate::portals::layout::{City, Node, Slot, Slots};
use crate::portals::sweep::{SlotAndDay, Sweep};

/// With fewer slots, a period is done before another core has started.
const SLOTS_WORTH_SHARING: u32 = 16_384;

/// The tables that all cores use. Each core writes only the records of its own edges' slots.
#[derive(Clone, Copy)]
struct EdgeFinder<'a> {
    period: u32,
    ends: &'a [Slot],
    targets: View<'a, Slot, City>,
    nodes: SharedTable<'a, Slot, Node, 4>,
    /// A slot's day until its edge is found, and then its parent.
    relatives: SharedTable<'a, Slot, u32>,
}

impl Forests<'_> {
    /// Finds the edges of all the sweep's slots.
    ///
    /// The slots are listed in `order` from `first` on, and this gives the rank behind the last.
    pub(super) fn find_edges_in_batches(
        &mut self,
        first: Rank,
        sweep: &mut Sweep,
        cores: Cores,
    ) -> Rank {
        let end = self.list_slots(first, sweep);
        let slots = self.order.records().get(first.0 as usize..end.0 as usize).unwrap_or_default();
        let finder = EdgeFinder {
            period: sweep.period,
            ends: self.ends.records(),
            targets: View::of(self.targets.records()),
            nodes: SharedTable::new(self.nodes.words_mut()),
            relatives: SharedTable::new(self.relatives.words_mut()),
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
        end
    }

    /// Lists the sweep's slots in `order`, and notes each one's day where its parent will be.
    fn list_slots(&mut self, mut next: Rank, sweep: &mut Sweep) -> Rank {
        while self.seek_slot(sweep, &mut Budget::new(Budget::UNLIMITED)) {
            let SlotAndDay { slot, day } = sweep.take_slot();
            self.relatives.put(slot, day);
            self.order.put(next, slot);
            next = next + 1;
        }
        next
    }
}

impl EdgeFinder<'_> {
    /// Finds and stores the edges of up to [`LANES`] slots. `edges` is scratch space.
    fn find(self, slots: &[Slot], edges: &mut [Edge; LANES]) {
        for (edge, &slot) in edges.iter_mut().zip(slots) {
            *edge =
                Edge::new(SlotAndDay { slot, day: self.relatives.at(slot) }, self.targets.at(slot));
            self.prefetch_slots_of(edge.city);
        }

        let locate = |edge: &mut Edge| {
            let goes_on = edge.locate(Slots::of(self.ends, edge.city), self.period);
            // An edge that has ended reads no node, so it asks for one that is surely cached.
            self.nodes.prefetch(select(goes_on, edge.slot, Slot(0)));
            goes_on
        };
        let mut unfinished = ActiveLanes::first(slots.len());
        while unfinished.retain(edges, locate) {
            unfinished.for_each(edges, |edge| {
                edge.hop(self.nodes.at(edge.slot));
                self.prefetch_slots_of(edge.city);
            });
        }

        for edge in edges.iter().take(slots.len()) {
            self.nodes.put(edge.from, edge.node());
            self.relatives.put(edge.from, edge.parent(self.period).0);
        }
    }

    #[inline(always)]
    fn prefetch_slots_of(self, city: City) {
        self.ends.get(city.offset() as usize).map(cpu::prefetch);
    }
}
