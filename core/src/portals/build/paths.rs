//! Heavy-path decomposition of a period's forest, in O(slots), so that finding an ancestor takes
//! O(log slots) and no jump pointers.
//!
//! Each subtree gets a range of positions, with its root first. A child is *heavy* if it needs over
//! half of the positions that its parent has left. It goes right after the parent, and continues
//! the parent's path. The other children start paths of their own, from the far end of the range.

use core::ops::Range;

use super::tables::{AHEAD, Forests, Rank};
use crate::base::{FAST, SplitU64, select};
use crate::portals::layout::{Ascent, Node, NodeId, Slot};

impl Forests<'_> {
    /// Adds the subtree of each slot at these offsets from `first` to its parent's descendants.
    /// Children come first in the order, so each subtree's size is complete by then.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn count_descendants(&mut self, first: Rank, offsets: Range<u32>) {
        for offset in offsets {
            let slot = self.order.at(first + offset);
            // The tables have every slot. Asking once spares the bounds checks below.
            if !self.has(slot) {
                continue;
            }
            let parent = self.parent(slot);
            self.add_descendants(parent, self.size(slot) * u32::from(parent != slot));
        }
    }

    /// Gives a position to each slot at these offsets back from `last`, so parents come first.
    /// New trees are placed from `unused` on, and this returns the position after them.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn place(&mut self, last: Rank, offsets: Range<u32>, mut unused: NodeId) -> NodeId {
        for back in offsets {
            let rank = last - back;
            if FAST {
                self.prefetch(self.order.at_or_zero(rank - AHEAD));
            }
            if self.outgrows_cache() {
                self.prefetch(self.parent(self.order.at_or_zero(rank - AHEAD / 2)));
            }
            unused = self.place_one(self.order.at(rank), unused);
        }
        unused
    }

    /// Places one slot, and completes its node. Roots, heavy children and light children come in
    /// random order, so this selects between their values and does not branch.
    #[inline(always)]
    fn place_one(&mut self, slot: Slot, unused: NodeId) -> NodeId {
        if !self.has(slot) || !self.has(self.parent(slot)) {
            return unused;
        }
        let parent = self.parent(slot);
        let size = self.size(slot);
        let edge = self.nodes.at(slot);
        // For a root this is its own edge again, of which only the outlet is used.
        let above = self.nodes.at(parent);
        let is_root = parent == slot;

        // The range that the subtree's positions come from: the parent's, or else one of its own.
        let start = select(is_root, unused, self.position(parent));
        let end = select(is_root, unused + size, self.free_end(parent));
        // The range includes the parent, so this means over half. A heavy child does not shrink
        // the range, so no later child can be heavy too.
        let is_heavy = !is_root & (2 * size >= end - start);
        let position = select(is_heavy, start + 1, end - size);
        self.set_free_end(parent, select(is_heavy, end, position));

        let head = select(above.ascent.is_from_head(), start, above.ascent.node());
        let ascent = select(is_heavy, Ascent::to_head(head), Ascent::to_parent(start));
        let days = edge.days.get() + select(is_root, 0, above.days.get());
        self.nodes.put(slot, Node { days: SplitU64::new(days), outlet: above.outlet, ascent });
        self.set_position(slot, position);
        self.set_free_end(slot, position + size);
        select(is_root, end, unused)
    }
}
