//! Replays, in time linear in the maze, the steps at which each exit is first taken.
//!
//! They come loop after loop, in the order of the skips. Within a loop they run from its start
//! to its end, jumping over the loops that hang in it, which are the next to be skipped.

use super::Maze;
use super::skips::Loop;

/// The first time that the walk takes some exit.
#[derive(Clone, Copy)]
pub(super) struct FirstTake {
    pub(super) from: u32,
    pub(super) to: u32,
    /// The number of that step, counted from 1.
    pub(super) step: u64,
    /// The steps before it, had the walk skipped nothing.
    pub(super) unskipped: u64,
}

impl<'a> Maze<'a> {
    /// The stretch of the tour that a skip jumps over. Skip 0 stands for the whole tour.
    pub(super) fn loop_of(&self, skip: u32) -> Loop {
        let Some(before) = skip.checked_sub(1) else {
            return Loop { start: 0, end: self.exits() };
        };
        let (before, skip) = (self.skips.at(before), self.skips.at(skip));
        let start = self.wrap(before.resume.wrapping_add(skip.time.wrapping_sub(before.time)));
        Loop { start, end: skip.resume }
    }

    /// Wrapping arithmetic and a fixed length keep this harmless on a corrupt image.
    pub(super) fn first_takes(&self) -> impl Iterator<Item = FirstTake> + use<'a> {
        let maze = *self;
        let (mut current, mut next_skip) = (0, 1);
        let Loop { start: mut position, mut end } = maze.loop_of(current);
        // Where the walk resumed after its latest skip, when, and how much it has skipped.
        let (mut resumed_at, mut resumed_after, mut skipped) = (0_u32, 0_u64, 0_u64);
        (0..maze.exits()).map(move |_| {
            let since = maze.wrap(position.wrapping_add(maze.exits()).wrapping_sub(resumed_at));
            let before = resumed_after.wrapping_add(since.into());
            let from = maze.tour.at(position);
            position = position.wrapping_add(1);
            let (to, step) = (maze.tour.at(maze.wrap(position)), before.wrapping_add(1));
            let take = FirstTake { from, to, step, unskipped: before.wrapping_add(skipped) };

            let child = maze.loop_of(next_skip);
            if next_skip <= maze.last_skip() && child.start == position {
                skipped = skipped.wrapping_add(child.len().into());
                (position, resumed_at, resumed_after) = (child.end, child.end, step);
                next_skip += 1;
            }
            if position == end {
                current += 1;
                Loop { start: position, end } = maze.loop_of(current);
            }
            take
        })
    }

    /// Every exit as `(from, to)`, in the order in which the walk first takes them. So each
    /// room's come in the order of its list, except that the first listed comes last.
    pub fn exits_as_first_taken(&self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        self.first_takes().map(|take| (take.from, take.to))
    }
}
