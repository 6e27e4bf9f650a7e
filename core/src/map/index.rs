//! An index of either kind, for callers that learn the kind at run time.

use super::layout::Layout;
use super::queries::{Queries, Query};
use crate::ground::storage::{Dynamic, Plain, Records, Storage};
use crate::ground::{Error, Fate, Kind};
use crate::maze::Maze;
use crate::portals::Portals;

/// A finished index of either kind. It borrows its tables, from an arena or from an image.
///
/// ```
/// use farwalk_core::{Index, Kind, MazeBuilder, Queries};
///
/// let (mut arena, mut rooms) = ([0; 10], [0; 2]);
/// let mut builder = MazeBuilder::new(&mut arena, 2)?;
/// builder.room([2])?;
/// builder.room([1])?;
/// let index = Index::from(builder.finish()?);
/// index.answer(Queries::Maze(&[7, 1000]), &mut rooms)?;
/// assert_eq!((index.kind(), rooms), (Kind::Maze, [2, 1]));
/// # Ok::<(), farwalk_core::Error>(())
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

    /// The number of cities or rooms.
    pub fn places(&self) -> u32 {
        self.layout().places()
    }

    /// The number of slots or exits.
    pub fn links(&self) -> u32 {
        self.layout().links()
    }

    /// [`Portals::cities_after`] or [`Maze::rooms_after`].
    ///
    /// # Errors
    ///
    /// As those, and [`Error::WrongKind`] if the queries are for the other kind of map.
    pub fn answer(&self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Error> {
        match (self, queries) {
            (Self::Portals(portals), Queries::Portals(trips)) => {
                portals.cities_after(trips, answers)
            }
            (Self::Maze(maze), Queries::Maze(steps)) => maze.rooms_after(steps, answers),
            _ => Err(self.wrong_kind()),
        }
    }

    /// [`Portals::fate`] or [`Maze::fate`].
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`] or [`Error::WrongKind`].
    #[inline]
    pub fn fate(&self, query: impl Into<Query>) -> Result<Fate, Error> {
        match (self, query.into()) {
            (Self::Portals(portals), Query::Portals(trip)) => portals.fate(trip),
            (Self::Maze(maze), Query::Maze(steps)) => Ok(maze.fate(steps)),
            _ => Err(self.wrong_kind()),
        }
    }

    pub(super) fn wrong_kind(&self) -> Error {
        Error::WrongKind { held: self.kind() }
    }
}

impl<S: Storage + Records> Index<'_, S> {
    /// The same index with its storage, [`Packed`](crate::Packed) or `InFlash`, out of its type.
    #[inline]
    pub fn as_dynamic(&self) -> Index<'_, Dynamic<'_>> {
        Index::new(self.layout(), Dynamic(self.storage()))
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
