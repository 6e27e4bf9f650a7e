//! Visits and arrivals, for a map of either kind.
//!
//! A tally is a table of prefix sums: it counts the watched places along the paths of an index, so
//! that the visits of a walk are a few differences. Each engine has its own tables, in its own
//! `tally.rs`. This file picks the engine, and checks that a tally is used with its own map.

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
/// Making a tally takes about as long as a build, and can be done in steps. After that, a question
/// costs about as much as a query. [`Kind::tally_len`](crate::Kind::tally_len) sizes its arena.
///
/// A tally does not borrow the index, so both can live in a `static`. It remembers its map, though.
/// With any other, even one of the same sizes, each call gives [`Error::NoTally`] until the next
/// `watch`.
///
/// ```
/// use farwalk_core::{Portals, Tally, Trip};
///
/// # let mut arena = [0; Portals::arena_len(2, 6)];
/// # let mut builder = farwalk_core::PortalsBuilder::new(&mut arena, 2)?;
/// # builder.periods([5, 1])?;
/// # builder.targets([1, 1, 1, 2, 1, 1])?;
/// # let index = farwalk_core::Index::from(builder.finish()?);
/// // `index` has 2 cities and 6 slots. On one day in five, city 1 sends the walker to city 2.
/// let mut tally = Tally::new([0; Portals::tally_len(2, 6)]);
/// tally.prepare(&index, [2])?; // watch city 2
///
/// let trip = Trip { city: 1, day: 0, moves: 1000 };
/// assert_eq!(tally.visits(&index, trip)?, 200); // 200 of the 1000 moves ended there,
/// assert_eq!(tally.until(&index, trip)?, Some(4)); // the next visit is 4 moves later,
/// assert_eq!(tally.arrival(&index, trip, 3)?, Some(14)); // and the third is 14 moves later
/// # Ok::<(), farwalk_core::Error>(())
/// ```
pub struct Tally<A> {
    state: TallyState,
    arena: A,
}

impl<A> Tally<A> {
    /// A tally that watches nothing yet. `arena` is an array, a `&mut [u32]` or a `Vec`.
    pub const fn new(arena: A) -> Self {
        Self { state: TallyState::EMPTY, arena }
    }
}

impl<A: Arena> Tally<A> {
    /// Starts afresh, and watches these cities or rooms. This clears a bit for each place of the
    /// map, and leaves the other work to [`step`](Self::step).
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
        self.state.watch(index, &mut self.arena, places)
    }

    /// Takes a step towards the finished tally, as [`Progress`] describes. If a read of flash
    /// fails, the work starts over.
    ///
    /// # Errors
    ///
    /// [`Error::NoTally`] in two cases. If [`watch`](Self::watch) was given another index, call
    /// that again. If a read of flash has failed, call `step` again.
    #[inline]
    pub fn step<S: Storage>(
        &mut self,
        index: &Index<'_, S>,
        budget: u32,
    ) -> Result<Progress, Error> {
        self.state.step(index, &mut self.arena, budget)
    }

    /// Calls [`watch`](Self::watch), and then takes all the steps.
    ///
    /// # Errors
    ///
    /// The same as those of `watch`.
    #[inline]
    pub fn prepare(
        &mut self,
        index: &Index<'_, impl Storage>,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<(), Error> {
        self.watch(index, places)?;
        while self.step(index, Budget::UNLIMITED)?.is_pending() {}
        Ok(())
    }
}

/// The questions that a finished tally answers.
///
/// Each gives [`Error::NoTally`] unless the tally is finished and of this map. Each also refuses
/// the queries that [`Index::answer`] refuses.
#[expect(clippy::missing_errors_doc, reason = "they are the same for all")]
impl<A: AsRef<[u32]>> Tally<A> {
    /// How many of a query's moves ended in a watched place.
    #[inline]
    pub fn visits(
        &self,
        index: &Index<'_, impl Storage>,
        query: impl Into<Query>,
    ) -> Result<u64, Error> {
        self.state.visits(index, self.arena.as_ref(), query.into())
    }

