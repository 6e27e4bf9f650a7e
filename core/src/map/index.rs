//! An index of either kind, for callers that learn the kind at run time.

use super::layout::Layout;
use super::queries::{Queries, Query};
use crate::base::storage::{AnyWidth, Dynamic, Plain, Storage};
use crate::base::{Error, Fate, Kind};
use crate::maze::Maze;
use crate::portals::{Portals, Trip};

/// A finished index of either kind. It borrows its tables, from an arena or from an image.
///
/// It answers each question under the name that its engine has for it, and says
/// [`Error::WrongKind`] to one that is for the other engine.
#[derive(Clone, Copy, Debug)]
pub enum Index<'a, S = Plain<'a>> {
    /// The index of a portal map.
    Portals(Portals<'a, S>),
    /// The index of a maze.
    Maze(Maze<'a, S>),
}

impl<'a> Index<'a> {
    /// Borrows the index at the front of `words`.
    #[inline]
    pub(crate) fn view(layout: Layout, words: &'a [u32]) -> Self {
        Self::new(layout, Plain::new(words, layout.tables()))
    }

    pub(crate) fn words(&self) -> &'a [u32] {
        self.storage().words()
    }

    /// The bytes that the index takes up in its arena, or after an image's header.
    pub fn size_in_bytes(&self) -> usize {
        size_of_val(self.words())
    }
}

impl<'a, S: Storage> Index<'a, S> {
    #[inline]
    pub(crate) fn new(layout: Layout, storage: S) -> Self {
        match layout {
            Layout::Portals(layout) => Self::Portals(Portals::new(layout, storage)),
            Layout::Maze(layout) => Self::Maze(Maze::new(layout, storage)),
        }
    }

    #[inline]
    pub(crate) fn layout(&self) -> Layout {
        match self {
            Self::Portals(portals) => Layout::Portals(portals.layout),
            Self::Maze(maze) => Layout::Maze(maze.layout),
        }
    }

    #[inline]
    pub(crate) fn storage(&self) -> &S {
        match self {
            Self::Portals(portals) => &portals.storage,
            Self::Maze(maze) => &maze.storage,
        }
    }

    /// Which walk this index answers for.
    pub fn kind(&self) -> Kind {
        self.layout().kind()
    }

    /// The index of a portal map, if it is one.
    pub fn as_portals(&self) -> Option<Portals<'a, S>> {
        if let Self::Portals(portals) = *self { Some(portals) } else { None }
    }

    /// The index of a maze, if it is one.
    pub fn as_maze(&self) -> Option<Maze<'a, S>> {
        if let Self::Maze(maze) = *self { Some(maze) } else { None }
    }

    /// What tells its map from others. The index of an image has that image's id, and one that was
    /// built has a fingerprint of its map, which may differ between targets.
    pub fn id(&self) -> u32 {
        self.layout().id()
    }

    /// The number of cities or rooms.
    pub fn places(&self) -> u32 {
        self.layout().places()
    }

    /// The number of slots or exits.
    pub fn links(&self) -> u32 {
        self.layout().links()
    }

    pub(super) fn wrong_kind(&self) -> Error {
        Error::WrongKind { held: self.kind() }
    }
}

/// The questions. Each refuses what its engine does, and a query of the wrong kind.
#[expect(clippy::missing_errors_doc, reason = "they are the same for all")]
impl<'a, S: Storage> Index<'a, S> {
    /// [`Portals::city_after`].
    pub fn city_after(&self, trip: Trip) -> Result<u32, Error> {
        let Self::Portals(portals) = self else { return Err(self.wrong_kind()) };
        portals.city_after(trip)
    }

    /// [`Portals::cities_after`].
    pub fn cities_after(&self, trips: &[Trip], cities: &mut [u32]) -> Result<(), Error> {
        let Self::Portals(portals) = self else { return Err(self.wrong_kind()) };
        portals.cities_after(trips, cities)
    }

    /// [`Maze::room_after`].
    pub fn room_after(&self, moves: u64) -> Result<u32, Error> {
        let Self::Maze(maze) = self else { return Err(self.wrong_kind()) };
        Ok(maze.room_after(moves))
    }

    /// [`Maze::rooms_after`].
    pub fn rooms_after(&self, moves: &[u64], rooms: &mut [u32]) -> Result<(), Error> {
        let Self::Maze(maze) = self else { return Err(self.wrong_kind()) };
        maze.rooms_after(moves, rooms)
    }

    /// Whichever of the two batches the queries are for.
    pub fn answer(&self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Error> {
        match queries {
            Queries::Portals(trips) => self.cities_after(trips, answers),
            Queries::Maze(moves) => self.rooms_after(moves, answers),
        }
    }

    /// [`Portals::fate`] or [`Maze::fate`].
    #[inline]
    pub fn fate(&self, query: impl Into<Query>) -> Result<Fate, Error> {
        match (self, query.into()) {
            (Self::Portals(portals), Query::Portals(trip)) => portals.fate(trip),
            (Self::Maze(maze), Query::Maze(moves)) => Ok(maze.fate(moves)),
            _ => Err(self.wrong_kind()),
        }
    }

    /// [`Portals::trail`] or [`Maze::trail`].
    pub fn trail<Q: Into<Query>>(
        &self,
        query: Q,
    ) -> Result<impl Iterator<Item = u32> + use<'a, S, Q>, Error> {
        let mut trails = match (self, query.into()) {
            (Self::Portals(portals), Query::Portals(trip)) => (Some(portals.trail(trip)?), None),
            (Self::Maze(maze), Query::Maze(moves)) => (None, Some(maze.trail(moves))),
            _ => return Err(self.wrong_kind()),
        };
        Ok(core::iter::from_fn(move || match &mut trails {
            (Some(cities), _) => cities.next(),
            (_, rooms) => rooms.as_mut()?.next(),
        }))
    }
}

impl Index<'_, AnyWidth<'_>> {
    /// The same index in the storage that flash lends, so that one copy of each query serves both.
    #[inline]
    pub fn as_dynamic(&self) -> Index<'_, Dynamic<'_>> {
        Index::new(self.layout(), self.storage().as_dynamic())
    }
}

impl<'a, S> From<Portals<'a, S>> for Index<'a, S> {
    fn from(portals: Portals<'a, S>) -> Self {
        Self::Portals(portals)
    }
}

impl<'a, S> From<Maze<'a, S>> for Index<'a, S> {
    fn from(maze: Maze<'a, S>) -> Self {
        Self::Maze(maze)
    }
}
