//! A maze walk, step by step.

use core::iter::FusedIterator;

use super::index::Maze;
use super::layout::{Position, SkipId};
use super::query::Moment;
use crate::ground::storage::{Plain, Storage};

/// The rooms of a walk, without end, at constant cost each.
///
/// ```
/// # let mut arena = [0; 12];
/// # let mut builder = farwalk_core::MazeBuilder::new(&mut arena, 2)?;
/// # builder.room([1, 2]).and_then(|()| builder.room([1]))?;
/// # let maze = builder.finish()?;
/// let trail: farwalk_core::MazeTrail<'_> = maze.trail(1);
/// assert!(trail.take(4).eq([2, 1, 1, 2]));
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MazeTrail<'a, S = Plain<'a>> {
    maze: Maze<'a, S>,
    position: Position,
    /// The low half of the steps taken.
    time: u32,
    latest_skip: SkipId,
}

impl<'a, S: Storage> Maze<'a, S> {
    /// The room that the walker is in after this many steps, and then those that it goes on to.
    pub fn trail(&self, steps: u64) -> MazeTrail<'a, S> {
        let Moment { position, skip, .. } = self.moment(steps);
        MazeTrail { maze: *self, position, time: steps as u32, latest_skip: skip }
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
            && maze.steps_since(next, self.time) == 0
        {
            (self.position, self.latest_skip) = (next.resume, self.latest_skip + 1);
        }
        Some(room.0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl<S: Storage> FusedIterator for MazeTrail<'_, S> {}
