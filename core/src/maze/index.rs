//! The index of a maze, and the reading of its records.

use core::fmt;
use core::marker::PhantomData;

use super::build;
use super::layout::{Bucket, DIRECTORY, Layout, Position, Room, SKIPS, Skip, SkipId, TOUR};
use crate::base::arena::saturate;
use crate::base::storage::{Plain, Storage};

/// The index of a maze: a rotor-router walk, where each move turns the current room's pointer, its
/// *rotor*, to the next exit and then takes that exit.
///
/// It takes 4 bytes an exit and at most 9 a room. A tree has two exits a room, so there that is 17
/// bytes a room. Make one with a [`MazeBuilder`](crate::MazeBuilder), or open an
/// [`Image`](crate::Image).
#[derive(Clone, Copy)]
pub struct Maze<'a, S = Plain<'a>> {
    pub(crate) layout: Layout,
    pub(crate) storage: S,
    borrowed: PhantomData<&'a [u32]>,
}

impl<'a> Maze<'a> {
    /// The words of an arena that is enough for any maze of this size. That is 12 bytes a room and
    /// 8 an exit, or 28 a room on a tree.
    pub const fn arena_len(rooms: u32, exits: u32) -> usize {
        saturate(build::arena_len(rooms, exits))
    }

    /// Borrows the index at the front of `words`.
    #[inline]
    pub(crate) fn view(layout: Layout, words: &'a [u32]) -> Self {
        Self::new(layout, Plain::new(words, layout.tables()))
    }
}

impl<S: Storage> Maze<'_, S> {
    #[inline(always)]
    pub(crate) fn new(layout: Layout, storage: S) -> Self {
        Self { layout, storage, borrowed: PhantomData }
    }

    /// The number of rooms.
    #[inline(always)]
    pub fn rooms(&self) -> u32 {
        self.layout.rooms
    }

    /// The number of exits. The settled walk takes each once and then repeats, so this is also
    /// the length of its cycle.
    #[inline(always)]
    pub fn exits(&self) -> u32 {
        self.layout.exits
    }

    /// The room that the walk starts in.
    pub fn start(&self) -> u32 {
        self.room_at(Position(0)).0
    }

    /// The fewest moves after which the walker and all pointers are in a state that comes again.
    /// Papers on rotor walks call it the lock-in time.
    #[inline(always)]
    pub fn settles_after(&self) -> u64 {
        self.layout.settles_after
    }

    #[inline(always)]
    pub(super) fn room_at(&self, position: Position) -> Room {
        let [room] = self.storage.record(TOUR, position.0);
        Room(room)
    }

    #[inline(always)]
    pub(super) fn skip(&self, id: SkipId) -> Skip {
        let [time, resume] = self.storage.record(SKIPS, id.0);
        Skip { time, resume: Position(resume) }
    }

    #[inline(always)]
    pub(super) fn last_skip(&self) -> SkipId {
        SkipId(self.layout.skips.saturating_sub(1))
    }

    /// The range of skips to search for a time in this bucket, as its first and its last.
    #[inline(always)]
    pub(super) fn skips_in(&self, bucket: Bucket) -> [SkipId; 2] {
        let [first, last] = self.storage.neighbours(DIRECTORY, bucket.0);
        [SkipId(first), SkipId(last)]
    }

    /// A mask of the bits of a time that a skip stores.
    #[inline(always)]
    pub(super) fn time_mask(&self) -> u32 {
        self.storage.first_field_mask(SKIPS)
    }

    /// The moves from a skip to a later time. A skip stores only the low bits of its time, so
    /// `time` must be no further off than the next skip.
    #[inline(always)]
    pub(super) fn moves_since(&self, skip: Skip, time: u32) -> u32 {
        time.wrapping_sub(skip.time) & self.time_mask()
    }

    /// Reduces a position within two tours to one within the first, with no division.
    #[inline(always)]
    pub(super) fn wrap(&self, position: Position) -> Position {
        // Arithmetic on ids wraps, so within the first tour the difference is the larger one.
        position.min(position - self.exits())
    }

    /// The bits that a compact image needs for the time of a skip.
    pub(crate) fn time_bits(&self) -> u8 {
        let gap = |id| self.moves_since(self.skip(SkipId(id - 1)), self.skip(SkipId(id)).time);
        self.layout.time_bits((1..self.layout.skips).map(gap).max().unwrap_or(0))
    }
}

impl<S> fmt::Debug for Maze<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Maze")
            .field("rooms", &self.layout.rooms)
            .field("exits", &self.layout.exits)
            .finish_non_exhaustive()
    }
}
