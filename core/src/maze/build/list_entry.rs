//! Lists of rooms that lie one after another, with a flag on each list's last entry.

use bytemuck::{Pod, Zeroable};

use crate::maze::layout::Room;

/// A room in a list, and whether it is that list's last.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::maze) struct ListEntry(pub(in crate::maze) u32);

impl ListEntry {
    const LAST: u32 = 1 << 31;

    #[inline(always)]
    pub(in crate::maze) fn new(room: Room, is_last: bool) -> Self {
        Self(room.0 | (u32::from(is_last) * Self::LAST))
    }

    #[inline(always)]
    pub(in crate::maze) fn room(self) -> Room {
        Room(self.0 & !Self::LAST)
    }

    #[inline(always)]
    pub(in crate::maze) fn is_last(self) -> bool {
        self.0 & Self::LAST != 0
    }
}
