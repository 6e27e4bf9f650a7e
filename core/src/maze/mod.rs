//! The maze: one tour, and a list of skips. `ALGORITHMS.md` says why it works.

mod builder;
mod draft;
mod first_takes;
mod general;
mod query;
mod skips;
mod snapshot;
mod trail;
mod tree;

use core::fmt;

pub use builder::MazeBuilder;
pub(crate) use draft::Draft;
use skips::{Skip, Timeline};
pub use snapshot::RoomState;
pub use trail::MazeTrail;

use crate::index::Sizes;
use crate::table::Stored;
use crate::{Kind, arena};

/// The index of a maze, where each step turns the current room's pointer to its next exit and
/// then takes that exit.
///
/// It takes 4 bytes an exit and at most 9 a room, so at most 17 a room on a tree. Make one with
/// a [`MazeBuilder`].
#[derive(Clone, Copy)]
pub struct Maze<'a> {
    words: &'a [u32],
    rooms: u32,
    timeline: Timeline,
    /// ⌊(2^64 − 1) / exits⌋, which turns a query's division into a multiplication.
    reciprocal: u64,
    /// The room that the settled walk is in at each position, from the start room on.
    tour: Stored<'a, u32>,
    /// In order of time, after one that stands for the start of the walk.
    skips: Stored<'a, Skip>,
    /// For each bucket of time, the last skip at or before its beginning.
    directory: Stored<'a, u32>,
}

impl<'a> Maze<'a> {
    /// The length of an arena that is enough for any maze of this size: 12 bytes a room and 8 an
    /// exit, so 28 a room on a tree.
    pub const fn arena_len(rooms: u32, exits: u32) -> usize {
        arena::saturate(general::arena_len(rooms, exits))
    }

    /// The length of an arena in which [`MazeBuilder::finish_tree`] takes its fast path, for any
    /// tree of this many rooms: about 21 bytes a room.
    pub const fn tree_arena_len(rooms: u32) -> usize {
        arena::saturate(tree::arena_len(rooms))
    }

    pub(crate) fn index_len(sizes: &Sizes) -> u64 {
        u64::from(sizes.links) + Timeline::from_details(sizes.details).len()
    }

    fn sizes(rooms: u32, exits: u32, timeline: Timeline) -> Sizes {
        Sizes { kind: Kind::Maze as u32, places: rooms, links: exits, details: timeline.details() }
    }

    pub(crate) fn view(sizes: Sizes, words: &'a [u32]) -> Option<Self> {
        let timeline = Timeline::from_details(sizes.details);
        let reciprocal = u64::MAX.checked_div(sizes.links.into())?;
        let mut rest = words;
        let tour = Stored::take(&mut rest, sizes.links)?;
        let skips = Stored::take(&mut rest, timeline.skips)?;
        let directory = Stored::take(&mut rest, timeline.directory_len())?;
        let words = words.get(..words.len() - rest.len())?;
        Some(Self { words, rooms: sizes.places, timeline, reciprocal, tour, skips, directory })
    }

    pub(crate) fn parts(&self) -> (Sizes, &'a [u32]) {
        (Self::sizes(self.rooms, self.exits(), self.timeline), self.words)
    }

    /// The number of rooms.
    pub fn rooms(&self) -> u32 {
        self.rooms
    }

    /// The number of exits. The settled walk takes each once and then repeats, so this is also
    /// the length of its cycle.
    pub fn exits(&self) -> u32 {
        self.tour.len()
    }

    /// The room that the walk starts in.
    pub fn start(&self) -> u32 {
        self.tour.at(0)
    }

    /// The fewest steps after which the walker and all pointers are in a state that comes again.
    pub fn settles_after(&self) -> u64 {
        self.timeline.settles_after
    }
}

impl fmt::Debug for Maze<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Maze")
            .field("rooms", &self.rooms)
            .field("exits", &self.exits())
            .finish_non_exhaustive()
    }
}
