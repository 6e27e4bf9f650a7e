//! The one word of working memory that the tree build has for each exit.

use bytemuck::{Pod, Zeroable};

use crate::maze::layout::{Exit, Room};

/// What is known of the tour's way on from an exit. The stages give it three meanings in turn:
///
/// 1. the room that the exit leads to;
/// 2. once the exit is paired, the tour's next exit, with the flag `IS_EXIT`;
/// 3. once the tour has been followed through the exit, its ticket (see `rank`).
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct TourLink(u32);

impl TourLink {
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

    /// The tour's next exit, if the link has its second meaning.
    #[inline(always)]
    pub(super) fn next_exit(self) -> Option<Exit> {
        self.0.checked_sub(Self::IS_EXIT).map(Exit)
    }

    /// The ticket, for a link that has its third meaning.
    #[inline(always)]
    pub(super) fn ticket(self) -> u32 {
        self.0
    }
}
