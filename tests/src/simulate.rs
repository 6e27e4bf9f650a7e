//! Both walks by their definitions, one step at a time. Nothing here is shared with farwalk.

use farwalk_core::{Fate, Kind, Trip};

use crate::Map;

pub trait Walker: Clone + PartialEq {
    fn step(&mut self, map: &Map);
    fn place(&self) -> u32;
}

#[derive(Clone, PartialEq)]
pub struct Traveller {
    city: u32,
    /// Modulo `week`, the least common multiple of the periods.
    day: u64,
    week: u64,
}

impl Traveller {
    pub fn new(map: &Map, city: u32, day: u64) -> Self {
        let common = |week: u64, list: &Vec<u32>| {
            (1..).map(|weeks| weeks * week).find(|days| days % list.len() as u64 == 0).unwrap()
        };
        let week = map.lists.iter().fold(1, common);
        Self { city, day: day % week, week }
    }
}

impl Walker for Traveller {
    fn step(&mut self, map: &Map) {
        let targets = &map.lists[self.city as usize - 1];
        self.city = targets[self.day as usize % targets.len()];
        self.day = (self.day + 1) % self.week;
    }

    fn place(&self) -> u32 {
        self.city
    }
}

#[derive(Clone, PartialEq)]
pub struct Rotors {
    room: u32,
    /// For each room, a place in its list.
    pub pointers: Vec<usize>,
}

impl Rotors {
    pub fn new(map: &Map) -> Self {
        Self { room: map.start, pointers: vec![0; map.lists.len()] }
    }
}

impl Walker for Rotors {
    fn step(&mut self, map: &Map) {
        let room = self.room as usize - 1;
        self.pointers[room] = (self.pointers[room] + 1) % map.lists[room].len();
        self.room = map.lists[room][self.pointers[room]];
    }

    fn place(&self) -> u32 {
        self.room
    }
}

/// The places of a walk, from its start on.
pub fn places(map: &Map, mut walker: impl Walker) -> impl Iterator<Item = u32> {
    std::iter::repeat_with(move || {
        let place = walker.place();
        walker.step(map);
        place
    })
}

/// A walk up to where its whole state first repeats.
pub struct Walk {
    pub places: Vec<u32>,
    pub settles_after: u64,
}

impl Walk {
    pub fn of_portals(map: &Map, city: u32, day: u64) -> Self {
        Self::of(map, Traveller::new(map, city, day))
    }

    pub fn of_maze(map: &Map) -> Self {
        Self::of(map, Rotors::new(map))
    }

    /// Brent's cycle search.
    fn of(map: &Map, start: impl Walker) -> Self {
        let (mut behind, mut ahead) = (start.clone(), start.clone());
        let (mut cycle_len, mut patience) = (0, 1);
        loop {
            ahead.step(map);
            cycle_len += 1;
            if ahead == behind {
                break;
            } else if cycle_len == patience {
                (behind, cycle_len, patience) = (ahead.clone(), 0, 2 * patience);
            }
        }
        let (mut behind, mut ahead, mut settles_after) = (start.clone(), start.clone(), 0);
        (0..cycle_len).for_each(|_| ahead.step(map));
        while behind != ahead {
            behind.step(map);
            ahead.step(map);
            settles_after += 1;
        }
        let places = places(map, start).take(settles_after + cycle_len).collect();
        Self { places, settles_after: settles_after as u64 }
    }

    pub fn cycle(&self) -> &[u32] {
        &self.places[self.settles_after as usize..]
    }

    pub fn after(&self, steps: impl Into<u128>) -> u32 {
        let steps = steps.into();
        match steps.checked_sub(self.settles_after.into()) {
            Some(settled) => self.cycle()[(settled % self.cycle().len() as u128) as usize],
            None => self.places[steps as usize],
        }
    }

    /// Every step count until the walk has repeated, and a cycle's worth below 2^64.
    pub fn telling_steps(&self) -> impl Iterator<Item = u64> + use<> {
        let cycle_len = self.cycle().len() as u64;
        (0..=self.places.len() as u64 + 1).chain(u64::MAX - cycle_len..=u64::MAX)
    }

    /// The walk that a query to this map asks about.
    pub fn of_trip(map: &Map, trip: Trip) -> Self {
        match map.kind {
            Kind::Portals => Self::of_portals(map, trip.city, trip.day),
            Kind::Maze => Self::of_maze(map),
        }
    }

    pub fn fate(&self, steps: u64) -> Fate {
        Fate { lead: self.settles_after.saturating_sub(steps), cycle: self.cycle().len() as u64 }
    }

    /// The steps after the first `steps` until `nth` of them have ended in one of `watched`.
    pub fn arrival(&self, watched: &[u32], steps: u64, nth: u64) -> Option<u64> {
        let (cycle_len, mut more, mut left) = (self.cycle().len() as u128, 0, u128::from(nth));
        let in_cycle = self.cycle().iter().filter(|place| watched.contains(place)).count() as u128;
        while left > 0 {
            if u128::from(steps) + more >= self.settles_after.into() {
                let laps = (left - 1).checked_div(in_cycle)?;
                (more, left) = (more + laps * cycle_len, left - laps * in_cycle);
            }
            more += 1;
            left -= u128::from(watched.contains(&self.after(u128::from(steps) + more)));
        }
        more.try_into().ok()
    }

    /// How many of steps 1 to `steps` enter each place, by its number.
    pub fn visits(&self, places: u32, steps: u64) -> Vec<u64> {
        let mut visits = vec![0; places as usize + 1];
        for step in 1..=steps.min(self.places.len() as u64) {
            let repeats = if step > self.settles_after { steps - step } else { 0 };
            visits[self.after(step) as usize] += 1 + repeats / self.cycle().len() as u64;
        }
        visits
    }
}
