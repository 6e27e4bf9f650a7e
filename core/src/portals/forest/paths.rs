//! Lays a period's forest out in paths.

use core::hint::select_unpredictable;

use bytemuck::Pod;

use super::Forests;
use crate::portals::layout::Node;
use crate::table::Table;

/// How many slots ahead their records are prefetched.
const AHEAD: u32 = 32;

impl Forests<'_> {
    pub(super) fn count_descendants(&mut self) {
        for rank in self.placed..self.sorted {
            let slot = self.order.at(rank);
            let (parent, size) = (self.parents.at(slot), self.marks.at(slot) + 1);
            self.marks.edit(parent, |descendants| *descendants += size * u32::from(parent != slot));
        }
    }

    /// Gives each subtree a range of positions, with its root first.
    ///
    /// The child that needs over half of what its parent has left goes right behind the parent
    /// and continues its path. The others start paths at the far end. So a query crosses at most
    /// log2(slots) paths.
    pub(super) fn place_in_paths(&mut self) {
        for rank in (self.placed..self.sorted).rev() {
            let soon = self.order.at(rank.wrapping_sub(AHEAD));
            self.nodes.prefetch(soon);
            self.marks.prefetch(soon);
            self.parents.prefetch(soon);

            let slot = self.order.at(rank);
            let (node, parent) = (self.nodes.at(slot), self.parents.at(slot));
            let (above, size) = (self.nodes.at(parent), self.marks.at(slot) + 1);
            // A root takes its range from behind the trees so far.
            let is_root = parent == slot;
            let front = select_unpredictable(is_root, self.placed, self.marks.at(parent));
            let back = select_unpredictable(is_root, self.placed + size, self.parents.at(parent));
            self.placed += size * u32::from(is_root);

            let continues = !is_root & (2 * size >= back - front);
            let position = select_unpredictable(continues, front + 1, back - size);
            let head = select_unpredictable(above.link & Node::HEAD == 0, above.link, front);
            let link = select_unpredictable(continues, head, Node::HEAD | front);
            let days = node.days() + select_unpredictable(is_root, 0, above.days());
            self.parents.put(parent, select_unpredictable(continues, back, position));
            self.nodes.put(slot, Node::new(days, above.exit, link));
            self.marks.put(slot, position);
            self.parents.put(slot, position + size);
        }
    }
}

/// Moves each record from its slot to its position. It goes a part at a time through a spare
/// table, so that no load waits for another, as it would round a cycle of the permutation.
pub(super) fn move_into_place<T: Pod, const PARTS: usize>(
    records: &mut [[T; PARTS]],
    positions: &[u32],
    spare: &mut [T],
) {
    for part in 0..PARTS as u32 {
        records.iter().zip(positions).for_each(|(record, &to)| spare.put(to, record.at(part)));
        records.iter_mut().zip(&*spare).for_each(|(record, &moved)| record.put(part, moved));
    }
}
