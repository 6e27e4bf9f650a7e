//! Answers trips by hopping from tree to tree.
//!
//! Arithmetic wraps and loops are bounded only for the sake of corrupt images: a true index
//! never overflows or reaches a bound.

use core::hint::select_unpredictable;

use super::layout::{Node, phase};
use super::{Portals, Trip};
use crate::lanes::{Busy, LANES};
use crate::table::last_passing;
use crate::{Error, MAX_LINKS, Part};

/// The most distinct periods that a map can have, and the most paths between a node and its root.
const LEVELS: u32 = MAX_LINKS.ilog2() + 1;
/// A search lowers the longest period in reach, and so does a hop down. Between two of those, each
/// hop but one leads to a longer period.
const MAX_HOPS: u32 = LEVELS * (LEVELS + 3) / 2;
/// From this many edges on, a guess is worth its two divisions.
const LONG_PATH: u32 = 32;

/// A trip under way.
#[derive(Clone, Copy, Default)]
struct Walker {
    /// Right modulo every period that the walker can still meet.
    day: u64,
    moves_left: u64,
    city: u32,
    /// The node that it is in, once located.
    node: u32,
    period: u32,
    /// Whether its last hop came back into the tree that it left.
    on_cycle: bool,
}

impl Walker {
    #[inline]
    fn advance(&mut self, days: u64, city: u32) {
        self.city = city;
        self.day = self.day.wrapping_add(days);
        self.moves_left = self.moves_left.wrapping_sub(days);
    }
}

impl Portals<'_> {
    /// The city where a trip ends.
    ///
    /// With L distinct periods this takes at most L(L + 3)/2 hops, of which at most L include a
    /// search of O(log slots).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`].
    pub fn city_after(&self, trip: Trip) -> Result<u32, Error> {
        let mut walker = self.walker(trip)?;
        for _ in 0..LEVELS {
            for _ in 0..MAX_HOPS {
                self.locate(&mut walker);
                if !self.hop(&mut walker) {
                    break;
                }
            }
            if !self.descend(&mut walker) {
                break;
            }
        }
        Ok(walker.city)
    }

    /// [`city_after`](Self::city_after) for each trip. With the `fast` feature, trips advance
    /// together, so that their cache misses overlap.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`], or [`Error::Miscount`] if the slices differ in length.
    pub fn cities_after(&self, trips: &[Trip], cities: &mut [u32]) -> Result<(), Error> {
        Error::count(Part::Elements, trips.len(), cities.len())?;
        let mut walkers = [Walker::default(); LANES];
        for (trips, cities) in trips.chunks(LANES).zip(cities.chunks_mut(LANES)) {
            for (walker, &trip) in walkers.iter_mut().zip(trips) {
                *walker = self.walker(trip)?;
            }
            self.walk_together(&mut walkers, Busy::first(trips.len()));
            cities.iter_mut().zip(&walkers).for_each(|(city, walker)| *city = walker.city);
        }
        Ok(())
    }

    fn walk_together(&self, walkers: &mut [Walker; LANES], mut moving: Busy) {
        for _ in 0..LEVELS {
            let mut hopping = moving.clone();
            for _ in 0..MAX_HOPS {
                hopping.for_each(walkers, |walker| self.locate(walker));
                if !hopping.retain(walkers, |walker| self.hop(walker)) {
                    break;
                }
            }
            if !moving.retain(walkers, |walker| self.descend(walker)) {
                break;
            }
        }
    }

    #[inline]
    fn walker(&self, trip: Trip) -> Result<Walker, Error> {
        let (city, day) = (self.start(trip.city)?, phase(trip.day, self.longest_period).into());
        Ok(Walker { day, moves_left: trip.moves, city, ..Walker::default() })
    }

    #[inline]
    fn locate(&self, walker: &mut Walker) {
        let slots = self.slots_of(walker.city);
        walker.node = self.node_of.at(slots.on(walker.day));
        self.nodes.prefetch(walker.node);
        walker.on_cycle = slots.period == walker.period;
        walker.period = slots.period;
    }

    /// Takes the walker to its tree's exit, unless that is too far or it is going round a cycle.
    /// Says whether it did.
    #[inline]
    fn hop(&self, walker: &mut Walker) -> bool {
        let node = self.nodes.at(walker.node);
        let hops = !walker.on_cycle & (walker.moves_left >= node.days());
        let days = select_unpredictable(hops, node.days(), 0);
        walker.advance(days, select_unpredictable(hops, node.exit, walker.city));
        hops
    }

    /// Takes a walker that cannot hop as far up its tree as it gets, and one move on. Says whether
    /// it has moves left, which are then too few to reach this period again.
    #[inline]
    fn descend(&self, walker: &mut Walker) -> bool {
        let days = self.nodes.at(walker.node).days();
        if walker.on_cycle {
            // A lap is a multiple of every period still in reach, so the day may stay behind.
            walker.moves_left = walker.moves_left.checked_rem(days).unwrap_or(0);
        }
        if walker.moves_left != 0 {
            let last = self.last_ancestor_above(walker.node, days.wrapping_sub(walker.moves_left));
            let passed = days.wrapping_sub(self.nodes.at(last).days());
            walker.advance(passed.wrapping_add(1), self.targets.at(last));
        }
        walker.moves_left != 0
    }

    /// Of a node and its ancestors, the last that is more than `days` from the exit.
    fn last_ancestor_above(&self, mut position: u32, days: u64) -> u32 {
        let mut node = self.nodes.at(position);
        // Each path takes two links: to its head, and on to the head's parent.
        for _ in 0..2 * LEVELS {
            let link = node.link & !Node::HEAD;
            let linked = self.nodes.at(link);
            if link < position && linked.days() > days {
                (position, node) = (link, linked);
            } else if node.link & Node::HEAD != 0 {
                break;
            } else {
                return self.first_above(days, (link, linked), (position, node));
            }
        }
        position
    }

    /// The first position more than `days` from the exit, on a path that has one at its `end` but
    /// not at its `head`.
    #[inline]
    fn first_above(&self, days: u64, head: (u32, Node), end: (u32, Node)) -> u32 {
        let within = |position| self.nodes.at(position).days() <= days;
        let (mut first, mut last) = (head.0, end.0.wrapping_sub(1));
        if let edges @ LONG_PATH.. = end.0.saturating_sub(head.0) {
            // Guess that all edges take the same time, as they do round a ring.
            let each = end.1.days().wrapping_sub(head.1.days()) / u64::from(edges);
            let passed = days.wrapping_sub(head.1.days()).checked_div(each).unwrap_or(0);
            let guess = first + passed.min((edges - 1).into()) as u32;
            self.targets.prefetch(guess + 1);
            match (within(guess), within(guess + 1)) {
                (true, true) => first = guess + 1,
                (true, false) => return guess + 1,
                (false, _) => last = guess,
            }
        }
        last_passing(first, last, within).wrapping_add(1)
    }
}
