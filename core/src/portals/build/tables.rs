//! The tables of a portal map's build.
//!
//! To save memory, `counts` and `relatives` change their meaning as a slot's period is worked on:
//!
//! | While the slot is | Its count is | Its relative is |
//! |---|---|---|
//! | being put in order | its children that are not in order yet | its parent |
//! | being sized | its descendants | its parent |
//! | placed | its position | the end of the positions that are left for its descendants |
//!
//! Each meaning has its own pair of methods. The counts end up as the index's `node_of`.

use crate::base::{Budget, FAST, Table, id};
use crate::portals::layout::{City, Node, NodeId, Slot};
use crate::portals::sweep::Sweep;

id! {
    /// A place in the topological order, which has each slot before its parent.
    Rank, from 0
}

/// The forests of all periods, while they are being built.
pub(super) struct Forests<'a> {
    /// Where each city's slots end.
    pub(super) ends: Table<'a, City, Slot>,
    pub(super) targets: Table<'a, Slot, City>,
    /// Until a slot is placed, its days and its outlet are those of its own edge.
    pub(super) nodes: Table<'a, Slot, Node>,
    pub(super) order: Table<'a, Rank, Slot>,
    counts: Table<'a, Slot, u32>,
    pub(super) relatives: Table<'a, Slot, u32>,
}

impl<'a> Forests<'a> {
    /// Names the tables that `Layout::arena` lists.
    #[inline]
    pub(super) fn new([nodes, ends, targets, counts, spare]: [&'a mut [u32]; 5]) -> Self {
        let (relatives, order) = spare.split_at_mut_checked(counts.len()).unwrap_or_default();
        Self {
            ends: Table::new(ends),
            targets: Table::new(targets),
            nodes: Table::new(nodes),
            order: Table::new(order),
            counts: Table::new(counts),
            relatives: Table::new(relatives),
        }
    }

    /// Whether the tables have this slot, as they always do. Asking once lets the compiler drop
    /// the bounds checks of the reads and writes that follow.
    #[inline(always)]
    pub(super) fn has(&self, slot: Slot) -> bool {
        let len = self.nodes.records().len().min(self.counts.records().len());
        debug_assert!((slot.0 as usize) < len, "a build went outside its tables");
        (slot.0 as usize) < len.min(self.relatives.records().len())
    }

    /// Calls [`Sweep::seek_slot`] on the cities of these tables.
    #[inline(always)]
    pub(super) fn seek_slot(&self, sweep: &mut Sweep, budget: &mut Budget) -> bool {
        sweep.seek_slot(budget, |city| self.ends.at(city))
    }

    /// The slot's parent. A root is its own parent.
    #[inline(always)]
    pub(super) fn parent(&self, slot: Slot) -> Slot {
        Slot(self.relatives.at(slot))
    }

    #[inline(always)]
    pub(super) fn set_parent(&mut self, slot: Slot, parent: Slot) {
        self.relatives.put(slot, parent.0);
    }

    #[inline(always)]
    pub(super) fn children_left(&self, slot: Slot) -> u32 {
        self.counts.at(slot)
    }

    #[inline(always)]
    pub(super) fn set_children_left(&mut self, slot: Slot, children: u32) {
        self.counts.put(slot, children);
    }

    /// Counts `slot` among its parent's children, unless it is a root.
    #[inline(always)]
    pub(super) fn count_child(&mut self, slot: Slot, parent: Slot) {
        self.counts.edit(parent, |children| *children += u32::from(parent != slot));
    }

    /// The size of the slot's subtree. The count of descendants needs no clearing, since the count
    /// of children left has gone down to 0.
    #[inline(always)]
    pub(super) fn size(&self, slot: Slot) -> u32 {
        1 + self.counts.at(slot)
    }

    #[inline(always)]
    pub(super) fn add_descendants(&mut self, slot: Slot, more: u32) {
        self.counts.edit(slot, |descendants| *descendants += more);
    }

    #[inline(always)]
    pub(super) fn position(&self, slot: Slot) -> NodeId {
        NodeId(self.counts.at(slot))
    }

    #[inline(always)]
    pub(super) fn set_position(&mut self, slot: Slot, position: NodeId) {
        self.counts.put(slot, position.0);
    }

    #[inline(always)]
    pub(super) fn free_end(&self, slot: Slot) -> NodeId {
        NodeId(self.relatives.at(slot))
    }

    #[inline(always)]
    pub(super) fn set_free_end(&mut self, slot: Slot, end: NodeId) {
        self.relatives.put(slot, end.0);
    }

    /// Starts loading the counts and relatives that a pass through the order will need, if it
    /// is at `rank` and goes on in `direction`: of a slot far ahead, and of a nearer one's parent.
    #[inline(always)]
    pub(super) fn prefetch_ahead(&self, rank: Rank, direction: Direction) {
        const DISTANCE: u32 = 16;
        if !FAST {
            return;
        }
        let (near, far) = match direction {
            Direction::ChildrenFirst => (rank + DISTANCE, rank + 2 * DISTANCE),
            Direction::ParentsFirst => (rank - DISTANCE, rank - 2 * DISTANCE),
        };
        // Near the order's ends these are no slots of the period, which does no harm.
        let slot = self.order.at_or_zero(far);
        let parent = Slot(self.relatives.at_or_zero(self.order.at_or_zero(near)));
        self.relatives.prefetch(slot);
        self.counts.prefetch(slot);
        self.counts.prefetch(parent);
        if direction == Direction::ParentsFirst {
            self.nodes.prefetch(slot);
            self.nodes.prefetch(parent);
            self.relatives.prefetch(parent);
        }
    }
}

/// The way in which a pass goes through the order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    ChildrenFirst,
    ParentsFirst,
}
