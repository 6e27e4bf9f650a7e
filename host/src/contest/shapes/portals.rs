//! Portal maps of at most a given number of slots.

use std::iter;

use clap::ValueEnum;
use farwalk_core::Trip;
use farwalk_core::contest::MAX_DAYS;

use super::Random;
use crate::failure::Outcome;
use crate::lists::Lists;
use crate::solve::memory;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum PortalsShape {
    /// Periods up to 64, and targets anywhere
    #[default]
    Random,
    /// Periods up to 4, and targets anywhere
    Short,
    /// Every period is 1: a long tail that runs into a long cycle
    Flat,
    /// An equal share of the slots for every period, rarely left upward
    Ladder,
    /// One huge period on an odd ring of period 1: the longest cycle
    Wide,
    /// Periods 1, 5, 10 and 100, which no contest allows
    Harmonic,
    /// Every descent climbs back through all the periods
    Worst,
    /// The same, with its cities copied until each period has a like share of the slots
    Shares,
    /// Shares, whose --uniform trips each take the most hops that there can be
    Slowest,
}

impl PortalsShape {
    pub fn lists(self, slots: u32, random: &mut Random) -> Outcome<Lists> {
        let lists = match self {
            Self::Random => scattered(slots, &[1, 2, 4, 8, 16, 32, 64], random),
            Self::Short => scattered(slots, &[1, 2, 4], random),
            Self::Harmonic => scattered(slots, &[1, 5, 10, 100], random),
            Self::Flat => flat(slots),
            Self::Ladder => ladder(slots, random),
            Self::Wide => wide(slots),
            Self::Worst => Counter::within(slots).map_or_else(|| flat(slots), Counter::lists),
            Self::Shares | Self::Slowest => shares(slots, random),
        }?;
        lists.relabelled(&random.labels(lists.places(), (self == Self::Slowest).into())?)
    }

    pub fn trip(self, size: u32, cities: u32, max: u64, random: &mut Random) -> Trip {
        let is_any_length = random.below(4) == 0;
        let moves = if is_any_length { random.any_magnitude(max) } else { random.up_to(max) };
        let trip = Trip { city: 1 + random.index(cities), day: random.up_to(MAX_DAYS), moves };
        let counter = (self == Self::Slowest).then(|| Counter::of_shares(size)).flatten();
        counter.and_then(|counter| counter.slowest_near(trip)).unwrap_or(trip)
    }
}

/// A map with these periods, whose slot `day` of `city` leads to `target(city, day)`.
fn map(
    cities: u32,
    period: impl Fn(u32) -> u32,
    mut target: impl FnMut(u32, u32) -> u32,
) -> Outcome<Lists> {
    let mut lists = Lists::new(cities, |link| {
        (0..cities).for_each(|city| (0..period(city)).for_each(|_| link(city, 0)))
    })?;
    let mut city = 0;
    lists.for_each_mut(|slots| {
        (0..).zip(slots).for_each(|(day, slot)| *slot = target(city, day));
        city += 1;
    });
    Ok(lists)
}

/// `choices` begins with 1, and rises.
fn scattered(slots: u32, choices: &[u32], random: &mut Random) -> Outcome<Lists> {
    let mut left = slots;
    let periods = memory::collect(iter::from_fn(|| {
        let longest_that_fits = choices.partition_point(|&period| period <= left).checked_sub(1)?;
        let period = choices[longest_that_fits.min(random.below(choices.len() as u64) as usize)];
        left -= period;
        Some(period)
    }))?;
    let cities = periods.len() as u32;
    map(cities, |city| periods[city as usize], |_, _| random.index(cities))
}

fn flat(slots: u32) -> Outcome<Lists> {
    map(slots, |_| 1, |city, _| if city + 1 < slots { city + 1 } else { slots / 2 })
}

fn ladder(slots: u32, random: &mut Random) -> Outcome<Lists> {
    let levels = (1..).take_while(|&levels| slots / levels >= 1 << (levels - 1)).count() as u32;
    let mut firsts = vec![0];
    for level in 0..levels {
        firsts.push(firsts[level as usize] + ((slots / levels) >> level));
    }
    let cities = firsts[levels as usize];
    let level_of = |city| firsts.partition_point(|&first| first <= city) - 1;
    let target = |city, _| match firsts[level_of(city)] {
        lower @ 1.. if random.below(4) == 0 => random.index(lower),
        _ if city + 1 < cities => city + 1,
        first => first,
    };
    map(cities, |city| 1 << level_of(city), target)
}

fn wide(slots: u32) -> Outcome<Lists> {
    let period = 1 << (slots - 1).max(1).ilog2();
    let cities = slots.saturating_sub(period + 1) | 1;
    map(cities, |city| if city == 0 { period } else { 1 }, |city, _| (city + 1) % cities)
}

/// City `i` of the first `levels` has period 2^i and one slot that leads up. Its other slots lead
/// into a chain that comes back to city 0, and from there up to city `i`, after an odd `lap` of
/// days. So the climbs go as high as the carries of a binary counter.
#[derive(Clone, Copy)]
struct Counter {
    levels: u32,
    lap: u32,
}

impl Counter {
    fn within(slots: u32) -> Option<Self> {
        let counters = (1..).map(|levels| Self { levels, lap: (levels + 1) | 1 });
        counters.take_while(|counter| (1 << counter.levels) + counter.lap - 2 <= slots).last()
    }

    /// With more levels the short periods would have few slots, and be cheap to widen away.
    fn of_shares(slots: u32) -> Option<Self> {
        Self::within(slots / 2)
    }

    fn lists(self) -> Outcome<Lists> {
        let Self { levels, lap } = self;
        let cities = levels + lap - 1;
        let target = |city: u32, day| match city + 1 {
            next if next > levels => next % cities,
            next if next < levels && day == city.wrapping_sub(lap) % (1 << city) => next,
            _ => levels + city,
        };
        map(cities, |city| if city < levels { 1 << city } else { 1 }, target)
    }

    /// From one climb to the top until just before another. Every period is then searched, after a
    /// hop through each shorter one.
    fn slowest_near(self, trip: Trip) -> Option<Trip> {
        let (laps, lap) = (1 << self.levels.checked_sub(2)?, u64::from(self.lap));
        let before = |time: u64, unit: u64, less| (time - time % unit).checked_sub(less);
        let (day, moves) = (before(trip.day, laps, lap + 1)?, before(trip.moves, laps * lap, 2)?);
        Some(Trip { city: 1, day: day + 1, moves })
    }
}

fn shares(slots: u32, random: &mut Random) -> Outcome<Lists> {
    let Some(counter) = Counter::of_shares(slots) else { return flat(slots) };
    let original = counter.lists()?;
    let lists: Vec<&[u32]> = original.iter().collect();
    let (mut copies, mut spare) = (vec![1; lists.len()], slots - original.len() as u32);
    for level in (1..counter.levels).rev() {
        let more = (spare / (level + 1)) >> level;
        (copies[level as usize], spare) = (1 + more, spare - (more << level));
    }
    let mut firsts = vec![0];
    for (list, copies) in lists.iter().zip(&mut copies) {
        *copies += if list.len() == 1 { spare / counter.lap } else { 0 };
        firsts.push(firsts[firsts.len() - 1] + *copies);
    }
    let original = |city| lists[firsts.partition_point(|&first| first <= city) - 1];
    let target = |city: u32, day: u32| {
        let to = original(city)[day as usize] as usize;
        firsts[to] + random.index(copies[to])
    };
    map(firsts[lists.len()], |city| original(city).len() as u32, target)
}
