//! Makes a maze with one-way exits Eulerian, or *balanced*, by repeating the rooms' lists.
//!
//! Repeating a list changes no walk. If the maze is strongly connected, there are least repeats
//! that give each room as many exits as ways in. The literature calls them the *period vector*.
//! They are found by raising each room's repeats until none is short of exits, in time linear in
//! the widened maze. That can be exponential in the rooms, so the caller sets a limit.

use bytemuck::{Pod, Zeroable};

use super::build::{self, ListEntry, MazeShape};
use super::layout::{Exit, Room};
use crate::base::arena::{self, saturate};
use crate::base::{Arena, Error, Extent, MAX_LINKS, OptIn, Table, carve};

const NO_ROOM: Room = Room(0);

/// The type of [`count_repeats`].
type CountRepeats = fn(&mut [u32], MazeShape, u32) -> Result<u32, Error>;

/// The option to accept one-way mazes.
#[derive(Clone, Copy)]
pub(crate) struct OneWay {
    max_exits: u32,
    count: OptIn<CountRepeats>,
    repeat: OptIn<fn(&mut [u32], MazeShape, u32)>,
}

impl OneWay {
    pub(crate) fn up_to(max_exits: u32) -> Self {
        Self {
            max_exits: max_exits.min(MAX_LINKS),
            count: OptIn(count_repeats),
            repeat: OptIn(repeat_lists),
        }
    }

    /// Widens the draft at the front of the arena, and says how many exits it then has.
    pub(super) fn widen(
        self,
        arena: &mut (impl Arena + ?Sized),
        maze: MazeShape,
    ) -> Result<u32, Error> {
        arena.grow(arena_len(maze.rooms, maze.exits))?;
        let widened = (self.count)(arena.words(), maze, self.max_exits)?;
        (self.repeat)(arena::reserve(arena, arena_len(maze.rooms, widened))?, maze, widened);
        Ok(widened)
    }
}

/// The arena of the build. A maze has at least as many exits as rooms, so that arena has four words
/// a room after the lists, which is enough for the tables here.
fn arena_len(rooms: u32, exits: u32) -> usize {
    saturate(build::arena_len(rooms, exits))
}

/// Checks that the maze is strongly connected, and writes each room's repeats after the lists.
/// Returns the number of exits that the widened maze will have.
fn count_repeats(words: &mut [u32], maze: MazeShape, max_exits: u32) -> Result<u32, Error> {
    let MazeShape { rooms, exits, start } = maze;
    if words.len() < arena_len(rooms, exits) {
        return Err(arena::overflowed(words.len(), arena_len(rooms, exits)));
    }
    let lists = Extent::of::<ListEntry>(exits);
    let [exits, visits] = carve(words, [lists, Extent::of::<Visit>(rooms)]);
    check_connected(&Table::new(exits), Table::new(visits), start)?;
    let [exits, repeats, flows] =
        carve(words, [lists, Extent::of::<u32>(rooms), Extent::of::<Flow>(rooms)]);
    balance(&Table::new(exits), Table::new(repeats), Table::new(flows), max_exits)
}

/// The first exit of each room.
fn first_exits<'t>(exits: &'t Table<'_, Exit, ListEntry>) -> impl Iterator<Item = Exit> + 't {
    let after_a_last = (1..).zip(exits.records()).filter(|(_, entry)| entry.is_last());
    [0].into_iter().chain(after_a_last.map(|(exit, _)| exit)).map(Exit)
}

/// A room in a depth-first search.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Visit {
    /// The exit that the search is on.
    exit: Exit,
    came_from: Room,
    /// The room's number in the order of discovery, from 1. It is 0 until the room is found.
    order: u32,
    /// The least `order` that the room is known to reach.
    low_link: u32,
}

