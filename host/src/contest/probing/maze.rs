//! The landmarks of a maze's walk: the first visit to each room, and the returns to the start room.
//!
//! In a *round*, the walker leaves the start room once by each of its exits, and comes back.

use farwalk_core::{Index, Maze, RoomState, Tally, Trip};

use super::walk::{Phase, Walk, Walks};
use crate::contest::input::maze_trip;
use crate::contest::shapes::Random;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::{self, Pages};

pub struct MazeWalk<'a> {
    maze: Maze<'a>,
    /// The state of each room one tour after the walk has settled, when all have been visited.
    rooms: Vec<RoomState>,
    returns: Tally<Pages>,
    returns_per_round: u64,
    /// The first round that ends after the walk has settled. Every later one is a whole tour.
    settled_round: u64,
}

impl<'a> MazeWalk<'a> {
    pub fn new(maze: Maze<'a>, map: &Lists) -> Outcome<Self> {
        let mut rooms = memory::filled(RoomState::default(), maze.rooms() as usize)?;
        let end_of_first_tour = maze.settles_after() + u64::from(maze.exits());
        maze.snapshot(end_of_first_tour, &mut rooms).map_err(Failure::new)?;

        let mut returns = Tally::new(Pages::default());
        let start_room = 1;
        returns.prepare(&Index::from(maze), [start_room]).map_err(Failure::new)?;
        let returns_per_round = map.iter().next().map_or(1, <[u32]>::len) as u64;
        let settled_round = rooms[0].visits() / returns_per_round;
        Ok(Self { maze, rooms, returns, returns_per_round, settled_round })
    }

    fn end_of_round(&self, round: u64) -> u64 {
        self.step_of_return(round * self.returns_per_round)
    }

    /// The step that comes back to the start room for the `nth` time.
    fn step_of_return(&self, nth: u64) -> u64 {
        let from_step = 0;
        let arrival = self.returns.arrival(&Index::from(self.maze), from_step, nth);
        arrival.expect("the tally is this maze's").unwrap_or(u64::MAX)
    }
}

impl Walks for MazeWalk<'_> {
    /// A maze has only one walk, so just the landmark is drawn.
    fn choose(&self, phase: Phase, random: &mut Random) -> Walk {
        let round = if random.one_in(2) && phase == Phase::Any {
            random.any_magnitude(u64::MAX / u64::from(self.maze.exits()))
        } else {
            random.up_to(self.settled_round + 1)
        };
        let landmark = match random.below(4) {
            0 => self.end_of_round(round),
            1 => {
                let returns_to_come = random.below(self.returns_per_round);
                self.step_of_return(round * self.returns_per_round - returns_to_come)
            }
            _ => self.rooms[random.index(self.maze.rooms()) as usize].first_visit(),
        };
        Walk { start: maze_trip(0), fate: self.maze.fate(0), landmark }
    }

    /// The steps around the cover time, when the last room is first visited, and around the ends
    /// of some rounds: the first round, and those just before and after the walk settles.
    fn fixed_trips(&self, _: u64, _: &mut Random) -> Vec<Trip> {
        let cover_time = self.rooms.iter().map(RoomState::first_visit).max();
        let rounds = [self.settled_round - 1, self.settled_round, self.settled_round + 1, 1];
        let moments = cover_time.into_iter().chain(rounds.map(|round| self.end_of_round(round)));
        moments.flat_map(|step| [step, step.saturating_sub(1), step + 1]).map(maze_trip).collect()
    }
}
