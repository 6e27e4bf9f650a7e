//! An index of either kind, for callers that learn the kind at run time.

use bytemuck::{Pod, Zeroable};

use crate::{Error, Kind, Maze, Portals, Trip, table};

/// A finished index of either kind. It borrows its words, from an arena or from an image.
#[derive(Clone, Copy, Debug)]
pub enum Index<'a> {
    /// The index of a portal map.
    Portals(Portals<'a>),
    /// The index of a maze.
    Maze(Maze<'a>),
}

/// A batch of queries of either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queries<'a> {
    /// Trips through a portal map.
    Portals(&'a [Trip]),
    /// Step counts in a maze.
    Maze(&'a [u64]),
}

/// All that it takes to find the tables in an index's words. An image's header holds it as is.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sizes {
    pub(crate) kind: u32,
    pub(crate) places: u32,
    pub(crate) links: u32,
    /// Each engine names these for itself.
    pub(crate) details: [u32; 3],
}

impl Sizes {
    pub(crate) fn kind(&self) -> Option<Kind> {
        [Kind::Portals, Kind::Maze].into_iter().find(|&kind| kind as u32 == self.kind)
    }

    /// The length of the index, in words.
    pub(crate) fn len(&self) -> u64 {
        match self.kind() {
            Some(Kind::Portals) => Portals::index_len(self),
            Some(Kind::Maze) => Maze::index_len(self),
            None => 0,
        }
    }

    /// Ends a build: puts the index at the front of `words` in its stored byte order.
    pub(crate) fn store(self, words: &mut [u32]) -> Self {
        table::swap_if_big_endian(words.get_mut(..self.len() as usize).unwrap_or_default());
        self
    }
}

/// Borrows a just-built index with `view`, and gives the rest of the arena back.
pub(crate) fn split<'a, T>(
    words: &'a mut [u32],
    sizes: Sizes,
    view: impl FnOnce(Sizes, &'a [u32]) -> Option<T>,
) -> Result<(T, &'a mut [u32]), Error> {
    // Only an `Arena` that breaks its contract, by shrinking, gives this error.
    let shrunk = crate::arena::overflowed(words, sizes.len() as usize);
    let (index, rest) = words.split_at_mut_checked(sizes.len() as usize).ok_or(shrunk)?;
    Ok((view(sizes, index).ok_or(shrunk)?, rest))
}

impl<'a> Index<'a> {
    /// `None` if the sizes make no sense or `words` is too short for them.
    pub(crate) fn view(sizes: Sizes, words: &'a [u32]) -> Option<Self> {
        match sizes.kind()? {
            Kind::Portals => Portals::view(sizes, words).map(Self::Portals),
            Kind::Maze => Maze::view(sizes, words).map(Self::Maze),
        }
    }

    pub(crate) fn parts(&self) -> (Sizes, &'a [u32]) {
        match self {
            Self::Portals(portals) => portals.parts(),
            Self::Maze(maze) => maze.parts(),
        }
    }

    /// Which walk this index answers for.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Portals(_) => Kind::Portals,
            Self::Maze(_) => Kind::Maze,
        }
    }

    /// The index of a portal map, if it is one.
    pub fn as_portals(&self) -> Option<Portals<'a>> {
        if let Self::Portals(portals) = *self { Some(portals) } else { None }
    }

    /// The index of a maze, if it is one.
    pub fn as_maze(&self) -> Option<Maze<'a>> {
        if let Self::Maze(maze) = *self { Some(maze) } else { None }
    }

    /// The number of cities or rooms.
    pub fn places(&self) -> u32 {
        self.parts().0.places
    }

    /// The number of slots or exits.
    pub fn links(&self) -> u32 {
        self.parts().0.links
    }

    /// The bytes that the index takes up in its arena, or after an image's header.
    pub fn size_in_bytes(&self) -> usize {
        size_of_val(self.parts().1)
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
            _ => Err(Error::WrongKind { held: self.kind() }),
        }
    }
}

impl<'a> From<Portals<'a>> for Index<'a> {
    fn from(portals: Portals<'a>) -> Self {
        Self::Portals(portals)
    }
}

impl<'a> From<Maze<'a>> for Index<'a> {
    fn from(maze: Maze<'a>) -> Self {
        Self::Maze(maze)
    }
}

impl Queries<'_> {
    /// The number of queries, and so of answers.
    pub fn len(&self) -> usize {
        match self {
            Self::Portals(trips) => trips.len(),
            Self::Maze(steps) => steps.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// A copy of an index on the heap, which outlives the arena that it was built in.
#[cfg(feature = "alloc")]
#[derive(Clone)]
pub struct OwnedIndex {
    sizes: Sizes,
    words: alloc::vec::Vec<u32>,
}

#[cfg(feature = "alloc")]
impl OwnedIndex {
    /// Copies an index.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn new<'a>(index: impl Into<Index<'a>>) -> Result<Self, Error> {
        let (sizes, borrowed) = index.into().parts();
        let mut words = alloc::vec::Vec::new();
        let needed_bytes = crate::arena::bytes(borrowed.len());
        words.try_reserve_exact(borrowed.len()).map_err(|_| Error::OutOfMemory { needed_bytes })?;
        words.extend_from_slice(borrowed);
        Ok(Self { sizes, words })
    }

    /// Borrows the index, in constant time.
    pub fn index(&self) -> Index<'_> {
        // These parts came from an index, so they always make one.
        Index::view(self.sizes, &self.words).unwrap_or(Index::Portals(Portals::EMPTY))
    }
}

#[cfg(feature = "alloc")]
impl core::fmt::Debug for OwnedIndex {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("OwnedIndex").field(&self.index()).finish()
    }
}
