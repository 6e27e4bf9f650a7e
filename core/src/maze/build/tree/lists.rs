//! The offset of each room's list among the exits, as in a compressed sparse row (CSR) matrix.

use super::tour_link::TourLink;
use crate::base::{Extent, Id, Table, cpu, select};
use crate::maze::build::list_entry::ListEntry;
use crate::maze::layout::{Exit, Room};

/// Each room's first exit, and then the end of the last list.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a>(&'a [Exit]);

/// The exits of one room.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    pub(super) first: Exit,
    pub(super) end: Exit,
}

impl<'a> Lists<'a> {
    pub(super) const fn extent(rooms: u32) -> Extent {
        Extent::of::<Exit>(rooms.saturating_add(1))
    }

    /// Writes the offsets into `words`. On the way, it sets each exit's link to the room that the
    /// exit leads to.
    pub(super) fn new(words: &'a mut [u32], draft: &[ListEntry], links: &mut [TourLink]) -> Self {
        let mut firsts = Table::new(words);
        let mut next_room = Room(2);
        firsts.put(Room(1), Exit(0));
        for ((entry, link), end) in draft.iter().zip(links).zip(1..) {
            *link = TourLink::to_room(entry.room());
            // To avoid a branch, every exit of a list writes this. The last one's value stays.
            firsts.put(next_room, Exit(end));
            next_room = next_room + u32::from(entry.is_last());
        }
        Self(bytemuck::must_cast_slice(words))
    }

    pub(super) fn rooms(self) -> u32 {
        self.0.len() as u32 - 1
    }

    #[inline(always)]
    pub(super) fn of(self, room: Room) -> List {
        let offset = room.offset() as usize;
        debug_assert!(offset + 1 < self.0.len(), "a build read outside its table");
        match self.0.get(offset..offset + 2) {
            Some(&[first, end]) => List { first, end },
            _ => List::default(),
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(self, room: Room) {
        self.0.get(room.offset() as usize).map(cpu::prefetch);
    }
}

impl List {
    #[inline]
    pub(super) fn len(self) -> u32 {
        self.end - self.first
    }

    #[inline]
    pub(super) fn exits(self) -> impl Iterator<Item = Exit> {
        (self.first.0..self.end.0).map(Exit)
    }

    /// The exit that the pointer turns to from this one.
    #[inline]
    pub(super) fn after(self, exit: Exit) -> Exit {
        select(exit + 1 == self.end, self.first, exit + 1)
    }

    /// The exit that the walk takes first. The pointer turns before the walker leaves.
    #[inline]
    pub(super) fn first_taken(self) -> Exit {
        self.after(self.first)
    }
}
