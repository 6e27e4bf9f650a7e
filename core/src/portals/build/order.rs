//! Puts a period's slots in order, each before its parent, and cuts the cycles to that end.
//!
//! The order is a queue: it starts with the leaves, and a parent joins it behind its last child.

use super::tables::{Forests, Rank};
use crate::ground::{Budget, Id};
use crate::portals::layout::Slot;
use crate::portals::sweep::{Sweep, Swept};

#[derive(Clone, Copy, Default)]
pub(super) struct Queue {
    /// The first slot that its parent still waits for.
    front: Rank,
    pub(super) end: Rank,
}

impl Queue {
    /// Adds the leaves among the sweep's next slots.
    pub(super) fn add_leaves(
        mut self,
        forests: &mut Forests<'_>,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) -> Self {
        while let Some(Swept { slot, .. }) = sweep.next(budget, |city| forests.ends.at(city)) {
            self.push_if(forests.children_left(slot) == 0, slot, forests);
        }
        self
    }

    /// Adds the other slots, until it ends at `full`. The sweep looks for cycles.
    pub(super) fn add_parents(
        mut self,
        forests: &mut Forests<'_>,
        full: Rank,
        sweep: &mut Sweep,
        budget: &mut Budget,
    ) -> Self {
        while self.end != full {
            if self.front != self.end {
                if !budget.allows_one() {
                    break;
                }
                self.pop(forests);
            } else {
                // Each slot that is left waits for a child, so all of them are on cycles.
                let Some(Swept { slot, .. }) = sweep.next(budget, |city| forests.ends.at(city))
                else {
                    break;
                };
                if forests.children_left(slot) != 0 {
                    self.cut_above(slot, forests);
                }
            }
        }
        if self.end == full {
            // No parent waits for those that are left.
            self.front = full;
        }
        self
    }

    /// Tells the parent of the front slot that this child is in order.
    #[inline(always)]
    fn pop(&mut self, forests: &mut Forests<'_>) {
        let parent = forests.parent(forests.order.at(self.front));
        self.front = self.front + 1;
        // A root is its own parent, and has no children left by now.
        let children = forests.children_left(parent);
        forests.set_children_left(parent, children.saturating_sub(1));
        self.push_if(children == 1, parent, forests);
    }

    /// Makes a slot on a cycle a root. Its parent had no other child left, and so is free.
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
