//! The moments that are worth asking about, in either kind of walk.

use farwalk_core::{Fate, Trip};

use crate::contest::shapes::Random;

/// What is particular to a kind of map.
pub trait Probe {
    /// A walk to ask about, before it settles or at any time.
    fn walk(&self, is_early: bool, random: &mut Random) -> Walk;

    /// The trips that are not left to chance.
    fn fixed(&self, limit: u64, random: &mut Random) -> Vec<Trip>;
}

#[derive(Clone, Copy)]
pub struct Walk {
    pub start: Trip,
    pub fate: Fate,
    /// One more moment at which something changes.
    pub landmark: u64,
}

impl Walk {
    pub fn after(self, moves: u64) -> Trip {
        Trip { moves, ..self.start }
    }

    /// Whether a legal query, which has at least one step, can come before the walk settles.
    pub fn settles_late(self) -> bool {
        self.fate.lead > 1
    }

    /// The last step before it settles. A walk that is settled from the start has its first cycle
    /// probed instead.
    pub fn last_early(self, limit: u64) -> u64 {
        limit.min(if self.settles_late() { self.fate.lead - 1 } else { self.fate.cycle })
    }

    pub fn fixed(self, limit: u64) -> [Trip; 6] {
        let Fate { lead, cycle } = self.fate;
        [limit, 1, self.last_early(limit), lead, lead + 1, lead + cycle].map(|to| self.after(to))
    }

    pub fn early(self, limit: u64, random: &mut Random) -> Trip {
        let last = self.last_early(limit);
        self.after(match random.below(5) {
            0 | 1 if self.landmark <= last => around(self.landmark, random),
            2 => random.any_magnitude(last),
            3 => last - (random.any_magnitude(last) - 1),
            _ => random.up_to(last),
        })
    }

    pub fn late(self, limit: u64, random: &mut Random) -> Trip {
        let Fate { lead, cycle } = self.fate;
        let laps = random.any_magnitude((limit / cycle).max(1));
        let moment = match random.below(9) {
            0 | 1 => self.landmark,
            2 => lead + random.below(cycle),
            // Where a remainder is 0, counted from either beginning.
            3 => lead.saturating_add((laps - 1) * cycle),
            4 => laps * cycle,
            // Where a table of doublings ends, or a type overflows.
            5 => 1 << random.index(limit.ilog2() + 1),
            6 => limit - (random.any_magnitude(limit) - 1),
            7 => random.any_magnitude(limit),
            _ => random.up_to(limit),
        };
        self.after(around(moment, random))
    }
}

/// The moment itself, or one of its two neighbours.
pub fn around(moment: u64, random: &mut Random) -> u64 {
    moment.saturating_add(random.below(3)).saturating_sub(1)
}
