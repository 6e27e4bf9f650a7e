//! Counts a maze walk's visits to some watched rooms, and finds its arrivals there.
//!
//! The tally is a bit vector of the tour's watched positions with *rank* and *select*, and the
//! totals of time and visits at each skip. It is made in O(exits). From a skip on the walk follows
//! the tour, so the visits since then are a difference of two ranks, and an arrival is a select.
//!
//! Arithmetic wraps only for the sake of corrupt images.

use bytemuck::{Pod, Zeroable};

use super::index::Maze;
use super::layout::{Layout, Position, SkipId};
use super::query::Moment;
use crate::base::arena::saturate;
use crate::base::storage::Storage;
use crate::base::{
    Budget, Extent, PlaceSet, Probing, SplitU64, Table, View, carve, last_passing, view,
};

/// Most arrivals come within this many skips, so those are searched before all the others.
const NEAR: u32 = 3;

/// A block of the bit vector: which of 32 positions are watched, and how many before them are.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Ranks {
    bits: u32,
    before: u32,
}

/// The moves and the visits of the walk up to a skip. The index's own `Skip` has only the low bits
/// of that time, and the position where the walk resumes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Totals {
    time: SplitU64,
    visits: SplitU64,
}

/// The tables of a tally: the set of watched rooms, the [`Ranks`], each skip's [`Totals`], and the
/// watched positions in order.
const fn extents(rooms: u32, exits: u32, skips: u32) -> [Extent; 4] {
    let ranks = Extent::of::<Ranks>(exits.div_ceil(32));
    let totals = Extent::of::<Totals>(skips);
    [PlaceSet::extent(rooms), ranks, totals, Extent::of::<Position>(exits)]
}

impl Maze<'_> {
    /// The length of an arena that is enough for a [`Tally`](crate::Tally) of any maze of this
    /// size: a little over 16 bytes a room and 4 an exit.
    pub const fn tally_len(rooms: u32, exits: u32) -> usize {
        saturate(Extent::total(&extents(rooms, exits, rooms)))
    }
}

impl Layout {
    /// The sizes of the tables of this maze's tally.
    pub(crate) fn tally(&self) -> [Extent; 4] {
        extents(self.rooms, self.exits, self.skips)
    }
}

/// The making of a tally, once the watched rooms are in its arena.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counting {
    positions_done: u32,
    /// How many of the positions so far are watched.
    watched: u32,
    skips_done: u32,
}

impl Counting {
    /// Works until the budget is spent, and says whether the tally is finished.
    #[inline(never)] // Inlined, its locals would add to the servers' deepest stack.
    pub(crate) fn run(
        &mut self,
        maze: &Maze<'_, impl Storage>,
        words: &mut [u32],
        budget: &mut Budget,
    ) -> bool {
        let [rooms, ranks, totals, positions] = carve(words, maze.layout.tally());
        let mut ranks = Table::<u32, Ranks>::new(ranks);
        let mut positions = Table::new(positions);
        let mut watched = self.watched;
        for position in budget.pay_for_range(&mut self.positions_done, maze.exits()) {
            if position % 32 == 0 {
                ranks.put(position / 32, Ranks { bits: 0, before: watched });
            }
            if PlaceSet(rooms).count(maze.room_at(Position(position))) == 1 {
                ranks.edit(position / 32, |ranks| ranks.bits |= 1 << (position % 32));
                positions.put(watched, Position(position));
                watched += 1;
            }
        }
        self.watched = watched;

        let tour = Tour { ranks: View::new(ranks.into_words()), watched, len: maze.exits() };
        let mut totals = Table::<SkipId, Totals>::new(totals);
        while self.skips_done < totals.len() && !budget.is_spent() {
            let id = SkipId(self.skips_done);
            let next = if id == SkipId(0) {
                Totals::default()
            } else {
                tour.totals_at(maze, id, totals.at(id - 1))
            };
            totals.put(id, next);
            self.skips_done += 1;
            budget.spend(2);
        }
        self.positions_done == maze.exits() && self.skips_done == totals.len()
    }
}

/// The watched positions of the tour.
#[derive(Clone, Copy)]
struct Tour<'a> {
    ranks: View<'a, u32, Ranks>,
    /// How many of the tour's `len` positions are watched.
    watched: u32,
    len: u32,
}

impl Tour<'_> {
    /// How many positions are watched up to and including this one, which may lie in a second
    /// tour.
    #[inline]
    fn rank(&self, position: Position) -> u32 {
        let is_in_second = u32::from(position.0 >= self.len);
        let position = (position - is_in_second * self.len).0;
        let Ranks { bits, before } = self.ranks.at(position / 32);
        let up_to_here = bits << (31 - position % 32);
        is_in_second * self.watched + before + up_to_here.count_ones()
    }

    /// The visits that `moves` make from a position on. They must be fewer than a tour has.
    #[inline(always)]
    fn visits(&self, from: Position, moves: u32) -> u64 {
        self.rank(from + moves).wrapping_sub(self.rank(from)).into()
    }

    /// The totals at a skip, given the `earlier` ones at the skip before.
    #[inline]
    fn totals_at(&self, maze: &Maze<'_, impl Storage>, id: SkipId, earlier: Totals) -> Totals {
        let before = maze.skip(id - 1);
        let moves = maze.moves_since(before, maze.skip(id).time);
        Totals {
            time: SplitU64::new(earlier.time.get().wrapping_add(moves.into())),
            visits: SplitU64::new(
                earlier.visits.get().wrapping_add(self.visits(before.resume, moves)),
            ),
        }
    }
}

