//! Lists the move at which each exit is first taken, in O(exits) for all.
//!
//! The walk meets new exits loop after loop, in the order of the skips. Within a loop it goes from
//! start to end, and jumps over the loops that are spliced in, which are the next to be skipped.
//! Wrapping arithmetic and a fixed length keep this harmless on a corrupt image.

use super::index::Maze;
use super::layout::{Loop, Position, Room, SkipId};
use crate::base::storage::Storage;

/// The first time that the walk takes some exit.
#[derive(Clone, Copy, Default)]
pub(super) struct FirstTake {
    pub(super) from: Room,
    pub(super) to: Room,
    /// The number of that move, counted from 1.
    pub(super) time: u64,
    /// How many moves would come before that one, had the walk skipped nothing.
    pub(super) moves_without_skips: u64,
}

/// The state of the iterator over all first takes.
struct Replay<'a, S> {
    maze: Maze<'a, S>,
    /// The loop whose exits are being taken, and what is left of it.
    current: SkipId,
    remaining: Loop,
    /// The next loop to be skipped, if there is one.
    next_skip: SkipId,
    next_skipped: Option<Loop>,
    /// Where the walk resumed after its latest skip, and after how many moves.
    resumed_at: Position,
    resumed_after: u64,
    /// The length of all the loops skipped so far.
    skipped: u64,
}

impl<'a, S: Storage> Maze<'a, S> {
    /// Each exit's first take, in the order of time.
    pub(super) fn first_takes(&self) -> impl Iterator<Item = FirstTake> + use<'a, S> {
        let mut replay = Replay {
            maze: *self,
            current: SkipId(0),
            remaining: Loop { start: Position(0), end: Position(self.exits()) },
            next_skip: SkipId(1),
            next_skipped: self.skipped_by(SkipId(1)),
            resumed_at: Position(0),
            resumed_after: 0,
            skipped: 0,
        };
        (0..self.exits()).map(move |_| replay.take())
    }

    /// The stretch of the tour that a skip jumps over, or `None` past the last skip. `id` is at
    /// least 1.
    #[inline]
    pub(super) fn skipped_by(&self, id: SkipId) -> Option<Loop> {
        (id <= self.last_skip()).then(|| {
            let before = self.skip(id - 1);
            let skip = self.skip(id);
            let start = self.wrap(before.resume + self.moves_since(before, skip.time));
            Loop { start, end: skip.resume }
        })
    }
}

impl<S: Storage> Replay<'_, S> {
    #[inline]
    fn take(&mut self) -> FirstTake {
        let maze = &self.maze;
        let position = self.remaining.start;
        let since_resuming = maze.wrap(Position((position + maze.exits()) - self.resumed_at)).0;
        let moves_before = self.resumed_after.wrapping_add(since_resuming.into());
        let take = FirstTake {
            from: maze.room_at(position),
            to: maze.room_at(maze.wrap(position + 1)),
            time: moves_before.wrapping_add(1),
            moves_without_skips: moves_before.wrapping_add(self.skipped),
        };

        self.remaining.start = position + 1;
        if let Some(child) = self.next_skipped.filter(|child| child.start == self.remaining.start) {
            self.skipped = self.skipped.wrapping_add(child.len().into());
            self.remaining.start = child.end;
            self.resumed_at = child.end;
            self.resumed_after = take.time;
            self.next_skip = self.next_skip + 1;
            self.next_skipped = maze.skipped_by(self.next_skip);
        }
        if self.remaining.len() == 0 {
            self.current = self.current + 1;
            self.remaining = maze.skipped_by(self.current).unwrap_or_default();
        }
        take
    }
}
