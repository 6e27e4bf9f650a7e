//! Answers trips by hopping from tree to tree.
//!
//! Arithmetic wraps and loops are bounded only for the sake of corrupt images: a true index
//! never overflows or reaches a bound.

use super::layout::{Node, phase};
use super::{Portals, Trip};
use crate::cpu::LANES;
use crate::table::{Table, last_passing};
use crate::{Error, MAX_LINKS, Part};

/// The most distinct periods that a map can have, and the most paths between a node and its root.
const LEVELS: u32 = MAX_LINKS.ilog2() + 1;
/// Each search lowers the longest period in reach, and between two searches each hop but one
/// leads to a longer period.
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
        for _ in 0..MAX_HOPS {
            if walker.moves_left == 0 {
                break;
            }
            self.find_slot(&mut walker);
            self.find_node(&mut walker);
            self.hop(&mut walker);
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
        for (trips, cities) in trips.chunks(LANES).zip(cities.chunks_mut(LANES)) {
            let mut walkers = [Walker::default(); LANES];
            for (walker, &trip) in walkers.iter_mut().zip(trips) {
                *walker = self.walker(trip)?;
            }
            self.advance_together(&mut walkers);
            cities.iter_mut().zip(&walkers).for_each(|(city, walker)| *city = walker.city);
        }
        Ok(())
    }

    fn advance_together(&self, walkers: &mut [Walker; LANES]) {
        let mut lanes: [u32; LANES] = core::array::from_fn(|lane| lane as u32);
        let mut moving = LANES as u32;
        for _ in 0..MAX_HOPS {
            let before = core::mem::take(&mut moving);
            for &lane in lanes.iter().take(before as usize) {
                if let Some(walker) = walkers.get_mut(lane as usize) {
                    self.find_slot(walker);
                }
            }
            for rank in 0..before {
                let lane = lanes.at(rank);
                let Some(walker) = walkers.get_mut(lane as usize) else { continue };
                self.find_node(walker);
                lanes.put(moving, lane);
                moving += u32::from(walker.moves_left != 0);
            }
            if moving == 0 {
                break;
            }
            for &lane in lanes.iter().take(moving as usize) {
                if let Some(walker) = walkers.get_mut(lane as usize) {
                    self.hop(walker);
                }
            }
        }
    }

    #[inline]
    fn walker(&self, trip: Trip) -> Result<Walker, Error> {
        let (city, day) = (self.start(trip.city)?, phase(trip.day, self.longest_period).into());
        Ok(Walker { day, moves_left: trip.moves, city, ..Walker::default() })
    }

    #[inline]
    fn find_slot(&self, walker: &mut Walker) {
        let slots = self.slots_of(walker.city);
        walker.node = slots.on(walker.day);
        self.node_of.prefetch(walker.node);
        walker.on_cycle = slots.period == walker.period;
        walker.period = slots.period;
    }

    #[inline]
    fn find_node(&self, walker: &mut Walker) {
        walker.node = self.node_of.at(walker.node);
        self.nodes.prefetch(walker.node);
    }

    /// Takes the walker to its tree's exit, or as far as it gets before that and one move on.
    #[inline]
    fn hop(&self, walker: &mut Walker) {
        let node = self.nodes.at(walker.node);
        if walker.on_cycle {
            // A lap is a multiple of every period still in reach, so the day may stay behind.
            walker.moves_left = walker.moves_left.checked_rem(node.days()).unwrap_or(0);
        }
        let (days, city) = match walker.moves_left {
            0 => return,
            moves if moves >= node.days() => (node.days(), node.exit),
            moves => {
                let last = self.last_ancestor_above(walker.node, node.days() - moves);
                (node.days().wrapping_sub(last.days()).wrapping_add(1), last.target)
            }
        };
        walker.city = city;
        walker.day = walker.day.wrapping_add(days);
        walker.moves_left = walker.moves_left.wrapping_sub(days);
    }

    /// Of a node and its ancestors, the last that is more than `days` from the exit.
    fn last_ancestor_above(&self, mut position: u32, days: u64) -> Node {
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
                return self.nodes.at(self.first_above(days, (link, linked), (position, node)));
            }
        }
        node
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
            match (within(guess), within(guess + 1)) {
                (true, true) => first = guess + 1,
                (true, false) => return guess + 1,
                (false, _) => last = guess,
            }
        }
        last_passing(first, last, within).wrapping_add(1)
    }
}
