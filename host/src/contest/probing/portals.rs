//! A trip changes where it enters its cycle, and where the days of a period begin again.

use farwalk_core::contest::MAX_DAYS;
use farwalk_core::{Portals, Trip};

use super::walk::{Probe, Walk, around};
use crate::contest::shapes::Random;
use crate::failure::Outcome;
use crate::lists::Lists;
use crate::solve::memory;

const MEASURED: usize = 256;

pub struct Walks<'a> {
    portals: Portals<'a>,
    /// Those that settle late, if any do.
    measured: Vec<Walk>,
}

impl<'a> Walks<'a> {
    pub fn new(portals: Portals<'a>, lists: &Lists, random: &mut Random) -> Outcome<Self> {
        // Nothing leads to such a city, so its walk may be the only one that settles late.
        let mut source = first_source(lists)?;
        let measure = |_| {
            let city = source.take().unwrap_or_else(|| 1 + random.index(portals.cities()));
            let start = Trip { city, day: random.index(portals.longest_period()).into(), moves: 0 };
            Walk { start, fate: portals.fate(start).expect("the city is the map's"), landmark: 0 }
        };
        let mut measured: Vec<Walk> = (0..MEASURED).map(measure).collect();
        if measured.iter().any(|walk| walk.settles_late()) {
            measured.retain(|walk| walk.settles_late());
        }
        Ok(Self { portals, measured })
    }

    /// A day of any magnitude within the contest's limits, on which every city acts as on `day`.
    fn legal_day(&self, day: u64, random: &mut Random) -> u64 {
        let period = u64::from(self.portals.longest_period());
        let first = (day + period - 1) % period + 1;
        first + period * (random.any_magnitude((MAX_DAYS - first) / period + 1) - 1)
    }

    fn any_city(&self, random: &mut Random) -> u32 {
        1 + random.index(self.portals.cities())
    }
}

impl Probe for Walks<'_> {
    /// A measured walk, joined at its start or later, but while it still settles late.
    fn walk(&self, is_early: bool, random: &mut Random) -> Walk {
        let mut walk = self.measured[random.below(self.measured.len() as u64) as usize];
        let moves = random.any_magnitude(walk.fate.lead.saturating_sub(1).max(1)) - 1;
        walk.fate.lead -= moves;
        let (city, day) = match random.below(4) {
            // Some trips start anywhere instead, so that all of the map is asked about.
            0 if !is_early => (self.any_city(random), random.up_to(MAX_DAYS)),
            1 if !is_early => (self.any_city(random), around(self.legal_day(0, random), random)),
            _ => (
                self.portals.city_after(walk.after(moves)).expect("the city is the map's"),
                self.legal_day(walk.start.day + moves, random),
            ),
        };
        let start = Trip { city, day: day.clamp(1, MAX_DAYS), moves: 0 };
        let period = self.portals.targets(self.any_city(random)).len() as u64;
        Walk { start, landmark: period - start.day % period, ..walk }
    }

    fn fixed(&self, limit: u64, random: &mut Random) -> Vec<Trip> {
        // Where the cycle divides a lost power of two, only a trip that seems to be early shows it.
        let walk = self.walk(true, random);
        let overflows = [32, limit.ilog2()].map(|bits| walk.after((1 << bits) + 1));
        let ends = [(MAX_DAYS, limit), (1, random.up_to(limit))];
        let ends = ends.map(|(day, moves)| Trip { city: self.any_city(random), day, moves });
        [ends, overflows].concat()
    }
}

/// The first city that no slot leads to.
fn first_source(lists: &Lists) -> Outcome<Option<u32>> {
    let mut is_target = memory::filled(false, lists.places() as usize)?;
    lists.iter().flatten().for_each(|&to| is_target[to as usize] = true);
    Ok((1..).zip(is_target).find_map(|(city, is_target)| (!is_target).then_some(city)))
}
