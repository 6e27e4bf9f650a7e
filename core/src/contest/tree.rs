//! Proves a maze a tree list by list, so that a flaw is found on the first line that shows it.
//!
//! A corridor is opened from its lower room, where it must join two parts of the maze that were
//! apart, and confirmed from its higher one.

use core::iter;

use bytemuck::{Pod, Zeroable};

use super::violation::Flaw;
use crate::base::{Extent, Table, carve, id};

id! {
    /// A room, or with 0 none.
    Room, from 1
}
id! {
    /// A corridor, in the order of their opening, or with 0 none.
    CorridorId, from 1
}

const NO_ROOM: Room = Room(0);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Known {
    /// A step towards the room that stands for its part of the maze. That room has none.
    leader: Room,
    /// The latest corridor opened to it.
    latest: CorridorId,
    /// The room whose list is being read, while that has yet to confirm a corridor from here.
    awaits: Room,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Corridor {
    from: Room,
    /// The corridor opened before it to the same room.
    earlier: CorridorId,
}

pub(super) struct Corridors<'a> {
    rooms: Table<'a, Room, Known>,
    corridors: Table<'a, CorridorId, Corridor>,
    latest: CorridorId,
}

impl<'a> Corridors<'a> {
    pub(super) const fn extents(rooms: u32) -> [Extent; 2] {
        [Extent::of::<Known>(rooms), Extent::of::<Corridor>(rooms)]
    }

    pub(super) fn new(words: &'a mut [u32], rooms: u32) -> Self {
        let [rooms, corridors] = carve(words, Self::extents(rooms));
        rooms.fill(0);
        Self { rooms: Table::new(rooms), corridors: Table::new(corridors), latest: CorridorId(0) }
    }

    pub(super) fn begin_list(&mut self, room: u32) {
        for from in opened_to(&self.corridors, self.rooms.at(Room(room))) {
            self.rooms.edit(from, |known| known.awaits = Room(room));
        }
    }

    pub(super) fn exit(&mut self, room: u32, to: u32) -> Result<(), Flaw> {
        if to < room { self.confirm(Room(room), Room(to)) } else { self.open(Room(room), Room(to)) }
    }

    pub(super) fn end_list(&mut self, room: u32) -> Result<(), Flaw> {
        let is_unconfirmed = |&from: &Room| self.rooms.at(from).awaits == Room(room);
        let lower = opened_to(&self.corridors, self.rooms.at(Room(room))).find(is_unconfirmed);
        if let Some(lower) = lower {
            return Err(Flaw::OneWay { room: lower.0, to: room });
        }
        if room == self.rooms.len() {
            let first = self.leader(Room(1));
            if let Some(room) = (2..=room).find(|&room| self.leader(Room(room)) != first) {
                return Err(Flaw::Apart { room });
            }
        }
        Ok(())
    }

    fn open(&mut self, from: Room, to: Room) -> Result<(), Flaw> {
        let (here, there) = (self.leader(from), self.leader(to));
        if here == there {
            return Err(Flaw::Cycle { room: from.0, to: to.0 });
        }
        self.rooms.edit(here, |known| known.leader = there);
        self.latest = self.latest + 1;
        self.corridors.put(self.latest, Corridor { from, earlier: self.rooms.at(to).latest });
        self.rooms.edit(to, |known| known.latest = self.latest);
        Ok(())
    }

    fn confirm(&mut self, room: Room, lower: Room) -> Result<(), Flaw> {
        if self.rooms.at(lower).awaits == room {
            self.rooms.edit(lower, |known| known.awaits = NO_ROOM);
            return Ok(());
        }
        let is_repeat = opened_to(&self.corridors, self.rooms.at(room)).any(|from| from == lower);
        let (room, to) = (room.0, lower.0);
        Err(if is_repeat { Flaw::Cycle { room, to } } else { Flaw::OneWay { room, to } })
    }

    /// Halves the path on its way, which keeps the cost logarithmic on average.
    fn leader(&mut self, mut room: Room) -> Room {
        while let parent = self.rooms.at(room).leader
            && parent != NO_ROOM
        {
            let grandparent = self.rooms.at(parent).leader;
            let next = if grandparent == NO_ROOM { parent } else { grandparent };
            self.rooms.edit(room, |known| known.leader = next);
            room = next;
        }
        room
    }
}

/// The lower rooms that have listed a room.
fn opened_to(
    corridors: &Table<'_, CorridorId, Corridor>,
    room: Known,
) -> impl Iterator<Item = Room> {
    let corridor = |id: CorridorId| (id != CorridorId(0)).then(|| corridors.at(id));
    iter::successors(corridor(room.latest), move |later| corridor(later.earlier))
        .map(|each| each.from)
}