    /// How many more moves, at least 1, it takes from a query's end until one ends in a watched
    /// place. This is `None` if no move ever does.
    #[inline]
    pub fn until(
        &self,
        index: &Index<'_, impl Storage>,
        query: impl Into<Query>,
    ) -> Result<Option<u64>, Error> {
        self.arrival(index, query, 1)
    }

    /// How many more moves it takes from a query's end until `nth` of them have ended in a watched
    /// place. This is `None` if 2^64 − 1 moves are too few for that, and 0 for an `nth` of 0.
    #[inline]
    pub fn arrival(
        &self,
        index: &Index<'_, impl Storage>,
        query: impl Into<Query>,
        nth: u64,
    ) -> Result<Option<u64>, Error> {
        // The query is checked even for an `nth` of 0.
        let moves = self.state.arrival(index, self.arena.as_ref(), query.into(), nth.max(1))?;
        Ok(if nth == 0 { Some(0) } else { moves })
    }

    /// [`visits`](Self::visits) for each query. With the `fast` feature, they advance together.
    pub fn visits_of_each(
        &self,
        index: &Index<'_, impl Storage>,
        queries: Queries<'_>,
        visits: &mut [u64],
    ) -> Result<(), Error> {
        Error::check_count(Part::Elements, queries.len(), visits.len())?;
        match (self.state.counts(index, self.arena.as_ref())?, queries) {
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
        Error::check_count(Part::Elements, queries.len(), arrivals.len())?;
        match (self.state.counts(index, self.arena.as_ref())?, queries) {
            (Counts::Portals(counts), Queries::Portals(trips)) => {
                counts.until_of_each(trips, arrivals)?
            }
            (Counts::Maze(counts), Queries::Maze(moves)) => counts.until_of_each(moves, arrivals),
            _ => return Err(index.wrong_kind()),
        }
        Ok(())
    }
}

impl<A> fmt::Debug for Tally<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tally").field("is_done", &self.state.is_done).finish_non_exhaustive()
    }
}

/// A tally without its memory. Every call must be given the same words.
///
/// A [`Tally`] owns both. A device's service keeps only this, and borrows the words for each
/// request.
pub(crate) struct TallyState {
    work: Work,
    is_done: bool,
}

/// The layout of the tally's map, and how far the counting has come. A layout includes its map's
/// id, so it also tells two maps of the same sizes apart.
#[repr(u8)] // With its tag fixed, `None` is all zeros, so a tally in a `static` takes no flash.
enum Work {
    None = 0,
    Portals(portals::Layout, portals::Counting),
    Maze(maze::Layout, maze::Counting),
}

impl Work {
    #[inline]
    fn begin(index: &Index<'_, impl Storage>) -> Self {
        match index.layout() {
            Layout::Portals(layout) => Self::Portals(layout, portals::Counting::new(layout.cities)),
            Layout::Maze(layout) => Self::Maze(layout, maze::Counting::default()),
        }
    }
}

