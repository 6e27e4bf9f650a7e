//! The worst case for a portal search: a map whose walk climbs through the periods as the carries
//! of a binary counter climb through its bits.

use farwalk_core::Trip;

use super::Random;
use super::portals::map_of;
use crate::failure::Outcome;
use crate::lists::Lists;

/// The first `levels` cities are the counter's bits, and the last of them is its *top*. City `i`
/// has period 2^i, and below the top it has one slot that leads up to city `i + 1`. Its other slots
/// lead into a path of cities of period 1, which ends in city 0.
///
/// The way from city 0 up to any level and back to city 0 always takes `lap` days, an odd number.
#[derive(Clone, Copy)]
pub struct Counter {
    levels: u32,
    lap: u32,
}

impl Counter {
    /// The counter with the most levels that has at most this many slots.
    pub fn within(slots: u32) -> Option<Self> {
        let counters = (1..).map(|levels| Self { levels, lap: (levels + 1) | 1 });
        counters.take_while(|counter| counter.slots() <= slots).last()
    }

    /// The counter that leaves half of the slots for `copied_map`. With more levels, the short
    /// periods would have few slots, so a solution could cheaply widen them to a longer period.
    pub fn for_copying(slots: u32) -> Option<Self> {
        Self::within(slots / 2)
    }

    fn slots(self) -> u32 {
        (1 << self.levels) + self.lap - 2
    }

    pub fn map(self) -> Outcome<Lists> {
        let Self { levels, lap } = self;
        let cities = levels + lap - 1;
        let period = |city: u32| -> u32 { if city < levels { 1 << city } else { 1 } };
        let target = |city: u32, day| {
            if city >= levels {
                (city + 1) % cities
            } else if city + 1 < levels && day == city.wrapping_sub(lap) % period(city) {
                city + 1
            } else {
                levels + city
            }
        };
        map_of(cities, period, target)
    }

    /// The same map, with its cities copied until each period has a similar share of `slots`. A
    /// slot leads to a random copy of its target.
    pub fn copied_map(self, slots: u32, random: &mut Random) -> Outcome<Lists> {
        let original = self.map()?;
        let lists: Vec<&[u32]> = original.iter().collect();

        let mut copies = vec![1; lists.len()];
        let mut spare_slots = slots - original.len() as u32;
        for level in (1..self.levels).rev() {
            let share_of_slots = spare_slots / (level + 1);
            let more_copies = share_of_slots >> level;
            copies[level as usize] += more_copies;
            spare_slots -= more_copies << level;
        }
        // The `lap` cities of period 1 share the slots that are left.
        for (list, count) in lists.iter().zip(&mut copies) {
            if list.len() == 1 {
                *count += spare_slots / self.lap;
            }
        }

        let mut first_copies = Vec::new();
        let mut cities = 0;
        for count in &copies {
            first_copies.push(cities);
            cities += count;
        }
        let original_list = |city| lists[first_copies.partition_point(|&first| first <= city) - 1];
        let target = |city, day: u32| {
            let to = original_list(city)[day as usize] as usize;
            first_copies[to] + random.index(copies[to])
        };
        map_of(cities, |city| original_list(city).len() as u32, target)
    }

    /// Rounds a trip down, so that it begins with a climb to the top and ends just before another.
    /// Every period is then searched, after a hop through each shorter one. Returns `None` if the
    /// counter, the day or the number of moves is too small for that.
    pub fn slowest_trip_near(self, trip: Trip) -> Option<Trip> {
        let lap = u64::from(self.lap);
        let laps_between_tops = 1 << self.levels.checked_sub(2)?;
        let round_down = |time: u64, unit: u64| time - time % unit;
        // A climb to the top begins `lap` days before a multiple of `laps_between_tops`. The first
        // legal day is 1.
        let day = round_down(trip.day, laps_between_tops).checked_sub(lap + 1)? + 1;
        let moves = round_down(trip.moves, laps_between_tops * lap).checked_sub(2)?;
        Some(Trip { city: 1, day, moves })
    }
}
