//! Sorts a period's slots so that each comes before its parent, cutting the cycles.

use super::{Forests, cities_of};
use crate::table::Table;

impl Forests<'_> {
    pub(super) fn sort_children_first(&mut self, period: u32, count: u32) {
        for slot in cities_of(self.ends, period).flatten() {
            self.enqueue_if(self.marks.at(slot) == 0, slot);
        }
        self.free_parents(self.placed);
        // Only cycles are left. Cutting one below a slot makes that slot a root.
        let mut slots = cities_of(self.ends, period).flatten();
        while self.sorted < self.placed + count
            && let Some(slot) = slots.find(|&slot| self.marks.at(slot) != 0)
        {
            let parent = self.parents.replace(slot, slot);
            self.marks.put(parent, 0);
            self.enqueue_if(true, parent);
            self.free_parents(self.sorted - 1);
        }
    }

    /// Goes through the order as a queue, adding each parent behind its last child.
    fn free_parents(&mut self, mut rank: u32) {
        while rank < self.sorted {
            let parent = self.parents.at(self.order.at(rank));
            let children = self.marks.at(parent);
            self.marks.put(parent, children.saturating_sub(1));
            self.enqueue_if(children == 1, parent);
            rank += 1;
        }
    }

    #[inline]
    fn enqueue_if(&mut self, is_free: bool, slot: u32) {
        if let Some(next) = self.order.get_mut(self.sorted as usize) {
            *next = slot;
        }
        self.sorted += u32::from(is_free);
    }
}