/// The tables of a finished tally, ready for questions.
enum Counts<'a, S> {
    Portals(portals::Counts<'a, S>),
    Maze(maze::Counts<'a, S>),
}

impl TallyState {
    pub(crate) const EMPTY: Self = Self { work: Work::None, is_done: false };

    /// Does the work of [`Tally::watch`].
    #[inline]
    pub(crate) fn watch(
        &mut self,
        index: &Index<'_, impl Storage>,
        arena: &mut (impl Arena + ?Sized),
        places: impl IntoIterator<Item = u32>,
    ) -> Result<(), Error> {
        *self = Self::EMPTY;
        watched_set(index, arena)?.fill(0);
        Self::watch_more(index, arena, places)?;
        self.work = Work::begin(index);
        Ok(())
    }

    /// Adds to the places of the last [`watch`](Self::watch), before the first step.
    #[inline]
    pub(crate) fn watch_more(
        index: &Index<'_, impl Storage>,
        arena: &mut (impl Arena + ?Sized),
        places: impl IntoIterator<Item = u32>,
    ) -> Result<(), Error> {
        let watched = watched_set(index, arena)?;
        let kind = index.kind();
        let place_count = index.places();
        for place in places {
            let no_such_place = Error::NoSuchPlace { kind, place, places: place_count };
            let number = from_1_to(place_count, place.into()).ok_or(no_such_place)?;
            PlaceSet::insert(watched, number - 1);
        }
        Ok(())
    }

    /// Does the work of [`Tally::step`].
    #[inline]
    pub(crate) fn step<S: Storage>(
        &mut self,
        index: &Index<'_, S>,
        arena: &mut (impl Arena + ?Sized),
        budget: u32,
    ) -> Result<Progress, Error> {
        let len = tally_len(index);
        // A slower storage gets less work for the same budget.
        let budget = &mut Budget::new(budget / S::COST_OF_A_UNIT);
        self.is_done = match (&mut self.work, index) {
            (Work::Portals(tallied, counting), Index::Portals(portals))
                if *tallied == portals.layout =>
            {
                self.is_done || counting.run(portals, arena::reserve(arena, len)?, budget)
            }
            (Work::Maze(tallied, counting), Index::Maze(maze)) if *tallied == maze.layout => {
                self.is_done || counting.run(maze, arena::reserve(arena, len)?, budget)
            }
            _ => return Err(Error::NoTally),
        };
        if index.storage().has_failed() {
            // The counts may rest on a read that failed, so they are made again.
            self.work = Work::begin(index);
            self.is_done = false;
            return Err(Error::NoTally);
        }
        Ok(Progress::done_if(self.is_done))
    }

    /// Does the work of [`Tally::visits`].
    #[inline]
    pub(crate) fn visits(
        &self,
        index: &Index<'_, impl Storage>,
        words: &[u32],
        query: Query,
    ) -> Result<u64, Error> {
        match (self.counts(index, words)?, query) {
            (Counts::Portals(counts), Query::Portals(trip)) => counts.visits(trip),
            (Counts::Maze(counts), Query::Maze(moves)) => Ok(counts.visits(moves)),
            _ => Err(index.wrong_kind()),
        }
    }

    /// Does the work of [`Tally::arrival`], for an `nth` of at least 1.
    #[inline]
    pub(crate) fn arrival(
        &self,
        index: &Index<'_, impl Storage>,
        words: &[u32],
        query: Query,
        nth: u64,
    ) -> Result<Option<u64>, Error> {
        match (self.counts(index, words)?, query) {
            (Counts::Portals(counts), Query::Portals(trip)) => counts.arrival(trip, nth),
            (Counts::Maze(counts), Query::Maze(moves)) => Ok(counts.arrival(moves, nth)),
            _ => Err(index.wrong_kind()),
        }
    }

    /// The tally's tables, if it is finished and belongs to `index`.
    #[inline]
    fn counts<'a, S: Storage>(
        &'a self,
        index: &'a Index<'_, S>,
        words: &'a [u32],
    ) -> Result<Counts<'a, S>, Error> {
        if !self.is_done {
            return Err(Error::NoTally);
        }
        match (&self.work, index) {
            (Work::Portals(tallied, _), Index::Portals(portals)) if *tallied == portals.layout => {
                Ok(Counts::Portals(portals::Counts::new(portals, words)))
            }
            (Work::Maze(tallied, counting), Index::Maze(maze)) if *tallied == maze.layout => {
                Ok(Counts::Maze(maze::Counts::new(maze, counting, words)))
            }
            _ => Err(Error::NoTally),
        }
    }
}

/// Reserves the words of a tally, and returns its first table: a bit set of the watched places.
fn watched_set<'a>(
    index: &Index<'_, impl Storage>,
    arena: &'a mut (impl Arena + ?Sized),
) -> Result<&'a mut [u32], Error> {
    let words = arena::reserve(arena, tally_len(index))?;
    let set_len = PlaceSet::extent(index.places()).words() as usize;
    Ok(words.get_mut(..set_len).unwrap_or_default())
}

/// How many words a tally of this index takes.
#[inline]
fn tally_len(index: &Index<'_, impl Storage>) -> usize {
    let tables = match index {
        Index::Portals(portals) => portals.layout.tally(),
        Index::Maze(maze) => maze.layout.tally(),
    };
    saturate(Extent::total(&tables))
}
