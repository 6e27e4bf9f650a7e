//! The word that each exit has to work in, until it holds the exit's position.

use bytemuck::{Pod, Zeroable};

use crate::maze::layout::{Exit, Room};

/// What is known of the way on from an exit. It holds in turn the room that the exit leads to, the
/// tour's next exit, and a ticket. A flag sets the second apart from the other two.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Onward(u32);

impl Onward {
    const IS_EXIT: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn to_room(room: Room) -> Self {
        Self(room.0)
    }

    #[inline(always)]
    pub(super) fn to_exit(exit: Exit) -> Self {
        Self(Self::IS_EXIT | exit.0)
    }

    #[inline(always)]
    pub(super) fn with_ticket(ticket: u32) -> Self {
        Self(ticket)
    }

    /// The tour's next exit, if that is what it holds.
    #[inline(always)]
    pub(super) fn next_exit(self) -> Option<Exit> {
        self.0.checked_sub(Self::IS_EXIT).map(Exit)
    }

    /// Right only once the tour has been followed through the exit.
    #[inline(always)]
    pub(super) fn ticket(self) -> u32 {
        self.0
    }
}
