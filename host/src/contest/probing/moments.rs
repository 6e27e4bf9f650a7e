//! How many steps each query asks about, for either kind of walk.

use crate::contest::shapes::Random;

/// A walk whose whole state repeats every `cycle` steps, from `settles_after` on.
#[derive(Clone, Copy)]
pub struct Moments {
    pub settles_after: u64,
    pub cycle: u64,
}

/// Whether this query, counted from 0, comes before the walk settles. Every second one does.
pub fn is_early(query: u64) -> bool {
    query.is_multiple_of(2)
}

impl Moments {
    /// Whether a legal query, which has at least one step, can come before the walk settles.
    pub fn settles_late(self) -> bool {
        self.settles_after > 1
    }

    /// A step count in `1..=limit`. `landmark` is one more moment that is worth a look.
    pub fn steps(self, query: u64, landmark: u64, limit: u64, random: &mut Random) -> u64 {
        let Self { settles_after, cycle } = self;
        // A walk that is settled from the start has its first cycle probed instead.
        let early_end = if self.settles_late() { settles_after - 1 } else { cycle };
        let last = if is_early(query) { early_end.min(limit) } else { limit };
        let steps = match query {
            0 => 1,
            1 => limit,
            2 => last,
            3 => settles_after,
            5 => settles_after + 1,
            7 => settles_after + cycle,
            _ if is_early(query) => match random.below(4) {
                0 => random.up_to(last),
                1 => random.any_magnitude(last),
                2 => last - (random.any_magnitude(last) - 1),
                _ => around(landmark, random),
            },
            _ => self.late(landmark, limit, random),
        };
        if (1..=last).contains(&steps) { steps } else { random.up_to(last) }
    }

    fn late(self, landmark: u64, limit: u64, random: &mut Random) -> u64 {
        let Self { settles_after, cycle } = self;
        let laps = random.any_magnitude((limit / cycle).max(1));
        let moment = match random.below(8) {
            0 => landmark,
            1 => settles_after + random.below(cycle),
            // Where a remainder is 0, counted from either beginning.
            2 => settles_after.saturating_add((laps - 1) * cycle),
            3 => laps * cycle,
            // Where a table of doublings ends, or a type overflows.
            4 => 1 << random.index(limit.ilog2() + 1),
            5 => limit - (random.any_magnitude(limit) - 1),
            6 => random.any_magnitude(limit),
            _ => random.up_to(limit),
        };
        around(moment, random)
    }
}

/// The moment itself, or one of its two neighbours.
pub fn around(moment: u64, random: &mut Random) -> u64 {
    moment.saturating_add(random.below(3)).saturating_sub(1)
}
