//! Lays a period's forest out in paths.
//!
//! Each subtree gets a range of positions, with its root first. The child that needs over half of
//! what its parent has left goes right behind the parent, and continues its path. The others start
//! paths at the far end. So a query crosses at most log2(slots) paths.

use core::ops::Range;

use super::tables::{Direction, Forests, Rank};
use crate::base::{SplitU64, select};
use crate::portals::layout::{Ascent, Node, NodeId, Slot};

impl Forests<'_> {
    /// For the slots at these offsets in the order from `first` on, where children come before their parents.
    #[inline(never)]
    pub(super) fn count_descendants(&mut self, first: Rank, offsets: Range<u32>) {
        for onward in offsets {
            self.prefetch_ahead(first + onward, Direction::ChildrenFirst);
            let slot = self.order.at(first + onward);
            let parent = self.parent(slot);
            self.add_descendants(parent, self.size(slot) * u32::from(parent != slot));
        }
    }

    /// For the slots at these offsets from `last` back, where parents come first. Trees are placed
    /// from `unused` on, and this gives the position behind them.
    #[inline(never)]
    pub(super) fn place(&mut self, last: Rank, offsets: Range<u32>, mut unused: NodeId) -> NodeId {
        for back in offsets {
            self.prefetch_ahead(last - back, Direction::ParentsFirst);
            unused = self.place_one(self.order.at(last - back), unused);
        }
        unused
    }

    /// Roots and children, heads and others are mixed at random, so all take the same path through
    /// this. What a root reads of its parent, which is itself, is never selected, but for the outlet.
    #[inline(always)]
    fn place_one(&mut self, slot: Slot, unused: NodeId) -> NodeId {
        if !self.has(slot) || !self.has(self.parent(slot)) {
            return unused;
        }
        let (parent, size) = (self.parent(slot), self.size(slot));
        let (edge, above, is_root) = (self.nodes.at(slot), self.nodes.at(parent), parent == slot);

        // The range that the subtree's positions come from: the parent's, or else one of its own.
        let start = select(is_root, unused, self.position(parent));
        let end = select(is_root, unused + size, self.free_end(parent));
        // The range counts the parent too, so this means over half. It does not shrink by the child
        // that continues the path, so no later child can pass.
        let continues_path = !is_root & (2 * size >= end - start);
        let position = select(continues_path, start + 1, end - size);
        self.set_free_end(parent, select(continues_path, end, position));

        let head = select(above.ascent.is_from_head(), start, above.ascent.node());
        let ascent = select(continues_path, Ascent::to_head(head), Ascent::to_parent(start));
        let days = edge.days.get() + select(is_root, 0, above.days.get());
        self.nodes.put(slot, Node { days: SplitU64::new(days), outlet: above.outlet, ascent });
        self.set_position(slot, position);
        self.set_free_end(slot, position + size);
        select(is_root, end, unused)
    }
}
