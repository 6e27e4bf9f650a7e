//! The tables of the general build, which takes any maze.
//!
//! Its *search* splits the exits into closed loops, and its *splicing* joins those into the tour.
//! Each loop but the first has a *hook*: the move of an earlier loop that it is spliced in before.
//! The splicing reuses the search's memory under other names.

use bytemuck::{Pod, Zeroable};

use super::list_entry::ListEntry;
use crate::base::{Extent, Table, carve, id};
use crate::maze::layout::{Exit, Loop, Position, Room, SkipId};

id! {
    /// The number of a move of the search, which takes each exit once, loop after loop.
    Departure, from 0
}
id! {
    /// A room's number in the order in which the search first leaves the rooms.
    Discovery, from 0
}

/// The sizes and the start room of a complete draft.
#[derive(Clone, Copy)]
pub(crate) struct MazeShape {
    pub(in crate::maze) rooms: u32,
    pub(in crate::maze) exits: u32,
    pub(in crate::maze) start: Room,
}

/// A room's next unused exit.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cursor {
    /// A copy of where the exit leads, so that a move of the search waits for one load and not for
    /// two. It is room 0 once all the room's exits are used.
    pub(super) leads_to: ListEntry,
    /// The exit, with the flag `NOT_LEFT_YET` until the search first leaves the room.
    exit: u32,
}

impl Cursor {
    const NOT_LEFT_YET: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn on_first(exit: Exit, leads_to: ListEntry) -> Self {
        Self { leads_to, exit: exit.0 | Self::NOT_LEFT_YET }
    }

    #[inline(always)]
    pub(super) fn on_later(exit: Exit, leads_to: ListEntry) -> Self {
        Self { leads_to, exit: exit.0 }
    }

    #[inline(always)]
    pub(super) fn exit(self) -> Exit {
        Exit(self.exit & !Self::NOT_LEFT_YET)
    }

    #[inline(always)]
    pub(super) fn is_not_left_yet(self) -> bool {
        self.exit & Self::NOT_LEFT_YET != 0
    }

    #[inline(always)]
    pub(super) fn has_exit(self) -> bool {
        self.leads_to != ListEntry::default()
    }
}

/// The sizes of the tables. The first two end up as the front of the index. A maze has at most as
/// many loops as rooms, since no two loops begin in the same room.
const fn extents(rooms: u32, exits: u32) -> [Extent; 4] {
    let exits_then_tour = Extent::of::<ListEntry>(exits);
    let cursors_then_loops = Extent::of::<Cursor>(rooms);
    let departures = Extent::of::<ListEntry>(exits);
    let discoveries_then_hooks = Extent::of::<Departure>(rooms);
    [exits_then_tour, cursors_then_loops, departures, discoveries_then_hooks]
}

pub(in crate::maze) const fn arena_len(rooms: u32, exits: u32) -> u64 {
    Extent::total(&extents(rooms, exits))
}

/// The arena while the loops are being found.
pub(super) struct SearchTables<'a> {
    /// The rooms' lists, where the draft has left them.
    pub(super) exits: Table<'a, Exit, ListEntry>,
    pub(super) cursors: Table<'a, Room, Cursor>,
    /// The room that each departure leaves. The last departure of each loop has the flag `is_last`.
    pub(super) departures: Table<'a, Departure, ListEntry>,
    /// The first departure from each room. Hooks overwrite the entries that are no longer needed.
    pub(super) discoveries: Table<'a, Discovery, Departure>,
}

/// The arena once the loops are found, and the exits and cursors are of no more use.
pub(super) struct SpliceTables<'a> {
    pub(super) tour: Table<'a, Position, Room>,
    /// Loop n will become skip n. Until the tour is written, it has the right length but not the
    /// right place.
    pub(super) loops: Table<'a, SkipId, Loop>,
    pub(super) departures: Table<'a, Departure, ListEntry>,
    /// For each loop but the first, the departure of an earlier loop that it comes before.
    hooks: Table<'a, SkipId, Departure>,
}

impl SpliceTables<'_> {
    /// A loop's hook. For the first loop, and past the last, it is a departure that does not exist.
    #[inline(always)]
    pub(super) fn hook(&self, id: SkipId) -> Departure {
        if (1..self.loops.len()).contains(&id.0) { self.hooks.at(id) } else { Departure(u32::MAX) }
    }
}

impl<'a> SearchTables<'a> {
    #[inline]
    pub(super) fn new(words: &'a mut [u32], maze: MazeShape) -> Self {
        let [exits, cursors, departures, discoveries] =
            carve(words, extents(maze.rooms, maze.exits));
        Self {
            exits: Table::new(exits),
            cursors: Table::new(cursors),
            departures: Table::new(departures),
            discoveries: Table::new(discoveries),
        }
    }

    /// Stores the hook of loop n over discovery n, which is no longer needed: each loop begins in a
    /// room of its own, so the scan for rooms with unused exits has passed that discovery.
    #[inline(always)]
    pub(super) fn set_hook(&mut self, id: SkipId, hook: Departure) {
        self.discoveries.put(Discovery(id.0), hook);
    }

    /// The same memory under its second meaning, once this many loops are found.
    #[inline]
    pub(super) fn for_splicing(self, loops: u32) -> SpliceTables<'a> {
        let Self { exits, cursors, departures, discoveries } = self;
        let found = cursors.into_words().get_mut(..Extent::of::<Loop>(loops).words() as usize);
        SpliceTables {
            tour: Table::new(exits.into_words()),
            loops: Table::new(found.unwrap_or_default()),
            departures,
            hooks: Table::new(discoveries.into_words()),
        }
    }
}
