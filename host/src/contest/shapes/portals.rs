//! Portal maps of at most a given number of slots.

use clap::ValueEnum;

use super::Random;
use crate::failure::Outcome;
use crate::lists::Lists;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum PortalsShape {
    /// Periods up to 64, and targets anywhere
    #[default]
    Random,
    /// Every period is 1: a long tail that runs into a long cycle
    Flat,
    /// An equal share of the slots for every period, rarely left upward
    Ladder,
    /// One huge period on an odd ring of period 1: the longest cycle
    Wide,
    /// Periods 1, 5, 10 and 100, which no contest allows
    Harmonic,
    /// Every descent climbs back through all the periods: the most hops
    Worst,
}

impl PortalsShape {
    pub fn lists(self, slots: u32, random: &mut Random) -> Outcome<Lists> {
        let lists = match self {
            Self::Random => scattered(slots, &[1, 2, 4, 8, 16, 32, 64], random),
            Self::Harmonic => scattered(slots, &[1, 5, 10, 100], random),
            Self::Flat => flat(slots),
            Self::Ladder => ladder(slots, random),
            Self::Wide => wide(slots),
            Self::Worst => worst(slots),
        }?;
        lists.relabelled(&random.labels(lists.places(), 0))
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
    let (mut periods, mut left) = (Vec::new(), slots);
    while left > 0 {
        let longest_that_fits = choices.partition_point(|&period| period <= left) - 1;
        let period = choices[longest_that_fits.min(random.below(choices.len() as u64) as usize)];
        periods.push(period);
        left -= period;
    }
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

/// City `i` of the first few has period 2^i and one slot that leads up. Its other slots lead into
/// a chain that comes back to city 0, and from there up to city `i`, after an odd `lap` of days.
fn worst(slots: u32) -> Outcome<Lists> {
    let lap_of = |levels: u32| (levels + 1) | 1;
    let fits = |&levels: &u32| (1 << levels) - 1 + lap_of(levels) - 1 <= slots;
    let Some(levels) = (1..).take_while(fits).last() else { return flat(slots) };
    let lap = lap_of(levels);
    let cities = levels + lap - 1;
    let target = |city: u32, day| match city + 1 {
        next if next > levels => next % cities,
        next if next < levels && day == city.wrapping_sub(lap) % (1 << city) => next,
        _ => levels + city,
    };
    map(cities, |city| if city < levels { 1 << city } else { 1 }, target)
}
