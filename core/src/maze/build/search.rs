//! Finds the loops of any maze, in the order in which the walk does, or else what is wrong with it.

use core::hint::select_unpredictable;
use core::ops::Range;

use super::listed::Listed;
use super::tables::{Cursor, SearchTables, Step};
use crate::ground::{Budget, Error, Id};
use crate::maze::layout::{Exit, Room, SkipId};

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

    pub(super) fn run(mut self, tables: &mut SearchTables<'_>, exits: Range<u32>) -> Self {
        // Lists end as good as at random, so nothing here branches on that.
        for exit in exits.map(Exit) {
            let (listed, next) = (tables.exits.at(exit), tables.exits.at_or_zero(exit + 1));
            let (is_first, is_last) = (exit == self.first, listed.is_last());
            self.first_led_to = select_unpredictable(is_first, listed.room(), self.first_led_to);
            let to = select_unpredictable(is_last, self.first_led_to, next.room());
            tables.exits.put(exit, Listed::new(to, is_last));
            let cursor = Cursor { leads_to: tables.exits.at(self.first), exit: self.first };
            tables.cursors.put(self.room, cursor);
            self.room = self.room + u32::from(is_last);
            self.first = select_unpredictable(is_last, exit + 1, self.first);
        }
        self
    }
}

/// Runs a loop from the start room, then goes over the rooms that were entered and runs another
/// from each that still has an unused exit.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// Where the current loop began, and where it is now.
    home: Room,
    room: Room,
    next_step: Step,
    /// The first step whose room has not been looked at for unused exits.
    unchecked: Step,
    loops: u32,
}

/// Where a [`Search`] stands.
pub(super) enum Found {
    NotYet(Search),
    AllExits {
        loops: u32,
    },
    /// A walk got stuck in this room, which has more ways in than exits.
    Stuck(Room),
    /// Some exits are unused, but in no room that was entered.
    NoWayOn,
}

impl Search {
    pub(super) fn new(start: Room) -> Self {
        Self { home: start, room: start, next_step: Step(0), unchecked: Step(0), loops: 1 }
    }

    pub(super) fn run(mut self, tables: &mut SearchTables<'_>, budget: &mut Budget) -> Found {
        let mut left = *budget;
        let found = loop {
            if !self.walk_until_stuck(tables, &mut left) {
                break Found::NotYet(self);
            } else if self.room != self.home {
                break Found::Stuck(self.room);
            }
            tables.entered.put(self.next_step - 1, Listed::new(self.home, true));
            if self.next_step.offset() == tables.exits.len() {
                break Found::AllExits { loops: self.loops };
            } else if !self.begin_next_loop(tables, &mut left) {
                let has_checked_all = self.unchecked == self.next_step;
                break if has_checked_all { Found::NoWayOn } else { Found::NotYet(self) };
            }
        };
        *budget = left;
        found
    }

    /// Takes unused exits, and says whether it got to a room that has none.
    #[inline(always)]
    fn walk_until_stuck(&mut self, tables: &mut SearchTables<'_>, budget: &mut Budget) -> bool {
        while let cursor = tables.cursors.at(self.room)
            && cursor.has_exit()
        {
            if !budget.allows_one() {
                return false;
            }
            let is_last = cursor.leads_to.is_last();
            let exit = cursor.exit + u32::from(!is_last);
            let leads_to = select_unpredictable(is_last, Listed::default(), tables.exits.at(exit));
            tables.cursors.put(self.room, Cursor { leads_to, exit });
            self.room = cursor.leads_to.room();
            tables.entered.put(self.next_step, Listed::new(self.room, false));
            self.next_step = self.next_step + 1;
        }
        true
    }

    /// Moves to the next entered room that has an unused exit, and says whether it found one.
    #[inline(always)]
    fn begin_next_loop(&mut self, tables: &mut SearchTables<'_>, budget: &mut Budget) -> bool {
        while self.unchecked < self.next_step && budget.allows_one() {
            let (step, room) = (self.unchecked, tables.entered.at(self.unchecked).room());
            self.unchecked = step + 1;
            if tables.cursors.at(room).has_exit() {
                tables.hooks.put(SkipId(self.loops), step);
                (self.home, self.room, self.loops) = (room, room, self.loops + 1);
                return true;
            }
        }
        false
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
