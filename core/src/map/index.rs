//! An index of either kind, for callers that learn the kind at run time.

use super::layout::Layout;
use super::queries::{Queries, Query};
use crate::base::storage::{AnyWidth, Dynamic, Plain, Storage};
use crate::base::{Error, Fate, Kind};
use crate::maze::{Maze, MazeTrail};
use crate::portals::{Portals, PortalsTrail, Trip};

/// A finished index of either kind. It borrows its tables, from an arena or from an image.
///
/// It answers each question under the name that its engine has for it, and says
/// [`Error::WrongKind`] to one that is for the other engine.
///
/// ```
/// use farwalk_core::{Error, Index, Kind, Trip};
///
/// /// Where the walker is after `moves`, whichever kind of map was loaded.
/// fn place_after(index: Index<'_>, moves: u64) -> Result<u32, Error> {
///     match index.kind() {
///         Kind::Portals => index.city_after(Trip { city: 1, day: 0, moves }),
///         Kind::Maze => index.room_after(moves),
///     }
/// }
///
/// # let mut holder = farwalk_core::Holder::new([0; farwalk_core::Maze::arena_len(3, 4)]);
/// # holder.begin(Kind::Maze, 3)?;
/// # holder.push(&[1, 2, 2, 1, 3, 1, 2])?;
/// # holder.finish()?;
/// let index = holder.index().unwrap(); // a maze of three rooms in a row
/// assert_eq!(place_after(index, 1002)?, 3);
/// assert!(index.trail(1002)?.take(4).eq([3, 2, 1, 2]));
/// assert_eq!(index.fate(1002)?.cycle, 4);
/// # Ok::<(), Error>(())
/// ```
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

    /// An id that tells this map from others. The index of an image has that image's id, and one
    /// that was built has a fingerprint of its map, which may differ between targets.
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
    /// The city where a trip ends: see [`Portals::city_after`].
    pub fn city_after(&self, trip: Trip) -> Result<u32, Error> {
        let Self::Portals(portals) = self else { return Err(self.wrong_kind()) };
        portals.city_after(trip)
    }

    /// The city where each trip ends: see [`Portals::cities_after`].
    pub fn cities_after(&self, trips: &[Trip], cities: &mut [u32]) -> Result<(), Error> {
        let Self::Portals(portals) = self else { return Err(self.wrong_kind()) };
        portals.cities_after(trips, cities)
    }

    /// The room after this many moves: see [`Maze::room_after`].
    pub fn room_after(&self, moves: u64) -> Result<u32, Error> {
        let Self::Maze(maze) = self else { return Err(self.wrong_kind()) };
        Ok(maze.room_after(moves))
    }

    /// The room after each move count: see [`Maze::rooms_after`].
    pub fn rooms_after(&self, moves: &[u64], rooms: &mut [u32]) -> Result<(), Error> {
        let Self::Maze(maze) = self else { return Err(self.wrong_kind()) };
        maze.rooms_after(moves, rooms)
    }

    /// The city or room where each query ends, for a batch of either kind.
    pub fn answer(&self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Error> {
        match queries {
            Queries::Portals(trips) => self.cities_after(trips, answers),
            Queries::Maze(moves) => self.rooms_after(moves, answers),
        }
    }

    /// The cycle that the walk ends in: see [`Portals::fate`] and [`Maze::fate`].
    #[inline]
    pub fn fate(&self, query: impl Into<Query>) -> Result<Fate, Error> {
        match (self, query.into()) {
            (Self::Portals(portals), Query::Portals(trip)) => portals.fate(trip),
            (Self::Maze(maze), Query::Maze(moves)) => Ok(maze.fate(moves)),
            _ => Err(self.wrong_kind()),
        }
    }

    /// The places from a query's end on: see [`Portals::trail`] and [`Maze::trail`].
    pub fn trail<Q: Into<Query>>(
        &self,
        query: Q,
    ) -> Result<impl Iterator<Item = u32> + use<'a, S, Q>, Error> {
        match (self, query.into()) {
            (Self::Portals(portals), Query::Portals(trip)) => {
                portals.trail(trip).map(Trail::Portals)
            }
            (Self::Maze(maze), Query::Maze(moves)) => Ok(Trail::Maze(maze.trail(moves))),
            _ => Err(self.wrong_kind()),
        }
    }
}

/// The trail of a map of either kind.
enum Trail<'a, S> {
    Portals(PortalsTrail<'a, S>),
    Maze(MazeTrail<'a, S>),
}

impl<S: Storage> Iterator for Trail<'_, S> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        match self {
            Self::Portals(cities) => cities.next(),
            Self::Maze(rooms) => rooms.next(),
        }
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
