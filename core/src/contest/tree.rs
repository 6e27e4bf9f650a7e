//! Union-find (disjoint sets) with path halving, to prove that a maze is a tree. It takes
//! O(n log n) for n rooms, and reads list by list, so that a flaw is found on the first line that
//! shows it.
//!
//! A *corridor* is an edge of the tree, and both of its rooms list it as an exit. The room with the
//! lower number *opens* it, and it must then join two components. The room with the higher number
//! *confirms* it. At the end, one component must be left.

use core::iter;

use bytemuck::{Pod, Zeroable};

use super::violation::Flaw;
use crate::base::{Extent, Table, carve, id};

id! {
    /// A room's number.
    Room, from 1
}
id! {
    /// A corridor's number, in the order in which corridors are opened.
    CorridorId, from 1
}

const NO_ROOM: Room = Room(0);
const NO_CORRIDOR: CorridorId = CorridorId(0);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct RoomRecord {
    /// The room's parent in the union-find forest. The root of a component has none.
    parent: Room,
    /// The head of a linked list of the corridors that lower rooms have opened to this one.
    last_opened: CorridorId,
    /// The higher room whose list is being read and has yet to name this room, or `NO_ROOM`.
    awaits: Room,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Corridor {
    from: Room,
    /// The corridor that was opened to the same room before this one.
    previous: CorridorId,
}

pub(super) struct TreeCheck<'a> {
    rooms: Table<'a, Room, RoomRecord>,
    corridors: Table<'a, CorridorId, Corridor>,
    /// The newest corridor of the whole maze.
    last_opened: CorridorId,
}

impl<'a> TreeCheck<'a> {
    pub(super) const fn extents(rooms: u32) -> [Extent; 2] {
        [Extent::of::<RoomRecord>(rooms), Extent::of::<Corridor>(rooms)]
    }

    pub(super) fn new(words: &'a mut [u32], rooms: u32) -> Self {
        let [rooms, corridors] = carve(words, Self::extents(rooms));
        rooms.fill(0);
        Self {
            rooms: Table::new(rooms),
            corridors: Table::new(corridors),
            last_opened: NO_CORRIDOR,
        }
    }

    /// Marks the lower rooms that this room's list has to name.
    pub(super) fn begin_list(&mut self, room: u32) {
        for lower in lower_neighbours(&self.corridors, self.rooms.at(Room(room))) {
            self.rooms.edit(lower, |record| record.awaits = Room(room));
        }
    }

    pub(super) fn add_exit(&mut self, room: u32, to: u32) -> Result<(), Flaw> {
        if to < room { self.confirm(Room(room), Room(to)) } else { self.open(Room(room), Room(to)) }
    }

    /// Checks that the list has named each room that `begin_list` marked. After the last list, it
    /// also checks that the maze is connected.
    pub(super) fn end_list(&mut self, room: u32) -> Result<(), Flaw> {
        for lower in lower_neighbours(&self.corridors, self.rooms.at(Room(room))) {
            if self.rooms.at(lower).awaits == Room(room) {
                return Err(Flaw::OneWay { room: lower.0, to: room });
            }
        }
        if room == self.rooms.len() { self.check_connected() } else { Ok(()) }
    }

    fn check_connected(&mut self) -> Result<(), Flaw> {
        let first_root = self.find_root(Room(1));
        for room in 2..=self.rooms.len() {
            if self.find_root(Room(room)) != first_root {
                return Err(Flaw::NotConnected { room });
            }
        }
        Ok(())
    }

    fn open(&mut self, from: Room, to: Room) -> Result<(), Flaw> {
        let from_root = self.find_root(from);
        let to_root = self.find_root(to);
        if from_root == to_root {
            return Err(Flaw::Cycle { room: from.0, to: to.0 });
        }
        self.rooms.edit(from_root, |record| record.parent = to_root);

        let corridor = Corridor { from, previous: self.rooms.at(to).last_opened };
        self.last_opened = self.last_opened + 1;
        self.corridors.put(self.last_opened, corridor);
        self.rooms.edit(to, |record| record.last_opened = self.last_opened);
        Ok(())
    }

    fn confirm(&mut self, room: Room, lower: Room) -> Result<(), Flaw> {
        if self.rooms.at(lower).awaits == room {
            self.rooms.edit(lower, |record| record.awaits = NO_ROOM);
            return Ok(());
        }
        let is_listed_twice =
            lower_neighbours(&self.corridors, self.rooms.at(room)).any(|other| other == lower);
        if is_listed_twice {
            Err(Flaw::Cycle { room: room.0, to: lower.0 })
        } else {
            Err(Flaw::OneWay { room: room.0, to: lower.0 })
        }
    }

    /// Finds the root of a room's component, and halves the path to it on the way.
    fn find_root(&mut self, mut room: Room) -> Room {
        loop {
            let parent = self.rooms.at(room).parent;
            if parent == NO_ROOM {
                return room;
            }
            let grandparent = self.rooms.at(parent).parent;
            if grandparent == NO_ROOM {
                return parent;
            }
            self.rooms.edit(room, |record| record.parent = grandparent);
            room = grandparent;
        }
    }
}

/// The lower rooms that have opened a corridor to a room.
fn lower_neighbours(
    corridors: &Table<'_, CorridorId, Corridor>,
    room: RoomRecord,
) -> impl Iterator<Item = Room> {
    let corridor = |id: CorridorId| (id != NO_CORRIDOR).then(|| corridors.at(id));
    iter::successors(corridor(room.last_opened), move |later| corridor(later.previous))
        .map(|corridor| corridor.from)
}