/// Tarjan's algorithm for strongly connected components, in O(exits) and with no stack. It stops
/// at the first component that it completes, which must be the whole maze.
fn check_connected(
    exits: &Table<'_, Exit, ListEntry>,
    mut visits: Table<'_, Room, Visit>,
    start: Room,
) -> Result<(), Error> {
    for (visit, exit) in visits.records_mut().iter_mut().zip(first_exits(exits)) {
        *visit = Visit { exit, came_from: NO_ROOM, order: 0, low_link: 0 };
    }
    let mut room = start;
    let mut found = 1;
    visits.edit(start, |visit| (visit.order, visit.low_link) = (1, 1));
    while room != NO_ROOM {
        let mut here = visits.at(room);
        let entry = exits.at(here.exit);
        let there = visits.at(entry.room());
        if there.order == 0 {
            // `here.exit` stays, so the search reads the new room's low link when it comes back.
            found += 1;
            visits.put(
                entry.room(),
                Visit { came_from: room, order: found, low_link: found, ..there },
            );
            room = entry.room();
            continue;
        }
        here.exit = here.exit + 1;
        here.low_link = here.low_link.min(there.low_link);
        visits.put(room, here);
        if entry.is_last() {
            if here.low_link == here.order && room != start {
                return Err(Error::NoWayBack { room: room.0, start: start.0 });
            }
            room = here.came_from;
        }
    }
    let unfound = (1..).zip(visits.records()).find(|(_, visit)| visit.order == 0);
    unfound.map_or(Ok(()), |(room, _)| Err(Error::Unreachable { room, start: start.0 }))
}

/// A room while the repeats are counted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Flow {
    first_exit: Exit,
    /// The room's exits less its ways in, with the repeats so far. If negative, it is *short*.
    spare_exits: i32,
    /// The short rooms form a linked stack, and this is the next one down.
    next_short: Room,
}

/// Finds the least repeats, and says how many exits they make. Each turn adds exits and takes time
/// in proportion to them, so `max_exits` bounds the time too.
fn balance(
    exits: &Table<'_, Exit, ListEntry>,
    mut repeats: Table<'_, Room, u32>,
    mut flows: Table<'_, Room, Flow>,
    max_exits: u32,
) -> Result<u32, Error> {
    for (flow, first_exit) in flows.records_mut().iter_mut().zip(first_exits(exits)) {
        *flow = Flow { first_exit, spare_exits: 0, next_short: NO_ROOM };
    }
    repeats.records_mut().fill(0);
    // A balanced maze is no wider than it was, and so is never refused.
    let max_exits = max_exits.max(exits.len());
    let mut total = 0;
    let mut top_short = NO_ROOM;
    let mut all_rooms = (1..=flows.len()).map(Room);
    // Every room needs its list once. After that, only those that are short need more.
    while let Some(room) =
        Some(top_short).filter(|&room| room != NO_ROOM).or_else(|| all_rooms.next())
    {
        let Flow { first_exit, spare_exits, next_short } = flows.at(room);
        let list = exits.records().get(first_exit.0 as usize..).unwrap_or_default();
        if room == top_short {
            top_short = next_short;
        } else if repeats.at(room) > 0 {
            continue;
        }
        let len = 1_u32.saturating_add(list.iter().take_while(|to| !to.is_last()).count() as u32);
        let more = spare_exits.unsigned_abs().div_ceil(len).max(1);
        total += more * len;
        if total > max_exits {
            return Err(Error::TooUneven { max_exits });
        }
        repeats.edit(room, |repeats| *repeats += more);
        flows.edit(room, |flow| flow.spare_exits += (more * len) as i32);
        for to in list.iter().take(len as usize).map(|entry| entry.room()) {
            flows.edit(to, |flow| {
                let becomes_short = (0..more as i32).contains(&flow.spare_exits);
                if becomes_short {
                    flow.next_short = top_short;
                    top_short = to;
                }
                flow.spare_exits -= more as i32;
            });
        }
    }
    Ok(total)
}

/// Writes each list as often as its repeats say, in place. It goes backward, so that no list is
/// overwritten before it is read.
fn repeat_lists(words: &mut [u32], MazeShape { rooms, exits, .. }: MazeShape, widened: u32) {
    // The repeats lie right after the lists, so they first move past the widened lists.
    let mut all = Table::<u32, u32>::new(words);
    for room in (0..rooms).rev() {
        all.put(widened + room, all.at(exits + room));
    }
    let [lists, repeats] =
        carve(words, [Extent::of::<ListEntry>(widened), Extent::of::<u32>(rooms)]);
    let mut lists = Table::<u32, ListEntry>::new(lists);
    let mut end = exits;
    let mut widened_end = widened;
    for &repeats in repeats.iter().rev() {
        let first = (1..end).rev().find(|&exit| lists.at(exit - 1).is_last()).unwrap_or(0);
        let list_end = widened_end;
        for exit in (0..repeats).flat_map(|_| (first..end).rev()) {
            lists.put(
                widened_end - 1,
                ListEntry::new(lists.at(exit).room(), widened_end == list_end),
            );
            widened_end -= 1;
        }
        end = first;
    }
}
