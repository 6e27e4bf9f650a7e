//! The arena of the build for any maze.

use bytemuck::{Pod, Zeroable};

use super::listed::Listed;
use crate::base::{Extent, Table, carve, id};
use crate::maze::layout::{Exit, Loop, Position, Room, SkipId};

id! {
    /// A move of the search, which takes each exit once, loop after loop.
    Departure, from 0
}
id! {
    /// A room by the order in which the search first leaves them.
    Discovery, from 0
}

/// The sizes of a complete draft.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(in crate::maze) rooms: u32,
    pub(in crate::maze) exits: u32,
    pub(in crate::maze) start: Room,
}

/// A room's next unused exit.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cursor {
    /// Where it leads: a copy, so that a move of the search waits for one load and not for two.
    /// This is no room once all the exits are used.
    pub(super) leads_to: Listed,
    /// With the bit `ON_FIRST`, until the room is first left.
    exit: u32,
}

impl Cursor {
    const ON_FIRST: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn on_first(exit: Exit, leads_to: Listed) -> Self {
        Self { leads_to, exit: exit.0 | Self::ON_FIRST }
    }

    #[inline(always)]
    pub(super) fn on_later(exit: Exit, leads_to: Listed) -> Self {
        Self { leads_to, exit: exit.0 }
    }

    #[inline(always)]
    pub(super) fn exit(self) -> Exit {
        Exit(self.exit & !Self::ON_FIRST)
    }

    #[inline(always)]
    pub(super) fn is_on_first(self) -> bool {
        self.exit & Self::ON_FIRST != 0
    }

    #[inline(always)]
    pub(super) fn has_exit(self) -> bool {
        self.leads_to != Listed::default()
    }
}

/// The first two end up as the front of the index. A maze has at most as many loops as rooms,
/// since each begins in a room that no other begins in.
const fn extents(rooms: u32, exits: u32) -> [Extent; 4] {
    let exits_then_tour = Extent::of::<Listed>(exits);
    let cursors_then_loops = Extent::of::<Cursor>(rooms);
    [
        exits_then_tour,
        cursors_then_loops,
        Extent::of::<Listed>(exits),
        Extent::of::<Departure>(rooms),
    ]
}

pub(in crate::maze) const fn arena_len(rooms: u32, exits: u32) -> u64 {
    Extent::total(&extents(rooms, exits))
}

/// The arena while the loops are being found.
pub(super) struct SearchTables<'a> {
    /// The draft.
    pub(super) exits: Table<'a, Exit, Listed>,
    pub(super) cursors: Table<'a, Room, Cursor>,
    /// The room that each departure leaves, with a list for each loop.
    pub(super) departures: Table<'a, Departure, Listed>,
    /// The first departure from each room. The hooks take the place of those that are dealt with.
    pub(super) discoveries: Table<'a, Discovery, Departure>,
}

/// The arena once they are found, and the exits and cursors are of no more use.
pub(super) struct SpliceTables<'a> {
    pub(super) tour: Table<'a, Position, Room>,
    /// At first, each only has the right length.
    pub(super) loops: Table<'a, SkipId, Loop>,
    pub(super) departures: Table<'a, Departure, Listed>,
    /// For each loop but the first, the departure of an earlier loop that it comes before.
    hooks: Table<'a, SkipId, Departure>,
}

impl SpliceTables<'_> {
    /// What a loop hangs on. For the first, and for one past the last, it is none that exists.
    #[inline(always)]
    pub(super) fn hook(&self, id: SkipId) -> Departure {
        if (1..self.loops.len()).contains(&id.0) { self.hooks.at(id) } else { Departure(u32::MAX) }
    }
}

impl<'a> SearchTables<'a> {
    #[inline]
    pub(super) fn new(words: &'a mut [u32], maze: Outline) -> Self {
        let [exits, cursors, departures, discoveries] =
            carve(words, extents(maze.rooms, maze.exits));
        let (departures, discoveries) = (Table::new(departures), Table::new(discoveries));
        Self { exits: Table::new(exits), cursors: Table::new(cursors), departures, discoveries }
    }

    /// Each loop begins in a room of its own, so this overwrites a discovery that is dealt with.
    #[inline(always)]
    pub(super) fn set_hook(&mut self, id: SkipId, hook: Departure) {
        self.discoveries.put(Discovery(id.0), hook);
    }

    #[inline]
    pub(super) fn for_splicing(self, loops: u32) -> SpliceTables<'a> {
        let Self { exits, cursors, departures, discoveries } = self;
        let found = cursors.into_words().get_mut(..Extent::of::<Loop>(loops).words() as usize);
        let (tour, loops) = (Table::new(exits.into_words()), Table::new(found.unwrap_or_default()));
        SpliceTables { tour, loops, departures, hooks: Table::new(discoveries.into_words()) }
    }
}
