//! A trip changes where it enters its cycle, and where the days of a period begin again.

use farwalk_core::contest::MAX_DAYS;
use farwalk_core::{Error, Fate, Portals, PortalsBuilder, Trip};

use super::moments::{Moments, around, is_early};
use crate::contest::shapes::Random;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::Pages;

/// Larger maps have fewer walks measured.
const WALKS_TIMES_CITIES: u32 = 1 << 22;
const FEWEST_WALKS: u32 = 4;
const MOST_WALKS: u32 = 1024;

pub struct PortalsProbe<'a> {
    portals: Portals<'a>,
    /// Those that settle late, if any do.
    walks: Vec<Walk>,
    limit: u64,
}

#[derive(Clone, Copy)]
struct Walk {
    city: u32,
    day: u64,
    moments: Moments,
}

impl<'a> PortalsProbe<'a> {
    pub fn new(
        lists: &Lists,
        limit: u64,
        arena: &'a mut Pages,
        random: &mut Random,
    ) -> Outcome<Self> {
        let portals = build(lists, arena).map_err(Failure::new)?;
        let mut probe = Self { portals, walks: Vec::new(), limit };
        // Nothing leads to such a city, so its walk may be the only one that settles late.
        let mut source = first_source(lists);
        for _ in 0..(WALKS_TIMES_CITIES / portals.cities()).clamp(FEWEST_WALKS, MOST_WALKS) {
            let city = source.take().unwrap_or_else(|| probe.any_city(random));
            probe.walks.push(probe.measure(city, random.below(probe.longest_period())));
        }
        if probe.walks.iter().any(|walk| walk.moments.settles_late()) {
            probe.walks.retain(|walk| walk.moments.settles_late());
        }
        Ok(probe)
    }

    /// The trip of this query, counted from 0.
    pub fn trip(&self, query: u64, random: &mut Random) -> Trip {
        let walk = self.any_walk(random);
        let (city, day) = match query {
            1 => (self.any_city(random), MAX_DAYS),
            9 => (self.any_city(random), 1),
            // Some trips start anywhere, so that all of the map is asked about.
            10.. if !is_early(query) && random.below(2) == 0 => {
                let day = around(self.legal_day(0, random), random);
                (self.any_city(random), day.clamp(1, MAX_DAYS))
            }
            _ => (walk.city, self.legal_day(walk.day, random)),
        };
        let period = self.portals.targets(self.any_city(random)).len() as u64;
        let period_begins = period - day % period;
        Trip { city, day, moves: walk.moments.steps(query, period_begins, self.limit, random) }
    }

    /// A measured walk, joined at its start or later, but while it still settles late.
    fn any_walk(&self, random: &mut Random) -> Walk {
        let Walk { city, day, mut moments } =
            self.walks[random.below(self.walks.len() as u64) as usize];
        let moves = random.any_magnitude(moments.settles_after.saturating_sub(1).max(1)) - 1;
        moments.settles_after -= moves;
        Walk { city: self.city_after(city, day, moves), day: day + moves, moments }
    }

    /// A day of any magnitude within the contest's limits, on which every city acts as on `day`.
    fn legal_day(&self, day: u64, random: &mut Random) -> u64 {
        let period = self.longest_period();
        let first = (day + period - 1) % period + 1;
        first + period * (random.any_magnitude((MAX_DAYS - first) / period + 1) - 1)
    }

    fn measure(&self, city: u32, day: u64) -> Walk {
        let fate = self.portals.fate(Trip { city, day, moves: 0 });
        let Fate { lead, cycle } = fate.expect("the city is one of the map's");
        Walk { city, day, moments: Moments { settles_after: lead, cycle } }
    }

    fn city_after(&self, city: u32, day: u64, moves: u64) -> u32 {
        self.portals.city_after(Trip { city, day, moves }).expect("the city is one of the map's")
    }

    fn any_city(&self, random: &mut Random) -> u32 {
        1 + random.index(self.portals.cities())
    }

    fn longest_period(&self) -> u64 {
        self.portals.longest_period().into()
    }
}

fn build<'a>(lists: &Lists, arena: &'a mut Pages) -> Result<Portals<'a>, Error> {
    let mut builder = PortalsBuilder::new(arena, lists.places())?;
    builder.periods(lists.iter().map(|targets| targets.len() as u32))?;
    builder.targets(lists.iter().flatten().map(|to| to + 1))?;
    builder.finish()
}

/// The first city that no slot leads to.
fn first_source(lists: &Lists) -> Option<u32> {
    let mut is_target = vec![false; lists.places() as usize];
    lists.iter().flatten().for_each(|&to| is_target[to as usize] = true);
    (1..).zip(is_target).find_map(|(city, is_target)| (!is_target).then_some(city))
}
