//! The tables of a portal map's build.
//!
//! To save memory, a slot's [`Scratch`] changes its meaning as the slot's period is worked on:
//!
//! | While the slot is | Its count is | Its relative is |
//! |---|---|---|
//! | being put in order | its children that are not in order yet | its parent |
//! | being sized | its descendants | its parent |
//! | placed | its position | the end of the positions that are left for its descendants |
//!
//! Each meaning has its own pair of methods. The positions end up as the index's `node_of`.

use bytemuck::{Pod, Zeroable};

use crate::base::{Budget, FAST, Table, id};
use crate::portals::layout::{City, Node, NodeId, SLOTS_IN_CACHE, Slot};
use crate::portals::sweep::Sweep;

/// How many slots ahead in the order a pass prefetches.
pub(super) const AHEAD: u32 = 32;

id! {
    /// A slot's number in the topological order, which has each slot before its parent.
    Rank, from 0
}

/// The two words of working memory that each slot has. They lie side by side, so that one cache
/// miss fetches both.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Scratch {
    pub(super) count: u32,
    pub(super) relative: u32,
}

/// The forests of all periods, while they are being built.
pub(super) struct Forests<'a> {
    /// Where each city's slots end.
    pub(super) ends: Table<'a, City, Slot>,
    pub(super) targets: Table<'a, Slot, City>,
    /// Until a slot is placed, its days and its outlet are those of its own edge.
    pub(super) nodes: Table<'a, Slot, Node>,
    /// The slots in topological order, period after period. The index will have `node_of` here.
    pub(super) order: Table<'a, Rank, Slot>,
    pub(super) scratch: Table<'a, Slot, Scratch>,
}

impl<'a> Forests<'a> {
    /// Names the tables that `Layout::arena` lists.
    #[inline]
    pub(super) fn new([nodes, ends, targets, node_of, spare]: [&'a mut [u32]; 5]) -> Self {
        Self {
            ends: Table::new(ends),
            targets: Table::new(targets),
            nodes: Table::new(nodes),
            order: Table::new(node_of),
            scratch: Table::new(spare),
        }
    }

    /// Whether the tables have this slot, as they always do. Asking once lets the compiler drop
    /// the bounds checks of the reads and writes that follow.
    #[inline(always)]
    pub(super) fn has(&self, slot: Slot) -> bool {
        let len = self.nodes.records().len().min(self.scratch.records().len());
        debug_assert!((slot.0 as usize) < len, "a build went outside its tables");
        (slot.0 as usize) < len
    }

    /// Calls [`Sweep::seek_slot`] on the cities of these tables.
    #[inline(always)]
    pub(super) fn seek_slot(&self, sweep: &mut Sweep, budget: &mut Budget) -> bool {
        sweep.seek_slot(budget, |city| self.ends.at(city))
    }

    /// The slot's parent. A root is its own parent.
    #[inline(always)]
    pub(super) fn parent(&self, slot: Slot) -> Slot {
        Slot(self.scratch.at(slot).relative)
    }

    #[inline(always)]
    pub(super) fn set_parent(&mut self, slot: Slot, parent: Slot) {
        self.scratch.edit(slot, |scratch| scratch.relative = parent.0);
    }

    #[inline(always)]
    pub(super) fn children_left(&self, slot: Slot) -> u32 {
        self.scratch.at(slot).count
    }

    #[inline(always)]
    pub(super) fn set_children_left(&mut self, slot: Slot, children: u32) {
        self.scratch.edit(slot, |scratch| scratch.count = children);
    }

    /// Counts `slot` among its parent's children, unless it is a root.
    #[inline(always)]
    pub(super) fn count_child(&mut self, slot: Slot, parent: Slot) {
        self.scratch.edit(parent, |scratch| scratch.count += u32::from(parent != slot));
    }

    /// The size of the slot's subtree. The count of descendants needs no clearing, since the count
    /// of children left has gone down to 0.
    #[inline(always)]
    pub(super) fn size(&self, slot: Slot) -> u32 {
        1 + self.scratch.at(slot).count
    }

    #[inline(always)]
    pub(super) fn add_descendants(&mut self, slot: Slot, more: u32) {
        self.scratch.edit(slot, |scratch| scratch.count += more);
    }

    #[inline(always)]
    pub(super) fn position(&self, slot: Slot) -> NodeId {
        NodeId(self.scratch.at(slot).count)
    }

    #[inline(always)]
    pub(super) fn set_position(&mut self, slot: Slot, position: NodeId) {
        self.scratch.edit(slot, |scratch| scratch.count = position.0);
    }

    #[inline(always)]
    pub(super) fn free_end(&self, slot: Slot) -> NodeId {
        NodeId(self.scratch.at(slot).relative)
    }

    #[inline(always)]
    pub(super) fn set_free_end(&mut self, slot: Slot, end: NodeId) {
        self.scratch.edit(slot, |scratch| scratch.relative = end.0);
    }

    /// Starts loading all the records of a slot.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        self.nodes.prefetch(slot);
        self.scratch.prefetch(slot);
    }

    /// Starts loading what a pass through the order will read after `rank`: the scratch of a slot
    /// far ahead, and that of a nearer slot's parent. Past the period's end it does no harm.
    #[inline(always)]
    pub(super) fn prefetch_scratch_after(&self, rank: Rank) {
        if self.outgrows_cache() {
            self.scratch.prefetch(self.order.at_or_zero(rank + AHEAD));
            let near = self.order.at_or_zero(rank + AHEAD / 2);
            self.scratch.prefetch(Slot(self.scratch.at_or_zero(near).relative));
        }
    }

    /// Whether the tables are so large that extra prefetching pays.
    #[inline(always)]
    pub(super) fn outgrows_cache(&self) -> bool {
        FAST && self.order.len() > SLOTS_IN_CACHE
    }
}
