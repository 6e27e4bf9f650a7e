//! The moments that are worth asking about, in either kind of walk.
//!
//! A walk *settles* when it enters its cycle. The moves before that are *early*. A walk
//! *settles late* if it takes more than one move to settle. Here `limit` is the most moves that a
//! query may have.

use farwalk_core::{Fate, Trip};

use crate::contest::shapes::Random;

/// The walks of one map.
pub trait Walks {
    /// Draws a walk whose start and landmark suit a query in this phase.
    fn choose(&self, phase: Phase, random: &mut Random) -> Walk;

    /// The trips that every input for this kind of map has.
    fn fixed_trips(&self, limit: u64, random: &mut Random) -> Vec<Trip>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// The query is meant to end before the walk settles.
    Early,
    /// The query may end at any time.
    Any,
}

#[derive(Clone, Copy)]
pub struct Walk {
    pub start: Trip,
    pub fate: Fate,
    /// A move at which something other than settling happens, such as the first visit to a room.
    pub landmark: u64,
}

impl Walk {
    /// The trip that follows this walk for `moves` moves from its start.
    pub fn after(self, moves: u64) -> Trip {
        Trip { moves, ..self.start }
    }

    /// Whether a legal query, which has at least one move, can end before the walk settles.
    pub fn settles_late(self) -> bool {
        self.fate.lead > 1
    }

    /// The last move before the walk settles. If there is none, the first cycle counts as early.
    pub fn last_early_move(self, limit: u64) -> u64 {
        let last = if self.settles_late() { self.fate.lead - 1 } else { self.fate.cycle };
        last.min(limit)
    }

    /// Both ends of the range of moves, both sides of settling, and the end of the first cycle.
    pub fn fixed_trips(self, limit: u64) -> [Trip; 6] {
        let Fate { lead, cycle } = self.fate;
        let moments = [limit, 1, self.last_early_move(limit), lead, lead + 1, lead + cycle];
        moments.map(|moves| self.after(moves))
    }

    pub fn early_trip(self, limit: u64, random: &mut Random) -> Trip {
        let last = self.last_early_move(limit);
        self.after(match random.below(5) {
            0 | 1 if self.landmark <= last => random.around(self.landmark),
            2 => random.any_magnitude(last),
            3 => last - (random.any_magnitude(last) - 1),
            _ => random.up_to(last),
        })
    }

    pub fn late_trip(self, limit: u64, random: &mut Random) -> Trip {
        let Fate { lead, cycle } = self.fate;
        let laps = random.any_magnitude((limit / cycle).max(1));
        let moment = match random.below(9) {
            0 | 1 => self.landmark,
            2 => lead + random.below(cycle),
            // Whole laps leave a remainder of 0, whether they are counted from settling or from 0.
            3 => lead.saturating_add((laps - 1) * cycle),
            4 => laps * cycle,
            // At a power of two, a table for binary lifting ends, or an integer overflows.
            5 => 1 << random.index(limit.ilog2() + 1),
            6 => limit - (random.any_magnitude(limit) - 1),
            7 => random.any_magnitude(limit),
            _ => random.up_to(limit),
        };
        self.after(random.around(moment))
    }
}
