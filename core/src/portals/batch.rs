//! The walk of `walk.rs` for a batch of walkers, whose cache misses then overlap.
//!
//! In a map that outgrows the cache, walkers start at random places, so each of a hop's three reads
//! is a miss, and gets a prefetching pass of its own. After their first search most walkers are on
//! a few cycles, which are cached, and there the extra passes would cost more than they save.

use super::index::Portals;
use super::layout::{City, ENDS, LEVELS, NODE_OF, NODES, NodeId, SLOTS_IN_CACHE, TARGETS};
use super::meter::Meter;
use super::walk::{MAX_HOPS, Walker};
use crate::base::storage::Storage;
use crate::base::{ActiveLanes, FAST, Id, LANES};

impl<S: Storage> Portals<'_, S> {
    /// [`walk`](Self::walk) for the first `len` walkers, a stage at a time for all of them.
    pub(super) fn walk_together<M: Meter>(
        &self,
        meter: &M,
        walkers: &mut [Walker<M::Count>; LANES],
        len: usize,
    ) {
        let mut moving = ActiveLanes::first(len);
        for searches in 0..LEVELS {
            if FAST && searches == 0 && self.slots() > SLOTS_IN_CACHE {
                self.hop_on_uncached(meter, walkers, moving);
                moving.for_each(walkers, |walker| self.prefetch_search(walker.node));
            } else {
                self.hop_on_cached(meter, walkers, moving);
            }
            if !moving.retain(walkers, |walker| self.leave_period(meter, walker)) {
                break;
            }
        }
    }

    /// [`hop_on`](Self::hop_on) for the `hopping` lanes, in two passes for each hop.
    #[inline(never)] // Inlined, the loops run short of registers.
    fn hop_on_cached<M: Meter>(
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

    /// [`hop_on`](Self::hop_on) for the `hopping` lanes, in three passes for each hop.
    #[inline(never)] // Inlined, the loops run short of registers.
    fn hop_on_uncached<M: Meter>(
        &self,
        meter: &M,
        walkers: &mut [Walker<M::Count>; LANES],
        mut hopping: ActiveLanes,
    ) {
        hopping.for_each(walkers, |walker| self.prefetch_slots_of(walker.city));
        hopping.for_each(walkers, |walker| self.prefetch_node_of(walker));
        hopping.for_each(walkers, |walker| self.locate(meter, walker));
        for _ in 0..MAX_HOPS {
            let can_hop = |walker: &mut Walker<_>| {
                let node = self.node(walker.node);
                self.prefetch_slots_of(node.outlet);
                self.can_hop(meter, walker, &node)
            };
            if !hopping.retain(walkers, can_hop) {
                break;
            }
            hopping.for_each(walkers, |walker| {
                self.hop(meter, walker, &self.node(walker.node));
                self.prefetch_node_of(walker);
            });
            hopping.for_each(walkers, |walker| self.locate(meter, walker));
        }
    }

    #[inline(always)]
    fn prefetch_slots_of(&self, city: City) {
        self.storage.prefetch::<1>(ENDS, city.offset());
    }

    #[inline(always)]
    fn prefetch_node_of<Count>(&self, walker: &Walker<Count>) {
        self.storage.prefetch::<1>(NODE_OF, self.slots_of(walker.city).on(walker.day).0);
    }

    /// Starts loading the first records that a search from this node is likely to read.
    #[inline(always)]
    fn prefetch_search(&self, from: NodeId) {
        self.storage.prefetch::<4>(NODES, self.node(from).ascent.node().0);
        self.storage.prefetch::<1>(TARGETS, from.0);
    }
}
