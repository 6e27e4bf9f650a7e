//! A maze walk, step by step.

use core::iter::FusedIterator;

use super::Maze;

/// The rooms of a walk, without end, at constant cost each. See [`Maze::trail`].
#[derive(Clone, Debug)]
pub struct MazeTrail<'a> {
    maze: Maze<'a>,
    position: u32,
    /// The low half of the steps taken.
    time: u32,
    next_skip: u32,
}

impl<'a> Maze<'a> {
    /// The room that the walker is in after this many steps, and then those that it goes on to.
    pub fn trail(&self, steps: u64) -> MazeTrail<'a> {
        MazeTrail {
            maze: *self,
            position: self.position_after(steps),
            time: steps as u32,
            next_skip: self.latest_skip(steps).saturating_add(1),
        }
    }
}

impl Iterator for MazeTrail<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let maze = &self.maze;
        let room = maze.tour.at(self.position);
        self.position = maze.wrap(self.position.wrapping_add(1));
        self.time = self.time.wrapping_add(1);
        let skip = maze.skips.at(self.next_skip);
        if self.next_skip < maze.skips.len() && skip.time == self.time {
            self.position = skip.resume;
            self.next_skip += 1;
        }
        Some(room)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl FusedIterator for MazeTrail<'_> {}
