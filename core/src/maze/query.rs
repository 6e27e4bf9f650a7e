//! Finds the walker's position in the tour after any number of moves.
//!
//! It is a predecessor search for the latest skip: a directory by the time's high bits, and then a
//! binary search within one bucket. Once the walk has settled, one remainder is enough.
//!
//! Arithmetic wraps only to work with the low bits of times, and for the sake of corrupt images.

use super::index::Maze;
use super::layout::{DIRECTORY, Position, SKIPS, SkipId, TOUR};
use crate::base::storage::Storage;
use crate::base::{ActiveLanes, Error, Fate, LANES, Part, select};

/// Where the walk is after some moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Moment {
    pub(super) moves: u64,
    /// The latest skip by then. During the search, it is the first candidate for that.
    pub(super) skip: SkipId,
    pub(super) position: Position,
    /// During the search, the last candidate for the latest skip.
    last_candidate: SkipId,
}

impl Moment {
    #[inline(always)]
    fn has_several_candidates(&self) -> bool {
        self.skip < self.last_candidate
    }
}

impl<S: Storage> Maze<'_, S> {
    /// The room that the walker is in after this many moves.
    ///
    /// It takes constant time once the walk has settled, and before that one search, over 4 to 8
    /// skips on average and O(log rooms) at worst.
    pub fn room_after(&self, moves: u64) -> u32 {
        self.room_at(self.moment(moves).position).0
    }

    /// [`room_after`](Self::room_after) for each move count. With the `fast` feature, queries
    /// advance together, so that their cache misses overlap.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] if the slices differ in length.
    pub fn rooms_after(&self, moves: &[u64], rooms: &mut [u32]) -> Result<(), Error> {
        Error::check_count(Part::Elements, moves.len(), rooms.len())?;
        if !S::HAS_CHEAP_READS {
            rooms.iter_mut().zip(moves).for_each(|(room, &moves)| *room = self.room_after(moves));
            return Ok(());
        }
        let prefetch = |moment: &Moment| self.storage.prefetch::<1>(TOUR, moment.position.0);
        self.at_each_moment(moves, rooms, prefetch, |moment| self.room_at(moment.position).0);
        Ok(())
    }

    /// How the walk goes on after this many moves: when it settles, and how often it then repeats.
    pub fn fate(&self, moves: u64) -> Fate {
        Fate { lead: self.settles_after().saturating_sub(moves), cycle: self.exits().into() }
    }

    #[inline(always)]
    pub(super) fn moment(&self, moves: u64) -> Moment {
        let mut moment = self.settled_or_blank_moment(moves);
        if !self.is_settled(moves) {
            self.find_candidates(&mut moment);
            while moment.has_several_candidates() {
                self.narrow(&mut moment);
            }
            self.find_position(&mut moment);
        }
        moment
    }

    /// Finds the moment of each move count in batches, and stores its `answer`. Each pass
    /// prefetches what the next one reads, and `prefetch` does so for `answer`.
    #[inline]
    pub(super) fn at_each_moment<T>(
        &self,
        moves: &[u64],
        answers: &mut [T],
        prefetch: impl Fn(&Moment),
        answer: impl Fn(&Moment) -> T,
    ) {
        let mut moments = [Moment::default(); LANES];
        for (moves, answers) in moves.chunks(LANES).zip(answers.chunks_mut(LANES)) {
            moments.iter_mut().zip(moves).for_each(|(moment, &moves)| moment.moves = moves);
            let mut unsettled = ActiveLanes::first(moves.len());
            unsettled.retain(&mut moments, |moment| {
                *moment = self.settled_or_blank_moment(moment.moves);
                prefetch(moment);
                let bucket = self.layout.bucket(self.settles_after().min(moment.moves));
                self.storage.prefetch::<1>(DIRECTORY, bucket.0);
                !self.is_settled(moment.moves)
            });
            let mut searching = unsettled;
            searching.retain(&mut moments, |moment| {
                self.find_candidates(moment);
                self.storage.prefetch::<2>(SKIPS, moment.skip.0);
                self.storage.prefetch::<2>(SKIPS, moment.last_candidate.0);
                moment.has_several_candidates()
            });
            while !searching.is_empty() {
                searching.retain(&mut moments, |moment| {
                    self.narrow(moment);
                    moment.has_several_candidates()
                });
            }
            unsettled.for_each(&mut moments, |moment| {
                self.find_position(moment);
                prefetch(moment);
            });
            answers.iter_mut().zip(&moments).for_each(|(to, moment)| *to = answer(moment));
        }
    }

    #[inline(always)]
    pub(super) fn is_settled(&self, moves: u64) -> bool {
        moves >= self.settles_after()
    }

    /// The moment after `moves` if the walk has settled by then, and otherwise a blank one for the
    /// search to fill in.
    #[inline(always)]
    fn settled_or_blank_moment(&self, moves: u64) -> Moment {
        let skip = self.last_skip();
        let is_settled = self.is_settled(moves);
        let mut moment = Moment { moves, skip, ..Moment::default() };
        // In a batch, the arithmetic costs less than a mispredicted branch around it.
        if S::HAS_CHEAP_READS || is_settled {
            let (_, rest) = self.whole_tours_in(moves.wrapping_sub(self.settles_after()));
            let position = self.wrap(self.skip(skip).resume + rest);
            moment.position = select(is_settled, position, Position(0));
        }
        moment
    }

    /// Divides `moves` by the tour's length, and returns the quotient and the remainder. It
    /// multiplies by a stored reciprocal instead (Barrett reduction).
    #[inline(always)]
    pub(super) fn whole_tours_in(&self, moves: u64) -> (u64, u32) {
        // The reciprocal is rounded down, so this is the number of whole tours or one less.
        let tours = ((u128::from(moves) * u128::from(self.layout.reciprocal)) >> 64) as u64;
        let rest = (moves as u32).wrapping_sub((tours as u32).wrapping_mul(self.exits()));
        (tours + u64::from(rest >= self.exits()), self.wrap(Position(rest)).0)
    }

    #[inline(always)]
    fn find_candidates(&self, moment: &mut Moment) {
        [moment.skip, moment.last_candidate] = self.skips_in(self.layout.bucket(moment.moves));
    }

    /// Drops half of the candidates for the latest skip.
    #[inline(always)]
    fn narrow(&self, moment: &mut Moment) {
        let Moment { skip: first, last_candidate: last, moves, .. } = *moment;
        let probe = last - (last - first) / 2;
        // A skip that is still to come makes the difference negative: its top bit is set.
        let is_past = self.moves_since(self.skip(probe), moves as u32) <= self.time_mask() / 2;
        moment.skip = select(is_past, probe, first);
        moment.last_candidate = select(is_past, last, probe - 1);
    }

    /// Follows the tour from the latest skip to the moment.
    #[inline(always)]
    fn find_position(&self, moment: &mut Moment) {
        let skip = self.skip(moment.skip);
        moment.position = self.wrap(skip.resume + self.moves_since(skip, moment.moves as u32));
    }
}
