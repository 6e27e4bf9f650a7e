//! Visits and arrivals, for a map of either kind.

use core::fmt;

use super::index::Index;
use super::layout::Layout;
use super::queries::{Queries, Query};
use crate::base::arena::{self, saturate};
use crate::base::storage::Storage;
use crate::base::{Arena, Budget, Error, Extent, Part, PlaceSet, Progress, from_1_to};
use crate::{maze, portals};

/// A table beside an index, which says how often and when a walk ends in some *watched* places.
///
/// Making it takes about as long as a build, and can be done in steps. After that a question costs
/// about what a place does. [`Kind::tally_len`](crate::Kind::tally_len) sizes its arena.
///
/// It does not borrow the index, so both can live in a `static`. It knows its own, though: for any
/// other map, even one of the same sizes, each call gives [`Error::NoTally`] until the next `watch`.
///
/// ```
/// use farwalk_core::{Index, Portals, PortalsBuilder, Tally, Trip};
///
/// let mut arena = [0; Portals::arena_len(2, 6)];
/// let mut builder = PortalsBuilder::new(&mut arena, 2)?;
/// builder.periods([5, 1])?;
/// builder.targets([1, 1, 1, 2, 1, 1])?; // city 1 sends the walker away on one day in five
/// let index = Index::from(builder.finish()?);
///
/// let mut tally = Tally::new([0; Portals::tally_len(2, 6)]);
/// tally.prepare(&index, [2])?;
/// let trip = Trip { city: 1, day: 0, moves: 1000 };
/// assert_eq!(tally.visits(&index, trip)?, 200);
/// assert_eq!(tally.until(&index, trip)?, Some(4));
/// assert_eq!(tally.arrival(&index, trip, 3)?, Some(14));
/// # Ok::<(), farwalk_core::Error>(())
/// ```
pub struct Tally<A> {
    stage: Stage,
    is_done: bool,
    arena: A,
}

// With the tag spelt out, `Empty` is all zeros, which a static gets for free.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Stage {
    Empty = 0,
    Portals(portals::Layout, portals::Counting),
    Maze(maze::Layout, maze::Counting),
}

impl<A> Tally<A> {
    /// A tally that watches nothing yet. `arena` is an array, a `&mut [u32]` or a `Vec`.
    pub const fn new(arena: A) -> Self {
        Self { stage: Stage::Empty, is_done: false, arena }
    }

    /// The same tally, with another handle to the same words.
    #[cfg(feature = "wire")]
    pub(crate) fn with_arena<B>(&self, arena: B) -> Tally<B> {
        Tally { stage: self.stage, is_done: self.is_done, arena }
    }
}

impl<A: Arena> Tally<A> {
    /// Starts afresh, for these cities or rooms. It clears a bit for each place of the map, and
    /// leaves the other work to [`step`](Self::step).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchPlace`], [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`].
    #[inline]
    pub fn watch(
        &mut self,
        index: &Index<'_, impl Storage>,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<(), Error> {
        (self.stage, self.is_done) = (Stage::Empty, false);
        self.watched(index)?.fill(0);
        self.watch_more(index, places)?;
        self.stage = Stage::new(index);
        Ok(())
    }

    /// Adds to the places of the last [`watch`](Self::watch), before the first step.
    #[inline]
    pub(crate) fn watch_more(
        &mut self,
        index: &Index<'_, impl Storage>,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<(), Error> {
        let (set, kind, count) = (self.watched(index)?, index.kind(), index.places());
        for place in places {
            let no_such_place = Error::NoSuchPlace { kind, place, places: count };
            PlaceSet::insert(set, from_1_to(count, place.into()).ok_or(no_such_place)? - 1);
        }
        Ok(())
    }

    fn watched(&mut self, index: &Index<'_, impl Storage>) -> Result<&mut [u32], Error> {
        let words = arena::reserve(&mut self.arena, arena_len(index))?;
        Ok(words.get_mut(..PlaceSet::extent(index.places()).words() as usize).unwrap_or_default())
    }

    /// Takes a step towards the finished tally, as [`Progress`] describes. If a read of flash
    /// fails, the work starts over.
    ///
    /// # Errors
    ///
    /// [`Error::NoTally`], unless [`watch`](Self::watch) was given this index.
    #[inline]
    pub fn step<S: Storage>(
        &mut self,
        index: &Index<'_, S>,
        budget: u32,
    ) -> Result<Progress, Error> {
        let len = arena_len(index);
        let budget = &mut Budget::new(budget / S::COST_OF_A_UNIT);
        self.is_done = match (&mut self.stage, index) {
            (Stage::Portals(own, counting), Index::Portals(portals)) if *own == portals.layout => {
                self.is_done || counting.run(portals, arena::reserve(&mut self.arena, len)?, budget)
            }
            (Stage::Maze(own, counting), Index::Maze(maze)) if *own == maze.layout => {
                self.is_done || counting.run(maze, arena::reserve(&mut self.arena, len)?, budget)
            }
            _ => return Err(Error::NoTally),
        };
        if index.storage().has_failed() {
            (self.stage, self.is_done) = (Stage::new(index), false);
            return Err(Error::NoTally);
        }
        Ok(Progress::done_if(self.is_done))
    }

