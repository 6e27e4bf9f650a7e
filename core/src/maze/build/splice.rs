//! The second half of Hierholzer's algorithm: splices the loops into one Euler tour, in O(exits).
//!
//! Each loop but the first has a *hook*: the departure of an earlier loop that it is spliced in
//! before. Later loops have later hooks, so a pass can go through the departures and the loops side
//! by side, and needs no linked list.

use core::ops::Range;

use super::tables::{Departure, SpliceTables};
use crate::base::Id;
use crate::maze::layout::{Loop, Position, SkipId};

/// Finds each loop's length, including all the loops that are spliced into it. It goes backward,
/// so that the lengths of those are known by then.
#[derive(Clone, Copy)]
pub(super) struct LoopLengths {
    /// The loop that the departures at hand belong to.
    current: SkipId,
    /// That loop's length so far.
    len: u32,
    /// The last loop whose length has not been added to that of the loop around it.
    child: SkipId,
}

impl LoopLengths {
    pub(super) fn new(loops: u32) -> Self {
        Self { current: SkipId(loops - 1), len: 0, child: SkipId(loops - 1) }
    }

    /// Goes through the departures at these offsets back from the last.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(super) fn run(&mut self, tables: &mut SpliceTables<'_>, from_last: Range<u32>) {
        let last = Departure(tables.departures.len() - 1);
        let mut hook = tables.hook(self.child);
        for departure in from_last.map(|back| last - back) {
            if tables.departures.at(departure).is_last() && departure != last {
                // Only the loop's length is known yet. `TourWriter` finds its place.
                tables
                    .loops
                    .put(self.current, Loop { start: Position(0), end: Position(self.len) });
                self.current = self.current - 1;
                self.len = 0;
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

/// Writes each loop's departures into the tour. At each hook it leaves a gap, and notes the gap as
/// the place of that hook's loop.
#[derive(Clone, Copy)]
pub(super) struct TourWriter {
    /// The loop that is being written.
    current: SkipId,
    /// The first loop that has no gap yet.
    child: SkipId,
    /// Where the next departure goes.
    position: Position,
}

impl TourWriter {
    pub(super) const START: Self =
        Self { current: SkipId(0), child: SkipId(1), position: Position(0) };

    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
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
                self.position = gap.end;
                self.child = self.child + 1;
                hook = tables.hook(self.child);
            }
            let entry = tables.departures.at(departure);
            tables.tour.put(self.position, entry.room());
            self.position = self.position + 1;
            if entry.is_last() && self.current.offset() + 1 < tables.loops.len() {
                self.current = self.current + 1;
                self.position = tables.loops.at(self.current).start;
            }
        }
    }
}
