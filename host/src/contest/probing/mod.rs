//! Boundary-value testing: queries that aim at the moments where a walk changes, since that is
//! where solutions go wrong. A query costs O(1) questions to the map's index.
//!
//! `walk.rs` defines the terms, and has the moments that both kinds of walk share. `maze.rs` and
//! `portals.rs` add the moments of their own kind.
//!
//! A seed must give the same queries in every release. So they depend only on the walk, never on
//! how an index lays it out, and the order in which random numbers are drawn must not change.

mod maze;
mod portals;
mod walk;

use std::iter;

use farwalk_core::{Index, Trip};

use super::shapes::Random;
use crate::failure::Outcome;
use crate::lists::Lists;
use maze::MazeWalk;
use portals::PortalWalks;
use walk::{Phase, Walks};

/// One query in this many repeats an earlier one.
const REPEAT_ODDS: u64 = 16;
/// How many earlier queries are kept, to be repeated.
const KEPT_QUERIES: usize = 16;

/// Chooses trips of 1 to `limit` moves on one map.
pub struct Prober<'a> {
    walks: Box<dyn Walks + 'a>,
    limit: u64,
    random: Random,
}

impl<'a> Prober<'a> {
    pub fn new(index: Index<'a>, map: &Lists, limit: u64, mut random: Random) -> Outcome<Self> {
        let walks: Box<dyn Walks + 'a> = match index {
            Index::Portals(portals) => Box::new(PortalWalks::new(portals, map, &mut random)?),
            Index::Maze(maze) => Box::new(MazeWalk::new(maze, map)?),
        };
        Ok(Self { walks, limit, random })
    }

    /// Trips without end. The first two are typical ones, so that a very short input is worth
    /// solving. The moments that are always asked about follow, and then random ones.
    pub fn trips(mut self) -> impl Iterator<Item = Trip> {
        let limit = self.limit;
        let walk = self.walks.choose(Phase::Early, &mut self.random);
        let mut typical = [
            walk.after(self.random.up_to(walk.last_early_move(limit))),
            walk.after(self.random.up_to(limit)),
        ];
        self.random.shuffle(&mut typical);
        let fixed = self.walks.fixed_trips(limit, &mut self.random);
        let opening = typical.into_iter().chain(walk.fixed_trips(limit)).chain(fixed);

        let mut kept = [typical[0]; KEPT_QUERIES];
        let drawn = iter::repeat_with(move || {
            // A kept trip is either repeated, or replaced by a new one.
            let trip = &mut kept[self.random.below(KEPT_QUERIES as u64) as usize];
            if !self.random.one_in(REPEAT_ODDS) {
                *trip = if self.random.one_in(2) { self.early_trip() } else { self.late_trip() };
            }
            *trip
        });
        within(limit, opening.chain(drawn))
    }

    /// Trips without end, each of which is fit to be an input's only query. Three in four end
    /// before the walk settles, since a later one is far easier to answer.
    pub fn lone_trips(mut self) -> impl Iterator<Item = Trip> {
        let limit = self.limit;
        let drawn = iter::repeat_with(move || match self.random.below(8) {
            0 => self.late_trip(),
            1..=3 => self.early_trip(),
            choice => {
                let walk = self.walks.choose(Phase::Early, &mut self.random);
                let must_end_early = choice < 7;
                let last = if must_end_early { walk.last_early_move(limit) } else { limit };
                walk.after(self.random.up_to(last))
            }
        });
        within(limit, drawn)
    }

    fn early_trip(&mut self) -> Trip {
        self.walks.choose(Phase::Early, &mut self.random).early_trip(self.limit, &mut self.random)
    }

    fn late_trip(&mut self) -> Trip {
        self.walks.choose(Phase::Any, &mut self.random).late_trip(self.limit, &mut self.random)
    }
}

fn within(limit: u64, trips: impl Iterator<Item = Trip>) -> impl Iterator<Item = Trip> {
    trips.filter(move |trip| (1..=limit).contains(&trip.moves))
}
