//! Finds the walker's position in the tour after any number of steps.
//!
//! Arithmetic wraps only to work with the low halves of times, and for the sake of corrupt images.

use core::hint::select_unpredictable;

use super::Maze;
use crate::lanes::{Busy, LANES};
use crate::table::last_passing;
use crate::{Error, Part};

/// The skips, first to last, among which is the latest at some time.
#[derive(Clone, Copy, Default)]
struct Candidates(u32, u32);

/// A query under way.
#[derive(Clone, Copy, Default)]
struct Search {
    steps: u64,
    candidates: Candidates,
    position: u32,
}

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
        let mut searches = [Search::default(); LANES];
        for (steps, rooms) in steps.chunks(LANES).zip(rooms.chunks_mut(LANES)) {
            searches.iter_mut().zip(steps).for_each(|(search, &steps)| search.steps = steps);
            self.search_together(&mut searches, Busy::first(steps.len()));
            for (room, search) in rooms.iter_mut().zip(&searches) {
                *room = self.tour.at(search.position);
            }
        }
        Ok(())
    }

    /// Each pass asks for the records that the next one reads.
    fn search_together(&self, searches: &mut [Search; LANES], mut early: Busy) {
        early.retain(searches, |Search { steps, position, .. }| {
            let is_early = !self.is_settled(*steps);
            *position = select_unpredictable(is_early, 0, self.settled_position(*steps));
            self.tour.prefetch(*position);
            self.directory.prefetch(self.timeline.bucket(self.settles_after().min(*steps)));
            is_early
        });
        early.for_each(searches, |Search { steps, candidates, .. }| {
            *candidates = self.candidates(*steps);
            self.skips.prefetch(candidates.0);
            self.skips.prefetch(candidates.1);
        });
        early.for_each(searches, |Search { steps, candidates, position }| {
            *position = self.position_since(self.latest_among(*candidates, *steps), *steps);
            self.tour.prefetch(*position);
        });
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
