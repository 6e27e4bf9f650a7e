//! A maze's walk changes where it enters a room for the first time, and where it settles.

use farwalk_core::{Error, Maze, MazeBuilder, RoomState};

use super::moments::Moments;
use crate::contest::shapes::Random;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::Pages;

pub struct MazeProbe {
    moments: Moments,
    rooms: Vec<RoomState>,
    covered_after: u64,
    limit: u64,
}

impl MazeProbe {
    pub fn new(lists: &Lists, limit: u64) -> Outcome<Self> {
        let mut arena = Pages::default();
        let maze = build(lists, &mut arena).map_err(Failure::new)?;
        let mut rooms = vec![RoomState::default(); maze.rooms() as usize];
        maze.snapshot(0, &mut rooms).map_err(Failure::new)?;
        let covered_after = rooms.iter().map(RoomState::first_visit).max().unwrap_or(0);
        let moments = Moments { settles_after: maze.settles_after(), cycle: maze.exits().into() };
        Ok(Self { moments, rooms, covered_after, limit })
    }

    /// The steps of this query, counted from 0.
    pub fn steps(&self, query: u64, random: &mut Random) -> u64 {
        let room = &self.rooms[random.below(self.rooms.len() as u64) as usize];
        let steps = match query {
            // One step in the whole walk finds the last room, so that is not left to chance.
            9 => self.covered_after,
            11 => self.covered_after.saturating_sub(1),
            13 => self.covered_after + 1,
            _ => self.moments.steps(query, room.first_visit(), self.limit, random),
        };
        steps.clamp(1, self.limit)
    }
}

fn build<'a>(lists: &Lists, arena: &'a mut Pages) -> Result<Maze<'a>, Error> {
    let mut builder = MazeBuilder::new(arena, lists.places())?;
    lists.iter().try_for_each(|exits| builder.room(exits.iter().map(|to| to + 1)))?;
    builder.finish()
}
