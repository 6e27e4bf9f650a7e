//! Finds the loops of any maze, in the order in which the walk does, or else what is wrong with it.

use core::ops::Range;

use super::listed::Listed;
use super::tables::{Cursor, Departure, Discovery, SearchTables};
use crate::base::{Budget, Error, Id, select};
use crate::maze::layout::{Exit, Room, SkipId};

/// In exits.
const CACHE_LINE: u32 = 16;
/// How many discoveries ahead the cursors of their rooms are prefetched.
const AHEAD: u32 = 16;

/// Puts each list in the order in which its exits are taken, and sets the room's cursor on it. The
/// pointer starts on the first exit and turns before it is used, so the first goes to the end.
#[derive(Clone, Copy)]
pub(super) struct Turning {
    room: Room,
    /// The first exit of its list, and where that led.
    first: Exit,
    first_led_to: Room,
}

impl Turning {
    pub(super) const START: Self = Self { room: Room(1), first: Exit(0), first_led_to: Room(0) };

    #[inline(never)]
    pub(super) fn run(&mut self, tables: &mut SearchTables<'_>, exits: Range<u32>) {
        for exit in exits.map(Exit) {
            let listed = tables.exits.at(exit);
            if exit == self.first {
                self.first_led_to = listed.room();
            } else {
                tables.exits.put(exit - 1, Listed::new(listed.room(), false));
            }
            if !listed.is_last() {
                continue;
            }
            tables.exits.put(exit, Listed::new(self.first_led_to, true));
            let cursor = Cursor::on_first(self.first, tables.exits.at(self.first));
            tables.cursors.put(self.room, cursor);
            (self.room, self.first) = (self.room + 1, exit + 1);
        }
    }
}

/// Runs a loop from the start room, then goes over the rooms as they were discovered, and runs
/// another from each that still has an unused exit.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// Where the current loop began, and where it is now.
    home: Room,
    room: Room,
    next_departure: Departure,
    next_discovery: Discovery,
    /// The first room that has not been looked at for unused exits.
    unchecked: Discovery,
}

/// Where a [`Search`] stands.
pub(super) enum Found {
    NotYet,
    AllExits,
    /// A walk got stuck in this room, which has more ways in than exits.
    Stuck(Room),
    /// Some exits are unused, but in no room that was entered.
    NoWayOn,
}

impl Search {
    pub(super) fn new(start: Room) -> Self {
        let (next_discovery, unchecked) = (Discovery(0), Discovery(0));
        Self { home: start, room: start, next_departure: Departure(0), next_discovery, unchecked }
    }

    /// Adds to the `loops` those that it finds.
    #[inline(never)]
    pub(super) fn run(
        &mut self,
        tables: &mut SearchTables<'_>,
        loops: &mut u32,
        budget: &mut Budget,
    ) -> Found {
        loop {
            if !self.walk_until_stuck(tables, budget) {
                return Found::NotYet;
            } else if self.room != self.home {
                return Found::Stuck(self.room);
            }
            tables
                .departures
                .edit(self.next_departure - 1, |last| *last = Listed::new(last.room(), true));
            if self.next_departure.offset() == tables.exits.len() {
                return Found::AllExits;
            }
            let Some(hook) = self.find_next_home(tables, budget) else {
                let has_checked_all = self.unchecked == self.next_discovery;
                return if has_checked_all { Found::NoWayOn } else { Found::NotYet };
            };
            tables.set_hook(SkipId(*loops), hook);
            *loops += 1;
        }
    }

    /// Takes unused exits, and says whether it got to a room that has none.
    #[inline(always)]
    fn walk_until_stuck(&mut self, tables: &mut SearchTables<'_>, budget: &mut Budget) -> bool {
        while let cursor = tables.cursors.at(self.room)
            && cursor.has_exit()
        {
            if !budget.try_spend_one() {
                return false;
            }
            tables.departures.put(self.next_departure, Listed::new(self.room, false));
            if cursor.is_on_first() {
                tables.discoveries.put(self.next_discovery, self.next_departure);
                self.next_discovery = self.next_discovery + 1;
            }

            let is_last = cursor.leads_to.is_last();
            let exit = cursor.exit() + u32::from(!is_last);
            let leads_to = select(is_last, Listed::default(), tables.exits.at(exit));
            tables.cursors.put(self.room, Cursor::on_later(exit, leads_to));
            // Rooms that are numbered alike are often near each other.
            tables.exits.prefetch(exit + CACHE_LINE);
            tables.exits.prefetch(exit - CACHE_LINE);
            (self.room, self.next_departure) = (cursor.leads_to.room(), self.next_departure + 1);
        }
        true
    }

    /// Moves to the next discovered room that has an unused exit, and gives its first departure.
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
                (self.home, self.room) = (room, room);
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
            let listed = tables.exits.at(Exit(exit));
            self.ways_in += u32::from(listed.room() == self.room);
            self.exits += u32::from(self.listing == self.room);
            self.listing = self.listing + u32::from(listed.is_last());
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
