//! Kahn's topological sort of a period's slots, in O(slots): each slot comes before its parent.
//!
//! The sorted order doubles as the queue. It starts with the leaves, and a parent joins it after
//! its last child. Slots that never join are on cycles, and each cycle is cut at one slot.

use core::ops::Range;

use super::tables::{Forests, Rank};
use crate::base::{Budget, FAST, Id};
use crate::portals::layout::Slot;
use crate::portals::sweep::Sweep;

/// The part of the order whose slots have not been taken off their parents' counts yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Queue {
    front: Rank,
    pub(super) end: Rank,
}

impl Queue {
    /// Adds the leaves among the unsorted slots at these offsets from `first`. The queue overwrites
    /// that list, and never gets ahead of what has been read.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn add_leaves(
        &mut self,
        forests: &mut Forests<'_>,
        first: Rank,
        offsets: Range<u32>,
    ) {
        for offset in offsets {
            let slot = forests.order.at(first + offset);
            self.push_if(forests.children_left(slot) == 0, slot, forests);
        }
    }

    /// Adds the other slots, until the queue ends at `full`. The sweep serves to find the cycles.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn add_parents(
        &mut self,
        forests: &mut Forests<'_>,
        full: Rank,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) {
        // A local copy stays in registers.
        let mut queue = *self;
        while queue.end != full && !budget.is_spent() {
            if queue.front != queue.end {
                queue.pop(forests);
            } else if forests.seek_slot(sweep, budget) {
                // The queue is empty. Each slot that is not in order then waits for a child, so all
                // of those are on cycles.
                let slot = sweep.take_slot().slot;
                if forests.children_left(slot) != 0 {
                    queue.cut_above(slot, forests);
                }
            }
            budget.spend(1);
        }
        // Once all slots are in order, those still in the queue need not be popped.
        *self = if queue.end == full { Self { front: full, end: full } } else { queue };
    }

    /// Takes the front slot off its parent's count, and adds the parent if it was the last child.
    #[inline(always)]
    fn pop(&mut self, forests: &mut Forests<'_>) {
        forests.prefetch_scratch_after(self.front);
        let parent = forests.parent(forests.order.at(self.front));
        self.front = self.front + 1;
        // A root is its own parent, and has no children left by now.
        let children = forests.children_left(parent);
        forests.set_children_left(parent, children.saturating_sub(1));
        self.push_if(children == 1, parent, forests);
    }

    /// Cuts a cycle by making `slot` a root. The slot keeps its edge as the way to the outlet, so
    /// the tree's outlet lies in the tree itself. The former parent has no other child left.
    fn cut_above(&mut self, slot: Slot, forests: &mut Forests<'_>) {
        let parent = forests.parent(slot);
        forests.set_parent(slot, slot);
        forests.set_children_left(parent, 0);
        self.push_if(true, parent, forests);
    }

    /// Adds `slot` if it `is_ready`.
    #[inline(always)]
    fn push_if(&mut self, is_ready: bool, slot: Slot, forests: &mut Forests<'_>) {
        // A workstation would mispredict a branch, so it writes every slot and counts only some.
        if (FAST || is_ready)
            && let Some(next) = forests.order.records_mut().get_mut(self.end.offset() as usize)
        {
            *next = slot;
        }
        self.end = self.end + u32::from(is_ready);
    }
}
