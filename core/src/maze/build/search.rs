//! The first half of Hierholzer's algorithm: splits the exits into closed loops, in O(exits).
//!
//! Each room's exits are taken in the order of its pointer, and new loops begin in the order in
//! which rooms were discovered. So these are the loops of the walk itself, in the walk's order. If
//! the maze has no Euler tour, the passes at the end of this file find out why.

use core::ops::Range;

use super::list_entry::ListEntry;
use super::tables::{Cursor, Departure, Discovery, SearchTables};
use crate::base::{Budget, Error, Id, select};
use crate::maze::layout::{Exit, Room, SkipId};

/// How many exits a cache line holds.
const CACHE_LINE: u32 = 16;
/// How many discoveries ahead the cursors of their rooms are prefetched.
const AHEAD: u32 = 16;

/// Puts each list in the order in which its exits are taken, and sets the room's cursor on it. The
/// pointer starts on the first exit and turns before it is used, so the first goes to the end.
#[derive(Clone, Copy)]
pub(super) struct ListRotation {
    /// The room whose list is being rotated.
    room: Room,
    /// The first exit of that list, and where it led.
    first: Exit,
    first_led_to: Room,
}

impl ListRotation {
    pub(super) const START: Self = Self { room: Room(1), first: Exit(0), first_led_to: Room(0) };

    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn run(&mut self, tables: &mut SearchTables<'_>, exits: Range<u32>) {
        for exit in exits.map(Exit) {
            let entry = tables.exits.at(exit);
            if exit == self.first {
                self.first_led_to = entry.room();
            } else {
                tables.exits.put(exit - 1, ListEntry::new(entry.room(), false));
            }
            if !entry.is_last() {
                continue;
            }
            tables.exits.put(exit, ListEntry::new(self.first_led_to, true));
            let cursor = Cursor::on_first(self.first, tables.exits.at(self.first));
            tables.cursors.put(self.room, cursor);
            self.room = self.room + 1;
            self.first = exit + 1;
        }
    }
}

/// Runs a loop from the start room, then goes over the rooms as they were discovered, and runs
/// another from each that still has an unused exit.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// The room in which the current loop began.
    home: Room,
    /// The room that the loop has reached.
    room: Room,
    next_departure: Departure,
    next_discovery: Discovery,
    /// The first room that has not been looked at for unused exits.
    unchecked: Discovery,
}

/// Why [`Search::run`] has returned.
pub(super) enum Outcome {
    OutOfBudget,
    AllExitsUsed,
    /// A walk got stuck in this room, which has more ways in than exits.
    Stuck(Room),
    /// Some exits are unused, but in no room that was entered.
    Disconnected,
}

impl Search {
    pub(super) fn new(start: Room) -> Self {
        Self {
            home: start,
            room: start,
            next_departure: Departure(0),
            next_discovery: Discovery(0),
            unchecked: Discovery(0),
        }
    }

    /// Runs loops until the budget is spent or the search has ended, and counts them in `loops`.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn run(
        &mut self,
        tables: &mut SearchTables<'_>,
        loops: &mut u32,
        budget: &mut Budget,
    ) -> Outcome {
        loop {
            if !self.walk_until_stuck(tables, budget) {
                return Outcome::OutOfBudget;
            } else if self.room != self.home {
                return Outcome::Stuck(self.room);
            }
            // The loop is closed, so its last departure gets the flag `is_last`.
            tables
                .departures
                .edit(self.next_departure - 1, |last| *last = ListEntry::new(last.room(), true));
            if self.next_departure.offset() == tables.exits.len() {
                return Outcome::AllExitsUsed;
            }
            let Some(hook) = self.find_next_home(tables, budget) else {
                let has_checked_all = self.unchecked == self.next_discovery;
                return if has_checked_all { Outcome::Disconnected } else { Outcome::OutOfBudget };
            };
            tables.set_hook(SkipId(*loops), hook);
            *loops += 1;
        }
    }

    /// Takes unused exits until a room has none. Returns false if the budget runs out first.
    #[inline(always)]
    fn walk_until_stuck(&mut self, tables: &mut SearchTables<'_>, budget: &mut Budget) -> bool {
        while let cursor = tables.cursors.at(self.room)
            && cursor.has_exit()
        {
            if !budget.try_spend_one() {
                return false;
            }
            tables.departures.put(self.next_departure, ListEntry::new(self.room, false));
            if cursor.is_not_left_yet() {
                tables.discoveries.put(self.next_discovery, self.next_departure);
                self.next_discovery = self.next_discovery + 1;
            }

            let is_last = cursor.leads_to.is_last();
            let next_exit = cursor.exit() + u32::from(!is_last);
            let none_left = ListEntry::default();
            let leads_to = select(is_last, none_left, tables.exits.at(next_exit));
            tables.cursors.put(self.room, Cursor::on_later(next_exit, leads_to));
            // Neighbouring rooms often have close numbers, and so close lists.
            tables.exits.prefetch(next_exit + CACHE_LINE);
            tables.exits.prefetch(next_exit - CACHE_LINE);
            self.room = cursor.leads_to.room();
            self.next_departure = self.next_departure + 1;
        }
        true
    }

    /// Moves to the next discovered room that has an unused exit. Returns that room's first
    /// departure, which is the new loop's *hook*: the loop will be spliced in before it.
    #[inline(always)]
    fn find_next_home(
        &mut self,
        tables: &SearchTables<'_>,
        budget: &mut Budget,
    ) -> Option<Departure> {
        while self.unchecked < self.next_discovery && budget.try_spend_one() {
            let departure = tables.discoveries.at(self.unchecked);
            let room = tables.departures.at(departure).room();
            let ahead = tables.discoveries.at_or_zero(self.unchecked + AHEAD);
            tables.cursors.prefetch(tables.departures.at_or_zero(ahead).room());
            self.unchecked = self.unchecked + 1;
            if tables.cursors.at(room).has_exit() {
                self.home = room;
                self.room = room;
                return Some(departure);
            }
        }
        None
    }
}

/// Counts the ways in and the exits of a room where the search got stuck, for the message.
#[derive(Clone, Copy)]
pub(super) struct Imbalance {
    room: Room,
    /// The room whose list is being read.
    listing: Room,
    ways_in: u32,
    exits: u32,
}

impl Imbalance {
    pub(super) fn of(room: Room) -> Self {
        Self { room, listing: Room(1), ways_in: 0, exits: 0 }
    }

    pub(super) fn run(&mut self, tables: &SearchTables<'_>, exits: Range<u32>) {
        for exit in exits {
            let entry = tables.exits.at(Exit(exit));
            self.ways_in += u32::from(entry.room() == self.room);
            self.exits += u32::from(self.listing == self.room);
            self.listing = self.listing + u32::from(entry.is_last());
        }
    }

    pub(super) fn into_error(self) -> Error {
        Error::Unbalanced { room: self.room.0, ways_in: self.ways_in, exits: self.exits }
    }
}

/// The first of these rooms that the search has not entered.
pub(super) fn unreached(tables: &SearchTables<'_>, rooms: Range<u32>) -> Option<Room> {
    rooms.map(Room::at_offset).find(|&room| tables.cursors.at(room).has_exit())
}
