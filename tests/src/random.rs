//! Seeded maps and queries.

use std::ops::Range;

use farwalk_core::Trip;
use fastrand::Rng;

use crate::{Case, Map};

/// A generator for each seed.
pub fn seeds(seeds: Range<u64>) -> impl Iterator<Item = Rng> {
    seeds.map(Rng::with_seed)
}

/// Of any magnitude, and often next to 0 or 2^64.
pub fn number(rng: &mut Rng) -> u64 {
    let magnitude = rng.u64(..) >> rng.u32(..64);
    if rng.u8(..4) == 0 { !magnitude } else { magnitude }
}

/// Exactly this many slots, in harmonic periods.
pub fn portals(rng: &mut Rng, slots: usize) -> Map {
    let mut choices = vec![if slots.is_multiple_of(3) && rng.bool() { 3 } else { 1 }];
    let largest_factor = rng.usize(2..=5);
    for _ in 0..rng.usize(..7) {
        choices.push(choices.last().unwrap() * rng.usize(2..=largest_factor));
    }
    let (mut periods, mut left) = (Vec::new(), slots);
    while left > 0 {
        choices.retain(|&period| period <= left);
        // Short periods are commoner, so that each has many cities.
        periods.push(choices[rng.usize(..choices.len()).min(rng.usize(..choices.len()))]);
        left -= periods.last().unwrap();
    }
    // In order of period and with near targets, a walk stays long in one forest.
    if rng.bool() {
        periods.sort_unstable();
    }
    let cities = periods.len() as u32;
    let (reach, rarity) = (rng.u32(1..=4), 1 << rng.u32(..7));
    let mut target = |city: u32| match rng.u32(..rarity) {
        0 => rng.u32(1..=cities),
        _ => (city + rng.u32(..reach)) % cities + 1,
    };
    let list = |(city, period)| (0..period).map(|_| target(city)).collect();
    Map::portals((1..).zip(periods).map(list).collect())
}

/// Up to 8 cities, whose periods need not divide each other.
pub fn any_periods(rng: &mut Rng) -> Map {
    let (cities, longest) = (rng.u32(1..=8), rng.usize(2..=10));
    let list = |_| (0..rng.usize(1..=longest)).map(|_| rng.u32(1..=cities)).collect();
    Map::portals((0..cities).map(list).collect())
}

/// A few places of a map, or many, or none. Some may come twice.
pub fn places(rng: &mut Rng, map: &Map) -> Vec<u32> {
    let count = if rng.bool() { 1 } else { rng.u32(..=map.places()) };
    (0..count).map(|_| rng.u32(1..=map.places())).collect()
}

/// From a path to a star, with any start.
pub fn tree(rng: &mut Rng, rooms: u32) -> Map {
    if rooms == 1 {
        return Map::maze(vec![vec![1]]);
    }
    let (reach, has_hubs) = (1 << rng.u32(..=rooms.ilog2()), rng.u8(..3) == 0);
    let mut exits = Vec::new();
    for room in 1..rooms {
        let near = rng.u32(..room.min(reach));
        let parent = if has_hubs { near } else { room - 1 - near };
        exits.extend([(room, parent), (parent, room)]);
    }
    shuffled(rng, rooms, exits)
}

/// Connected and balanced, with `rooms + extra` exits: a ring, and closed walks.
pub fn balanced(rng: &mut Rng, rooms: u32, mut extra: u32) -> Map {
    let mut exits: Vec<_> = (0..rooms).map(|room| (room, (room + 1) % rooms)).collect();
    while extra > 0 {
        let walk: Vec<u32> = (0..rng.u32(1..=extra.min(5))).map(|_| rng.u32(..rooms)).collect();
        exits.extend(walk.iter().copied().zip(walk.iter().copied().cycle().skip(1)));
        extra -= walk.len() as u32;
    }
    shuffled(rng, rooms, exits)
}

/// A small maze that need not be balanced: a ring, and any exits.
pub fn one_way(rng: &mut Rng) -> Map {
    let rooms = rng.u32(1..9);
    let mut exits: Vec<_> = (0..rooms).map(|room| (room, (room + 1) % rooms)).collect();
    exits.extend((0..rng.u32(..10)).map(|_| (rng.u32(..rooms), rng.u32(..rooms))));
    shuffled(rng, rooms, exits)
}

/// A tree, or a balanced maze.
pub fn maze(rng: &mut Rng, rooms: u32) -> Map {
    let extra = rng.u32(..=2 * rooms);
    if rng.bool() { tree(rng, rooms) } else { balanced(rng, rooms, extra) }
}

/// A map of either kind, with up to this many slots or rooms.
pub fn map(rng: &mut Rng, max_size: u32) -> Map {
    let size = rng.u32(1..=max_size);
    if rng.bool() { portals(rng, size as usize) } else { maze(rng, size) }
}

pub fn queries(rng: &mut Rng, map: Map, count: usize) -> Case {
    let trip = |_| {
        let moves = if rng.bool() { number(rng) } else { rng.u64(..=8 * u64::from(map.links())) };
        Trip { city: rng.u32(1..=map.places()), day: number(rng), moves }
    };
    Case { trips: (0..count).map(trip).collect(), map }
}

/// A [`map`] with queries. A maze starts in room 1, as text does unless told otherwise.
pub fn case(rng: &mut Rng, max_size: u32, count: usize) -> Case {
    let map = Map { start: 1, ..map(rng, max_size) };
    queries(rng, map, count)
}

/// `exits` count rooms from 0.
pub fn shuffled(rng: &mut Rng, rooms: u32, mut exits: Vec<(u32, u32)>) -> Map {
    let mut labels: Vec<u32> = (1..=rooms).collect();
    rng.shuffle(&mut labels);
    rng.shuffle(&mut exits);
    let mut lists = vec![Vec::new(); rooms as usize];
    for (from, to) in exits {
        lists[labels[from as usize] as usize - 1].push(labels[to as usize]);
    }
    Map { start: rng.u32(1..=rooms), ..Map::maze(lists) }
}

/// Changes, inserts or removes a few bytes, taking new ones from `pieces`.
pub fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>, pieces: &[&[u8]]) {
    for _ in 0..rng.u8(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..3));
        bytes.splice(start..end, rng.choice(pieces).unwrap().iter().copied());
    }
}
