//! A map of either kind, taken in as the numbers of its text, and then built.

use super::layout::Layout;
use crate::ground::{Arena, Budget, Error, Fingerprint, Kind, Refused, life};
use crate::portals::AnyPeriods;
use crate::{maze, portals};

#[derive(Clone, Copy)]
pub(crate) enum Draft {
    Portals(portals::Draft),
    Maze(maze::Draft),
}

pub(crate) enum Build {
    Portals(portals::Build),
    Maze(maze::Build),
}

impl Draft {
    pub(crate) fn new(kind: Kind, places: u64) -> Result<Self, Error> {
        Ok(match kind {
            Kind::Portals => Self::Portals(portals::Draft::new(places)?),
            Kind::Maze => Self::Maze(maze::Draft::new(places)?),
        })
    }

    /// A portal map has no start, and ignores it.
    pub(crate) fn start_at(&mut self, room: u32) -> Result<(), Error> {
        if let Self::Maze(draft) = self { draft.start_at(room) } else { Ok(()) }
    }

    /// A maze has no periods, and ignores it.
    pub(crate) fn allow(&mut self, any_periods: AnyPeriods) {
        if let Self::Portals(draft) = self {
            draft.allow(any_periods);
        }
    }

    pub(crate) fn places(&self) -> u32 {
        match self {
            Self::Portals(draft) => draft.cities,
            Self::Maze(draft) => draft.rooms,
        }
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
}

impl life::Draft for Draft {
    type Build = Build;

    fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Portals(draft) => draft.fingerprint(),
            Self::Maze(draft) => draft.fingerprint(),
        }
    }

    fn close(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Build>, Error> {
        match self {
            Self::Portals(draft) => Ok(draft.close(arena, budget)?.map(Build::Portals)),
            Self::Maze(draft) => Ok(draft.close(arena, budget)?.map(Build::Maze)),
        }
    }
}

impl life::Build for Build {
    type Layout = Layout;

    fn with_id(layout: Layout, id: u32) -> Layout {
        layout.with_id(id)
    }

    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Layout>, Error> {
        Ok(match self {
            Self::Portals(build) => build.run(arena, budget)?.map(Layout::Portals),
            Self::Maze(build) => build.run(arena, budget)?.map(Layout::Maze),
        })
    }
}
