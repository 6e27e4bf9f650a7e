//! Portal maps of at most a given number of slots.

use std::iter;

use clap::ValueEnum;
use farwalk_core::Trip;
use farwalk_core::contest::MAX_DAYS;

use super::Random;
use super::counter::Counter;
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
    pub fn map(self, slots: u32, random: &mut Random) -> Outcome<Lists> {
        let map = match self {
            Self::Random => scattered(slots, &[1, 2, 4, 8, 16, 32, 64], random),
            Self::Short => scattered(slots, &[1, 2, 4], random),
            Self::Harmonic => scattered(slots, &[1, 5, 10, 100], random),
            Self::Flat => flat(slots),
            Self::Ladder => ladder(slots, random),
            Self::Wide => wide(slots),
            Self::Worst => match Counter::within(slots) {
                Some(counter) => counter.map(),
                None => flat(slots),
            },
            Self::Shares | Self::Slowest => match Counter::for_copying(slots) {
                Some(counter) => counter.copied_map(slots, random),
                None => flat(slots),
            },
        }?;
        // The slowest trips start in the first city, which must therefore keep its number.
        let fixed_labels = if self == Self::Slowest { 1 } else { 0 };
        map.relabelled(&random.labels(map.places(), fixed_labels)?)
    }

    /// Draws a query for `--uniform`.
    pub fn trip(self, slots: u32, cities: u32, max_moves: u64, random: &mut Random) -> Trip {
        let moves = if random.one_in(4) {
            random.any_magnitude(max_moves)
        } else {
            random.up_to(max_moves)
        };
        let trip = Trip { city: 1 + random.index(cities), day: random.up_to(MAX_DAYS), moves };
        if self == Self::Slowest
            && let Some(counter) = Counter::for_copying(slots)
        {
            return counter.slowest_trip_near(trip).unwrap_or(trip);
        }
        trip
    }
}

/// A map with these periods, in which slot `day` of `city` leads to `target(city, day)`.
pub fn map_of(
    cities: u32,
    period: impl Fn(u32) -> u32,
    mut target: impl FnMut(u32, u32) -> u32,
) -> Outcome<Lists> {
    // `Lists::new` asks for the links twice, so the targets, which may be random, come afterwards.
    let mut map = Lists::new(cities, |link| {
        for city in 0..cities {
            (0..period(city)).for_each(|_| link(city, 0));
        }
    })?;
    let mut city = 0;
    map.for_each_mut(|slots| {
        for (day, slot) in (0..).zip(slots) {
            *slot = target(city, day);
        }
        city += 1;
    });
    Ok(map)
}

/// Random periods and random targets. The `choices` of periods begin with 1, and rise.
fn scattered(slots: u32, choices: &[u32], random: &mut Random) -> Outcome<Lists> {
    let mut slots_left = slots;
    let periods = memory::collect(iter::from_fn(|| {
        let longest_that_fits = choices.iter().rposition(|&period| period <= slots_left)?;
        let drawn = random.below(choices.len() as u64) as usize;
        let period = choices[drawn.min(longest_that_fits)];
        slots_left -= period;
        Some(period)
    }))?;
    let cities = periods.len() as u32;
    map_of(cities, |city| periods[city as usize], |_, _| random.index(cities))
}

/// A path of cities of period 1, whose last city leads back to its middle.
fn flat(slots: u32) -> Outcome<Lists> {
    map_of(slots, |_| 1, |city, _| if city + 1 < slots { city + 1 } else { slots / 2 })
}

/// The cities of level `i` have period 2^i. Most slots lead to the next city, and one in four
/// falls back to a lower level.
fn ladder(slots: u32, random: &mut Random) -> Outcome<Lists> {
    // Each level gets `slots / levels` slots, which must be enough for a city of the top level.
    let levels = (1..).take_while(|&levels| slots / levels >= 1 << (levels - 1)).count() as u32;
    let mut level_starts = Vec::new();
    let mut cities = 0;
    for level in 0..levels {
        level_starts.push(cities);
        cities += (slots / levels) >> level;
    }
    let level_of = |city| level_starts.partition_point(|&start| start <= city) - 1;
    let target = |city, _| {
        let level_start = level_starts[level_of(city)];
        if level_start > 0 && random.one_in(4) {
            random.index(level_start)
        } else if city + 1 < cities {
            city + 1
        } else {
            level_start
        }
    };
    map_of(cities, |city| 1 << level_of(city), target)
}

/// A ring of an odd number of cities, in which only city 0 has a long period, a power of two. The
/// two numbers share no factor, so the length of the cycle is their product.
fn wide(slots: u32) -> Outcome<Lists> {
    let period = 1 << (slots - 1).max(1).ilog2();
    let cities = slots.saturating_sub(period + 1) | 1;
    map_of(cities, |city| if city == 0 { period } else { 1 }, |city, _| (city + 1) % cities)
}