    /// [`watch`](Self::watch), and all the steps.
    ///
    /// # Errors
    ///
    /// As `watch`.
    #[inline]
    pub fn prepare(
        &mut self,
        index: &Index<'_, impl Storage>,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<(), Error> {
        self.watch(index, places)?;
        while self.step(index, u32::MAX)?.is_pending() {}
        Ok(())
    }
}

/// The questions.
///
/// Each gives [`Error::NoTally`] unless the tally is finished and of this map, and refuses the
/// queries that [`Index::answer`] does.
#[expect(clippy::missing_errors_doc, reason = "they are the same for all")]
impl<A: AsRef<[u32]>> Tally<A> {
    /// How many of a query's moves ended in a watched place.
    #[inline]
    pub fn visits(
        &self,
        index: &Index<'_, impl Storage>,
        query: impl Into<Query>,
    ) -> Result<u64, Error> {
        match (self.counts(index)?, query.into()) {
            (Counts::Portals(counts), Query::Portals(trip)) => counts.visits(trip),
            (Counts::Maze(counts), Query::Maze(moves)) => Ok(counts.visits(moves)),
            _ => Err(index.wrong_kind()),
        }
    }

    /// How many more moves, at least 1, from a query's end until one ends in a watched place. It
    /// is `None` if none ever does.
    #[inline]
    pub fn until(
        &self,
        index: &Index<'_, impl Storage>,
        query: impl Into<Query>,
    ) -> Result<Option<u64>, Error> {
        self.arrival(index, query, 1)
    }

    /// How many more moves from a query's end until `nth` of them have ended in a watched place.
    /// It is `None` if 2^64 − 1 are too few for that, and 0 for an `nth` of 0.
    #[inline]
    pub fn arrival(
        &self,
        index: &Index<'_, impl Storage>,
        query: impl Into<Query>,
        nth: u64,
    ) -> Result<Option<u64>, Error> {
        let arrival = match (self.counts(index)?, query.into()) {
            (Counts::Portals(counts), Query::Portals(trip)) => counts.arrival(trip, nth.max(1))?,
            (Counts::Maze(counts), Query::Maze(moves)) => counts.arrival(moves, nth.max(1)),
            _ => return Err(index.wrong_kind()),
        };
        Ok(if nth == 0 { Some(0) } else { arrival })
    }

    /// [`visits`](Self::visits) for each query. With the `fast` feature, they advance together.
    pub fn visits_of_each(
        &self,
        index: &Index<'_, impl Storage>,
        queries: Queries<'_>,
        visits: &mut [u64],
    ) -> Result<(), Error> {
        Error::count(Part::Elements, queries.len(), visits.len())?;
        match (self.counts(index)?, queries) {
            (Counts::Portals(counts), Queries::Portals(trips)) => {
                counts.visits_of_each(trips, visits)?
            }
            (Counts::Maze(counts), Queries::Maze(moves)) => counts.visits_of_each(moves, visits),
            _ => return Err(index.wrong_kind()),
        }
        Ok(())
    }

    /// [`until`](Self::until) for each query. With the `fast` feature, they advance together.
    pub fn until_of_each(
        &self,
        index: &Index<'_, impl Storage>,
        queries: Queries<'_>,
        arrivals: &mut [Option<u64>],
    ) -> Result<(), Error> {
        Error::count(Part::Elements, queries.len(), arrivals.len())?;
        match (self.counts(index)?, queries) {
            (Counts::Portals(counts), Queries::Portals(trips)) => {
                counts.until_of_each(trips, arrivals)?
            }
            (Counts::Maze(counts), Queries::Maze(moves)) => counts.until_of_each(moves, arrivals),
            _ => return Err(index.wrong_kind()),
        }
        Ok(())
    }

    #[inline]
    fn counts<'a, S: Storage>(&'a self, index: &'a Index<'_, S>) -> Result<Counts<'a, S>, Error> {
        let words = self.arena.as_ref();
        match (&self.stage, index) {
            _ if !self.is_done => Err(Error::NoTally),
            (Stage::Portals(own, _), Index::Portals(portals)) if *own == portals.layout => {
                Ok(Counts::Portals(portals::Counts::new(portals, words)))
            }
            (Stage::Maze(own, counting), Index::Maze(maze)) if *own == maze.layout => {
                Ok(Counts::Maze(maze::Counts::new(maze, counting, words)))
            }
            _ => Err(Error::NoTally),
        }
    }
}

enum Counts<'a, S> {
    Portals(portals::Counts<'a, S>),
    Maze(maze::Counts<'a, S>),
}

impl Stage {
    #[inline]
    fn new(index: &Index<'_, impl Storage>) -> Self {
        match index.layout() {
            Layout::Portals(own) => Self::Portals(own, portals::Counting::new(own.cities)),
            Layout::Maze(own) => Self::Maze(own, maze::Counting::default()),
        }
    }
}

#[inline]
fn arena_len(index: &Index<'_, impl Storage>) -> usize {
    saturate(Extent::total(&match index {
        Index::Portals(portals) => portals.layout.tally(),
        Index::Maze(maze) => maze.layout.tally(),
    }))
}

impl<A> fmt::Debug for Tally<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tally").field("is_done", &self.is_done).finish_non_exhaustive()
    }
}
