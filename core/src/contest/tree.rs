//! Proves a maze a tree list by list, so that a flaw is found on the first line that shows it.
//!
//! A corridor is opened from its lower room, where it must join two parts of the maze that were
//! apart, and confirmed from its higher one.

use bytemuck::{Pod, Zeroable};

use super::violation::Flaw;
use crate::arena::carve;
use crate::table::Table;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Room {
    /// A step towards the room that stands for its part of the maze, or 0 in that room.
    leader: u32,
    /// The latest corridor opened to it, counted from 1, or 0.
    latest: u32,
    /// The room whose list is being read, while that has yet to confirm a corridor from here.
    awaits: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Corridor {
    from: u32,
    /// The corridor opened before it to the same room, or 0.
    earlier: u32,
}

pub(super) struct Corridors<'a> {
    rooms: &'a mut [Room],
    corridors: &'a mut [Corridor],
    opened: u32,
}

impl<'a> Corridors<'a> {
    pub(super) const WORDS_A_ROOM: u64 = ((size_of::<Room>() + size_of::<Corridor>()) / 4) as u64;

    pub(super) fn new(mut scratch: &'a mut [u32], rooms: u32) -> Self {
        let (rooms, corridors) = (carve(&mut scratch, rooms), carve(&mut scratch, rooms));
        rooms.fill(Room::default());
        Self { rooms, corridors, opened: 0 }
    }

    pub(super) fn begin_list(&mut self, room: u32) {
        for from in opened_to(self.corridors, self.rooms.at(room - 1)) {
            self.rooms.edit(from - 1, |from| from.awaits = room);
        }
    }

    pub(super) fn exit(&mut self, room: u32, to: u32) -> Result<(), Flaw> {
        if to < room {
            if self.rooms.edit(to - 1, |to| core::mem::take(&mut to.awaits)) == room {
                return Ok(());
            }
            let is_repeat =
                opened_to(self.corridors, self.rooms.at(room - 1)).any(|from| from == to);
            return Err(if is_repeat {
                Flaw::Cycle { room, to }
            } else {
                Flaw::OneWay { room, to }
            });
        }
        let (here, there) = (self.leader(room), self.leader(to));
        if here == there {
            return Err(Flaw::Cycle { room, to });
        }
        self.rooms.edit(here - 1, |here| here.leader = there);
        let number = self.opened + 1;
        let earlier = self.rooms.edit(to - 1, |to| core::mem::replace(&mut to.latest, number));
        self.corridors.put(self.opened, Corridor { from: room, earlier });
        self.opened = number;
        Ok(())
    }

    pub(super) fn end_list(&mut self, room: u32) -> Result<(), Flaw> {
        let is_unconfirmed = |&from: &u32| self.rooms.at(from - 1).awaits == room;
        if let Some(from) = opened_to(self.corridors, self.rooms.at(room - 1)).find(is_unconfirmed)
        {
            return Err(Flaw::OneWay { room: from, to: room });
        }
        if room as usize == self.rooms.len() {
            let first = self.leader(1);
            if let Some(room) = (2..=room).find(|&room| self.leader(room) != first) {
                return Err(Flaw::Apart { room });
            }
        }
        Ok(())
    }

    /// Halves the path on its way, which keeps the cost logarithmic on average.
    fn leader(&mut self, mut room: u32) -> u32 {
        while let parent @ 1.. = self.rooms.at(room - 1).leader {
            let next = match self.rooms.at(parent - 1).leader {
                0 => parent,
                grandparent => grandparent,
            };
            self.rooms.edit(room - 1, |room| room.leader = next);
            room = next;
        }
        room
    }
}

/// The lower rooms that have listed `room`.
fn opened_to(corridors: &[Corridor], room: Room) -> impl Iterator<Item = u32> {
    let numbered = |number: u32| number.checked_sub(1).map(|index| corridors.at(index));
    core::iter::successors(numbered(room.latest), move |corridor| numbered(corridor.earlier))
        .map(|corridor| corridor.from)
}
