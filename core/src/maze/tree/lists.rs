//! Finds a room's list among the exits.

use core::hint::select_unpredictable;

use crate::arena::carve;
use crate::maze::draft::{LAST, NUMBER};
use crate::table::Table;

/// Each room's first exit, and then the number of exits.
pub(super) struct Lists<'a>(&'a mut [u32]);

/// The exits of one room.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    pub(super) first: u32,
    pub(super) end: u32,
}

impl<'a> Lists<'a> {
    pub(super) const fn arena_len(rooms: u64) -> u64 {
        rooms + 1
    }

    /// On the way, it copies the rooms that the exits lead to into `targets`.
    pub(super) fn new(
        rest: &mut &'a mut [u32],
        exits: &[u32],
        targets: &mut [u32],
        rooms: u32,
    ) -> Self {
        let firsts: &mut [u32] = carve(rest, rooms + 1);
        firsts.put(0, 0);
        let mut next_room = 1;
        for ((exit, target), end) in exits.iter().zip(targets).zip(1..) {
            *target = exit & NUMBER;
            firsts.put(next_room, end);
            next_room += exit / LAST;
        }
        Self(firsts)
    }

    #[inline]
    pub(super) fn of(&self, room: u32) -> List {
        match self.0.get(room as usize..room as usize + 2) {
            Some(&[first, end]) => List { first, end },
            _ => List::default(),
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, room: u32) {
        self.0.prefetch(room);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = List> {
        self.0.iter().zip(self.0.iter().skip(1)).map(|(&first, &end)| List { first, end })
    }

    pub(super) fn into_words(self) -> &'a mut [u32] {
        self.0
    }
}

impl List {
    #[inline]
    pub(super) fn len(self) -> u32 {
        self.end - self.first
    }

    /// The exit that the pointer turns to from this one.
    #[inline]
    pub(super) fn after(self, exit: u32) -> u32 {
        select_unpredictable(exit + 1 == self.end, self.first, exit + 1)
    }

    #[inline]
    pub(super) fn first_taken(self) -> u32 {
        self.after(self.first)
    }
}
