//! Puts a period's slots in order, each before its parent, and cuts the cycles to that end.
//!
//! The order is a queue: it starts with the leaves, and a parent joins it behind its last child.

use core::ops::Range;

use super::tables::{Direction, Forests, Rank};
use crate::base::{Budget, Id};
use crate::portals::layout::Slot;
use crate::portals::sweep::Sweep;

#[derive(Clone, Copy, Default)]
pub(super) struct Queue {
    /// The first slot that its parent still waits for.
    front: Rank,
    pub(super) end: Rank,
}

impl Queue {
    /// Adds the leaves among the slots that are listed at these offsets from `first`. The queue
    /// takes the list's place, and never gets ahead of what has been read.
    #[inline(never)]
    pub(super) fn add_leaves(
        &mut self,
        forests: &mut Forests<'_>,
        first: Rank,
        offsets: Range<u32>,
    ) {
        for onward in offsets {
            let slot = forests.order.at(first + onward);
            self.push_if(forests.children_left(slot) == 0, slot, forests);
        }
    }

    /// Adds the other slots, until it ends at `full`. The sweep looks for cycles.
    #[inline(never)]
    pub(super) fn add_parents(
        &mut self,
        forests: &mut Forests<'_>,
        full: Rank,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) {
        loop {
            while self.front != self.end && self.end != full {
                if !budget.try_spend_one() {
                    return;
                }
                self.pop(forests);
            }
            if self.end == full {
                // No parent waits for those that are left.
                self.front = full;
                return;
            } else if !(forests.seek_slot(sweep, budget) && budget.try_spend_one()) {
                return;
            }
            // The queue is empty. Each slot that is not in order then waits for a child, so all of
            // those are on cycles.
            let slot = sweep.take_slot().slot;
            if forests.children_left(slot) != 0 {
                self.cut_above(slot, forests);
            }
        }
    }

    /// Tells the parent of the front slot that this child is in order.
    #[inline(always)]
    fn pop(&mut self, forests: &mut Forests<'_>) {
        forests.prefetch_ahead(self.front, Direction::ChildrenFirst);
        let parent = forests.parent(forests.order.at(self.front));
        self.front = self.front + 1;
        // A root is its own parent, and has no children left by now.
        let children = forests.children_left(parent);
        forests.set_children_left(parent, children.saturating_sub(1));
        self.push_if(children == 1, parent, forests);
    }

    /// Makes a slot on a cycle a root. Its edge stays, as the tree's way to its outlet, which so
    /// lies in the tree itself. Its parent had no other child left, and so is free.
    fn cut_above(&mut self, slot: Slot, forests: &mut Forests<'_>) {
        let parent = forests.parent(slot);
        forests.set_parent(slot, slot);
        forests.set_children_left(parent, 0);
        self.push_if(true, parent, forests);
    }

    /// The slot is written either way, and then counted or not: that needs no branch.
    #[inline(always)]
    fn push_if(&mut self, is_free: bool, slot: Slot, forests: &mut Forests<'_>) {
        if let Some(next) = forests.order.records_mut().get_mut(self.end.offset() as usize) {
            *next = slot;
        }
        self.end = self.end + u32::from(is_free);
    }
}
