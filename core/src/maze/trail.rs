//! A maze walk, a move at a time.

use core::iter::FusedIterator;

use super::index::Maze;
use super::layout::{Position, SkipId};
use super::query::Moment;
use crate::base::storage::{Plain, Storage};

/// An endless iterator over the rooms of a walk, from [`Maze::trail`]. Each costs O(1).
#[derive(Clone, Debug)]
pub struct MazeTrail<'a, S = Plain<'a>> {
    maze: Maze<'a, S>,
    position: Position,
    /// The low 32 bits of the number of moves so far.
    time: u32,
    latest_skip: SkipId,
}

impl<'a, S: Storage> Maze<'a, S> {
    /// The room that the walker is in after this many moves, and then those that it goes on to.
    pub fn trail(&self, moves: u64) -> MazeTrail<'a, S> {
        let Moment { position, skip, .. } = self.moment(moves);
        MazeTrail { maze: *self, position, time: moves as u32, latest_skip: skip }
    }
}

impl<S: Storage> Iterator for MazeTrail<'_, S> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let maze = &self.maze;
        let room = maze.room_at(self.position);
        self.position = maze.wrap(self.position + 1);
        self.time = self.time.wrapping_add(1);
        if self.latest_skip < maze.last_skip()
            && let next = maze.skip(self.latest_skip + 1)
            && maze.moves_since(next, self.time) == 0
        {
            self.position = next.resume;
            self.latest_skip = self.latest_skip + 1;
        }
        Some(room.0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl<S: Storage> FusedIterator for MazeTrail<'_, S> {}
