//! A map of either kind, taken in as the numbers of its text. Text and the wire both end here.

use crate::index::Sizes;
use crate::{Arena, Error, Kind, MAX_LINKS, maze, portals};

/// How far a map has arrived. What has arrived is in the arena, which a draft does not borrow.
#[derive(Clone, Debug)]
pub(crate) enum Draft {
    Portals(portals::Draft),
    Maze(maze::Draft),
}

/// The number at `offset` was refused. Those before it were taken.
pub(crate) struct Refused {
    pub(crate) offset: usize,
    pub(crate) error: Error,
}

impl Draft {
    /// Only a maze has a `start`.
    pub(crate) fn new(kind: Kind, places: u64, start: u32) -> Result<Self, Error> {
        Ok(match kind {
            Kind::Portals => Self::Portals(portals::Draft::new(places)?),
            Kind::Maze => Self::Maze(maze::Draft::new(places)?.starting_at(start)?),
        })
    }

    /// At least this many numbers are still to come. It is 0 only when the map is complete.
    pub(crate) fn wanted(&self) -> u32 {
        match self {
            Self::Portals(draft) => draft.wanted(),
            Self::Maze(draft) => draft.wanted(),
        }
    }

    pub(crate) fn feed(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        numbers: &[u64],
    ) -> Result<(), Refused> {
        match self {
            Self::Portals(draft) => draft.feed(arena, numbers),
            Self::Maze(draft) => draft.feed(arena, numbers),
        }
    }

    #[inline(never)] // Its locals leave the stack with it.
    pub(crate) fn build(&self, arena: &mut (impl Arena + ?Sized)) -> Result<Sizes, Error> {
        match self {
            Self::Portals(draft) => draft.build(arena),
            Self::Maze(draft) if cfg!(feature = "fast") => draft.build_tree_first(arena),
            Self::Maze(draft) => draft.build(arena),
        }
    }
}

pub(crate) fn place_count(kind: Kind, places: u64) -> Result<u32, Error> {
    place_among(places, MAX_LINKS).ok_or(Error::PlaceCount { kind, places })
}

/// `number`, if it is one of `1..=places`.
#[inline]
pub(crate) fn place_among(number: u64, places: u32) -> Option<u32> {
    (number.wrapping_sub(1) < u64::from(places)).then_some(number as u32)
}
