//! Splices the loops that the search found into one tour.
//!
//! A loop hangs on a departure of an earlier loop, and later loops hang on later ones. So each pass
//! goes through the departures and the loops side by side.

use core::ops::Range;

use super::tables::{Departure, SpliceTables};
use crate::base::Id;
use crate::maze::layout::{Loop, Position, SkipId};

/// Finds each loop's length, with all the loops that hang in it. It goes backward, so that theirs
/// are known by then.
#[derive(Clone, Copy)]
pub(super) struct Measuring {
    /// The loop that the departures belong to, and its length so far.
    current: SkipId,
    len: u32,
    /// The last loop that has not been added to the one that it hangs in.
    child: SkipId,
}

impl Measuring {
    pub(super) fn new(loops: u32) -> Self {
        Self { current: SkipId(loops - 1), len: 0, child: SkipId(loops - 1) }
    }

    /// `from_last` counts the departures backward.
    #[inline(never)]
    pub(super) fn run(&mut self, tables: &mut SpliceTables<'_>, from_last: Range<u32>) {
        let (last, mut hook) = (Departure(tables.departures.len() - 1), tables.hook(self.child));
        for departure in from_last.map(|back| last - back) {
            if tables.departures.at(departure).is_last() && departure != last {
                tables
                    .loops
                    .put(self.current, Loop { start: Position(0), end: Position(self.len) });
                (self.current, self.len) = (self.current - 1, 0);
            }
            self.len += 1;
            if hook == departure {
                self.len += tables.loops.at(self.child).len();
                self.child = self.child - 1;
                hook = tables.hook(self.child);
            }
        }
    }
}

/// Writes each loop's departures into the tour, leaving a gap for each loop that hangs in it, and
/// shifts that loop to its gap.
#[derive(Clone, Copy)]
pub(super) struct LayingOut {
    current: SkipId,
    /// The first loop that has no gap yet.
    child: SkipId,
    /// Where the next departure goes.
    position: Position,
}

impl LayingOut {
    pub(super) const START: Self =
        Self { current: SkipId(0), child: SkipId(1), position: Position(0) };

    #[inline(never)]
    pub(super) fn run(&mut self, tables: &mut SpliceTables<'_>, departures: Range<u32>) {
        // The first loop is never skipped, so its record stands for the start of the walk.
        tables.loops.put(SkipId(0), Loop::default());
        let mut hook = tables.hook(self.child);
        for departure in departures.map(Departure) {
            if hook == departure {
                let gap = Loop {
                    start: self.position,
                    end: self.position + tables.loops.at(self.child).len(),
                };
                tables.loops.put(self.child, gap);
                (self.position, self.child) = (gap.end, self.child + 1);
                hook = tables.hook(self.child);
            }
            let listed = tables.departures.at(departure);
            tables.tour.put(self.position, listed.room());
            self.position = self.position + 1;
            if listed.is_last() && self.current.offset() + 1 < tables.loops.len() {
                self.current = self.current + 1;
                self.position = tables.loops.at(self.current).start;
            }
        }
    }
}
