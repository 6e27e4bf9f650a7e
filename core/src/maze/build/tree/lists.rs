//! Finds a room's list among the exits.

use super::onward::Onward;
use crate::base::{Extent, Id, Table, cpu, select};
use crate::maze::build::listed::Listed;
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

    /// On the way, it starts each exit's `onward` with the room that it leads to.
    #[inline(never)]
    pub(super) fn new(words: &'a mut [u32], draft: &[Listed], onward: &mut [Onward]) -> Self {
        let (mut firsts, mut next_room) = (Table::new(words), Room(2));
        firsts.put(Room(1), Exit(0));
        for ((listed, onward), end) in draft.iter().zip(onward).zip(1..) {
            *onward = Onward::to_room(listed.room());
            // Every exit of a list writes this, and the last is right.
            firsts.put(next_room, Exit(end));
            next_room = next_room + u32::from(listed.is_last());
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

    #[inline]
    pub(super) fn first_taken(self) -> Exit {
        self.after(self.first)
    }
}
