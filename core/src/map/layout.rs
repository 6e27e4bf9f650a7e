//! The sizes of an index of either kind.

use crate::base::storage::{Encoding, TABLES};
use crate::base::{Extent, Kind};
use crate::maze::{self, Maze};
use crate::portals::{self, Portals};

impl Kind {
    /// [`Portals::arena_len`] or [`Maze::arena_len`], for a map of `places` cities or rooms and
    /// `links` slots or exits.
    pub const fn arena_len(self, places: u32, links: u32) -> usize {
        match self {
            Self::Portals => Portals::arena_len(places, links),
            Self::Maze => Maze::arena_len(places, links),
        }
    }

    /// [`Portals::tally_len`] or [`Maze::tally_len`].
    pub const fn tally_len(self, places: u32, links: u32) -> usize {
        match self {
            Self::Portals => Portals::tally_len(places, links),
            Self::Maze => Maze::tally_len(places, links),
        }
    }
}

/// The sizes that locate the tables of an index, and the id of its map.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Portals(portals::Layout),
    Maze(maze::Layout),
}

impl Layout {
    /// A layout from the fields of an image's header. Each engine gives `details` its own meaning.
    #[inline]
    pub(crate) fn new(kind: Kind, places: u32, links: u32, details: [u32; 3], id: u32) -> Self {
        let layout = match kind {
            Kind::Portals => Self::Portals(portals::Layout::from_details(places, links, details)),
            Kind::Maze => Self::Maze(maze::Layout::from_details(places, links, details)),
        };
        layout.with_id(id)
    }

    #[inline]
    pub(crate) fn with_id(mut self, id: u32) -> Self {
        match &mut self {
            Self::Portals(layout) => layout.id = id,
            Self::Maze(layout) => layout.id = id,
        }
        self
    }

    pub(crate) fn id(&self) -> u32 {
        match self {
            Self::Portals(layout) => layout.id,
            Self::Maze(layout) => layout.id,
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Portals(_) => Kind::Portals,
            Self::Maze(_) => Kind::Maze,
        }
    }

    pub(crate) fn places(&self) -> u32 {
        match self {
            Self::Portals(layout) => layout.cities,
            Self::Maze(layout) => layout.rooms,
        }
    }

    pub(crate) fn links(&self) -> u32 {
        match self {
            Self::Portals(layout) => layout.slots,
            Self::Maze(layout) => layout.exits,
        }
    }

    pub(crate) fn details(&self) -> [u32; 3] {
        match self {
            Self::Portals(layout) => layout.details(),
            Self::Maze(layout) => layout.details(),
        }
    }

    #[inline]
    pub(crate) fn tables(&self) -> [Extent; TABLES] {
        match self {
            Self::Portals(layout) => layout.tables(),
            Self::Maze(layout) => layout.tables(),
        }
    }

    /// How many words the index takes in the plain format.
    #[inline]
    pub(crate) fn plain_len(&self) -> u64 {
        Extent::total(&self.tables())
    }

    /// How a compact image packs the tables, or `None` if `time_bits` is out of range. Those are
    /// the bits of a node's days, or of a skip's time.
    pub(crate) fn encodings(&self, time_bits: u32) -> Option<[Encoding; TABLES]> {
        match self {
            Self::Portals(layout) => layout.encodings(time_bits),
            Self::Maze(layout) => layout.encodings(time_bits),
        }
    }
}
