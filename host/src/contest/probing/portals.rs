//! The landmarks of a portal walk: where it enters its cycle, and where a period begins again.

use farwalk_core::contest::MAX_DAYS;
use farwalk_core::{Portals, Trip};

use super::walk::{Phase, Walk, Walks};
use crate::contest::shapes::Random;
use crate::failure::Outcome;
use crate::lists::Lists;
use crate::solve::memory;

/// The number of random walks whose fate is looked up.
const SAMPLE_LEN: usize = 256;

pub struct PortalWalks<'a> {
    portals: Portals<'a>,
    /// The sampled walks that settle late, or all of them if none does.
    sample: Vec<Walk>,
}

impl<'a> PortalWalks<'a> {
    pub fn new(portals: Portals<'a>, map: &Lists, random: &mut Random) -> Outcome<Self> {
        // The sample begins with a source, a city that no slot leads to. Its walk may be the only
        // one that settles late.
        let mut source = first_source(map)?;
        let mut sample = Vec::with_capacity(SAMPLE_LEN);
        for _ in 0..SAMPLE_LEN {
            let city = source.take().unwrap_or_else(|| 1 + random.index(portals.cities()));
            let day = random.index(portals.longest_period()).into();
            let start = Trip { city, day, moves: 0 };
            let fate = portals.fate(start).expect("the city is the map's");
            sample.push(Walk { start, fate, landmark: 0 });
        }
        if sample.iter().any(|walk| walk.settles_late()) {
            sample.retain(|walk| walk.settles_late());
        }
        Ok(Self { portals, sample })
    }

    /// A day of any magnitude within the contest's limits, on which every city acts as on `day`.
    fn day_like(&self, day: u64, random: &mut Random) -> u64 {
        let period = u64::from(self.portals.longest_period());
        let first = (day + period - 1) % period + 1;
        let choices = (MAX_DAYS - first) / period + 1;
        first + period * (random.any_magnitude(choices) - 1)
    }

    fn any_city(&self, random: &mut Random) -> u32 {
        1 + random.index(self.portals.cities())
    }
}

impl Walks for PortalWalks<'_> {
    /// Joins a sampled walk at its start or later, but while it still settles late.
    fn choose(&self, phase: Phase, random: &mut Random) -> Walk {
        let walk = self.sample[random.below(self.sample.len() as u64) as usize];
        let skipped = random.any_magnitude(walk.fate.lead.saturating_sub(1).max(1)) - 1;
        let mut fate = walk.fate;
        fate.lead -= skipped;

        let (city, day) = match (random.below(4), phase) {
            // Some trips start anywhere instead, so that all of the map is asked about. They keep
            // the sampled walk's fate, which is then only a guess.
            (0, Phase::Any) => (self.any_city(random), random.up_to(MAX_DAYS)),
            (1, Phase::Any) => {
                let city = self.any_city(random);
                let start_of_period = self.day_like(0, random);
                (city, random.around(start_of_period))
            }
            _ => {
                let city = self.portals.city_after(walk.after(skipped));
                let day = self.day_like(walk.start.day + skipped, random);
                (city.expect("the city is the map's"), day)
            }
        };
        let start = Trip { city, day: day.clamp(1, MAX_DAYS), moves: 0 };
        let period = self.portals.targets(self.any_city(random)).len() as u64;
        let moves_until_period_restarts = period - start.day % period;
        Walk { start, fate, landmark: moves_until_period_restarts }
    }

    /// Trips on the last and the first day, and just past two powers of two.
    fn fixed_trips(&self, limit: u64, random: &mut Random) -> Vec<Trip> {
        let walk = self.choose(Phase::Early, random);
        let any_moves = random.up_to(limit);
        vec![
            Trip { city: self.any_city(random), day: MAX_DAYS, moves: limit },
            Trip { city: self.any_city(random), day: 1, moves: any_moves },
            // These trips catch a solution that drops a high bit of the moves. Even if that bit is
            // a whole number of cycles, the one move that is left may end before the walk settles.
            walk.after((1 << 32) + 1),
            walk.after((1 << limit.ilog2()) + 1),
        ]
    }
}

/// The first city that no slot leads to, counted from 1.
fn first_source(map: &Lists) -> Outcome<Option<u32>> {
    let mut is_target = memory::filled(false, map.places() as usize)?;
    for &to in map.iter().flatten() {
        is_target[to as usize] = true;
    }
    Ok(is_target.iter().position(|&is_target| !is_target).map(|city| city as u32 + 1))
}
