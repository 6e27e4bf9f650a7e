//! A maze's walk changes where it enters a room for the first time, and where it returns to the
//! start room. A *round* ends with the return that finds all of that room's exits used.

use farwalk_core::{Index, Maze, RoomState, Tally, Trip};

use super::walk::{Probe, Walk};
use crate::contest::shapes::Random;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::{self, Pages};

pub struct Landmarks<'a> {
    maze: Maze<'a>,
    rooms: Vec<RoomState>,
    returns: Tally<Pages>,
    returns_a_round: u64,
    /// The first round that ends after the walk has settled. Every later one is a whole tour.
    settled_round: u64,
}

impl<'a> Landmarks<'a> {
    pub fn new(maze: Maze<'a>, lists: &Lists) -> Outcome<Self> {
        let mut rooms = memory::filled(RoomState::default(), maze.rooms() as usize)?;
        let settled = maze.settles_after() + u64::from(maze.exits());
        maze.snapshot(settled, &mut rooms).map_err(Failure::new)?;
        let mut returns = Tally::new(Pages::default());
        returns.prepare(&Index::from(maze), [1]).map_err(Failure::new)?;
        let returns_a_round = lists.iter().next().map_or(1, <[u32]>::len) as u64;
        let settled_round = rooms[0].visits() / returns_a_round;
        Ok(Self { maze, rooms, returns, returns_a_round, settled_round })
    }

    /// The step of the return that comes `before` returns before the end of a round.
    fn return_in(&self, round: u64, before: u64) -> u64 {
        let nth = round * self.returns_a_round - before;
        let arrival = self.returns.arrival(&Index::from(self.maze), 0, nth);
        arrival.expect("the tally is this maze's").unwrap_or(u64::MAX)
    }
}

impl Probe for Landmarks<'_> {
    fn walk(&self, is_early: bool, random: &mut Random) -> Walk {
        let round = match random.below(2) {
            0 if !is_early => random.any_magnitude(u64::MAX / u64::from(self.maze.exits())),
            _ => random.up_to(self.settled_round + 1),
        };
        let landmark = match random.below(4) {
            0 => self.return_in(round, 0),
            1 => self.return_in(round, random.below(self.returns_a_round)),
            _ => self.rooms[random.index(self.maze.rooms()) as usize].first_visit(),
        };
        Walk { start: Trip::default(), fate: self.maze.fate(0), landmark }
    }

    fn fixed(&self, _: u64, _: &mut Random) -> Vec<Trip> {
        let last_room = self.rooms.iter().map(RoomState::first_visit).max();
        let rounds = [self.settled_round - 1, self.settled_round, self.settled_round + 1, 1];
        let moments = last_room.into_iter().chain(rounds.map(|round| self.return_in(round, 0)));
        let steps = moments.flat_map(|step| [step, step.saturating_sub(1), step + 1]);
        steps.map(|moves| Trip { moves, ..Trip::default() }).collect()
    }
}
