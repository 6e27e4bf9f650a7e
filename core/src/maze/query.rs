//! Finds the walker's position in the tour after any number of steps.
//!
//! Arithmetic wraps only to work with the low halves of times, and for the sake of corrupt images.

use super::Maze;
use crate::cpu::LANES;
use crate::table::{Table, last_passing};
use crate::{Error, Part};

/// How many queries lie between asking for a record and reading it.
const AHEAD: usize = 16;

/// The skips, first to last, among which is the latest at some time.
#[derive(Clone, Copy)]
struct Candidates(u32, u32);

impl Maze<'_> {
    /// The room that the walker is in after this many steps.
    ///
    /// It takes constant time once the walk has settled, and before that one search, over 4 to 8
    /// skips on average and O(log rooms) at worst.
    pub fn room_after(&self, steps: u64) -> u32 {
        self.tour.at(self.position_after(steps))
    }

    /// [`room_after`](Self::room_after) for each step count. With the `fast` feature, queries
    /// advance together, so that their cache misses overlap.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] if the slices differ in length.
    pub fn rooms_after(&self, steps: &[u64], rooms: &mut [u32]) -> Result<(), Error> {
        Error::count(Part::Elements, steps.len(), rooms.len())?;
        for (steps, rooms) in steps.chunks(LANES).zip(rooms.chunks_mut(LANES)) {
            self.positions_together(steps, rooms);
            rooms.iter_mut().for_each(|position| *position = self.tour.at(*position));
        }
        Ok(())
    }

    fn positions_together(&self, steps: &[u64], positions: &mut [u32]) {
        // With no branch, list the early queries from the front and the settled from the back.
        let (mut lanes, mut early) = ([0; LANES], 0);
        for ((lane, others), &steps) in (0..).zip((0..steps.len() as u32).rev()).zip(steps) {
            lanes.put(early, lane);
            lanes.put(early + others, lane);
            early += u32::from(!self.is_settled(steps));
        }
        for &lane in lanes.get(early as usize..steps.len()).unwrap_or_default() {
            let position = self.settled_position(steps.at(lane));
            self.tour.prefetch(position);
            positions.put(lane, position);
        }
        let early = lanes.get(..early as usize).unwrap_or_default();
        for rank in 0..early.len() + 2 * AHEAD {
            let behind = |distance| {
                early.get(rank.wrapping_sub(distance)).map(|&lane| (lane, steps.at(lane)))
            };
            if let Some((_, steps)) = behind(0) {
                self.directory.prefetch(self.timeline.bucket(steps));
            }
            if let Some((_, steps)) = behind(AHEAD) {
                let Candidates(first, last) = self.candidates(steps);
                self.skips.prefetch(first);
                self.skips.prefetch(last);
            }
            if let Some((lane, steps)) = behind(2 * AHEAD) {
                let position =
                    self.position_since(self.latest_among(self.candidates(steps), steps), steps);
                self.tour.prefetch(position);
                positions.put(lane, position);
            }
        }
    }

    pub(super) fn position_after(&self, steps: u64) -> u32 {
        if self.is_settled(steps) {
            self.settled_position(steps)
        } else {
            self.position_since(self.latest_skip(steps), steps)
        }
    }

    /// The last skip whose time is at most `steps`.
    pub(super) fn latest_skip(&self, steps: u64) -> u32 {
        if self.is_settled(steps) {
            self.last_skip()
        } else {
            self.latest_among(self.candidates(steps), steps)
        }
    }

    #[inline]
    pub(super) fn last_skip(&self) -> u32 {
        self.skips.len().saturating_sub(1)
    }

    #[inline]
    fn is_settled(&self, steps: u64) -> bool {
        steps >= self.settles_after()
    }

    #[inline]
    fn settled_position(&self, steps: u64) -> u32 {
        let since = steps.wrapping_sub(self.settles_after());
        // The reciprocal is rounded down, so this is the number of whole tours or one less.
        let tours = ((u128::from(since) * u128::from(self.reciprocal)) >> 64) as u32;
        let remainder = self.wrap((since as u32).wrapping_sub(tours.wrapping_mul(self.exits())));
        self.wrap(self.skips.at(self.last_skip()).resume.wrapping_add(remainder))
    }

    #[inline]
    fn candidates(&self, steps: u64) -> Candidates {
        let bucket = self.timeline.bucket(steps);
        Candidates(self.directory.at(bucket), self.directory.at(bucket + 1))
    }

    #[inline]
    fn latest_among(&self, Candidates(first, last): Candidates, steps: u64) -> u32 {
        let since = |skip| (steps as u32).wrapping_sub(self.skips.at(skip).time).cast_signed();
        last_passing(first, last, |skip| since(skip) >= 0)
    }

    #[inline]
    fn position_since(&self, skip: u32, steps: u64) -> u32 {
        let skip = self.skips.at(skip);
        self.wrap(skip.resume.wrapping_add((steps as u32).wrapping_sub(skip.time)))
    }

    /// `position mod exits`, for a position within two tours.
    #[inline]
    pub(super) fn wrap(&self, position: u32) -> u32 {
        position.min(position.wrapping_sub(self.exits()))
    }
}