/// A finished tally, beside its maze.
pub(crate) struct Counts<'a, S> {
    maze: &'a Maze<'a, S>,
    tour: Tour<'a>,
    totals: View<'a, SkipId, Totals>,
    positions: View<'a, u32, Position>,
}

impl<'a, S: Storage> Counts<'a, S> {
    #[inline]
    pub(crate) fn new(maze: &'a Maze<'a, S>, counting: &Counting, words: &'a [u32]) -> Self {
        let [_, ranks, totals, positions] = view(words, maze.layout.tally());
        let tour = Tour { ranks: View::new(ranks), watched: counting.watched, len: maze.exits() };
        Self { maze, tour, totals: View::new(totals), positions: View::new(positions) }
    }

    pub(crate) fn visits(&self, moves: u64) -> u64 {
        self.visits_by(&self.moment(moves))
    }

    pub(crate) fn arrival(&self, moves: u64, nth: u64) -> Option<u64> {
        self.arrival_after(&self.moment(moves), nth)
    }

    pub(crate) fn visits_of_each(&self, moves: &[u64], visits: &mut [u64]) {
        let answer = |moment: &Moment| self.visits_by(moment);
        self.maze.at_each_moment(moves, visits, |moment| self.prefetch(moment), answer);
    }

    pub(crate) fn until_of_each(&self, moves: &[u64], arrivals: &mut [Option<u64>]) {
        let answer = |moment: &Moment| self.arrival_after(moment, 1);
        self.maze.at_each_moment(moves, arrivals, |moment| self.prefetch(moment), answer);
    }

    /// `Maze::moment` is always inlined. Through this, both questions share one copy of it.
    fn moment(&self, moves: u64) -> Moment {
        self.maze.moment(moves)
    }

    #[inline(always)]
    fn prefetch(&self, moment: &Moment) {
        self.totals.prefetch(moment.skip);
        self.totals.prefetch(moment.skip + 1);
        self.tour.ranks.prefetch(moment.position.0 / 32);
    }

    #[inline]
    fn visits_by(&self, moment: &Moment) -> u64 {
        let Totals { time, visits } = self.totals.at(moment.skip);
        let (tours, rest) = self.maze.whole_tours_in(moment.moves.wrapping_sub(time.get()));
        let in_rest = self.tour.visits(self.maze.skip(moment.skip).resume, rest);
        visits
            .get()
            .wrapping_add(tours.wrapping_mul(self.tour.watched.into()))
            .wrapping_add(in_rest)
    }

    /// The moves from a moment until the `nth` next visit, where `nth` is at least 1.
    #[inline]
    fn arrival_after(&self, moment: &Moment, nth: u64) -> Option<u64> {
        let last_skip = self.maze.last_skip();
        let visits_at = |id| self.totals.at(id).visits.get();
        if moment.skip >= last_skip {
            return self.along_the_tour(moment.position, nth);
        }
        // Find the last skip at which the walk is still short of the visits wanted.
        let visits = self.visits_by(moment);
        let is_short = |id| visits_at(id).saturating_sub(visits) < nth;
        let skip = match (moment.skip + NEAR).min(last_skip) {
            // The search starts at skip 0, so that all queries share its first probes in the cache.
            near if is_short(near) => last_passing(SkipId(0), last_skip, Probing::USUAL, is_short),
            near => last_passing(moment.skip, near, Probing::Fewest, is_short),
        };
        if skip <= moment.skip {
            return self.along_the_tour(moment.position, nth);
        }
        let to_skip = self.totals.at(skip).time.get().wrapping_sub(moment.moves);
        let still_wanted = nth.wrapping_sub(visits_at(skip).wrapping_sub(visits));
        self.along_the_tour(self.maze.skip(skip).resume, still_wanted)?.checked_add(to_skip)
    }

    /// The moves from a position on to the `nth` watched one after it, if no skip comes between.
    #[inline]
    fn along_the_tour(&self, from: Position, nth: u64) -> Option<u64> {
        let Tour { watched, len, .. } = self.tour;
        let passed = nth.wrapping_sub(1);
        // Most waits are within one tour, and then need no division.
        let (tours, passed) = if passed < watched.into() {
            (0, passed as u32)
        } else {
            (passed.checked_div(watched.into())?, passed.checked_rem(watched.into())? as u32)
        };
        // The wanted position has this many watched ones before it, counting into a second tour.
        let rank = self.tour.rank(from).wrapping_add(passed);
        let is_in_second = u32::from(rank >= watched);
        let position = self.positions.at(rank - is_in_second * watched) + is_in_second * len;
        tours.checked_mul(len.into())?.checked_add((position - from).into())
    }
}
