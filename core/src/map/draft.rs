//! The draft and the build of a map of either kind, which take the map as the numbers of its text.

use super::layout::Layout;
use super::options::BuildOptions;
use crate::base::{Arena, Budget, Error, Fingerprint, Kind, Pace, lifecycle};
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

    /// Applies those of the options that concern this kind of map.
    #[inline]
    pub(crate) fn configure(&mut self, options: &BuildOptions) -> Result<(), Error> {
        match self {
            Self::Portals(draft) => {
                if let Some(any_periods) = options.any_periods {
                    draft.allow(any_periods);
                }
                draft.cores = options.cores.unwrap_or(draft.cores);
                Ok(())
            }
            Self::Maze(draft) => {
                draft.one_way = options.one_way.or(draft.one_way);
                draft.cores = options.cores.unwrap_or(draft.cores);
                options.start.map_or(Ok(()), |room| draft.start_at(room))
            }
        }
    }

    /// How many cities or rooms have their whole lists.
    pub(crate) fn complete_lists(&self) -> u32 {
        match self {
            Self::Portals(draft) => draft.complete_lists,
            Self::Maze(draft) => draft.complete_lists,
        }
    }

    /// The periods, or the rooms' numbers of exits, as they were given.
    pub(crate) fn list_lens<'w>(&self, words: &'w [u32]) -> impl Iterator<Item = u32> + use<'w> {
        let (periods, exits) = match self {
            Self::Portals(draft) => (Some(draft.periods(words)), None),
            Self::Maze(draft) => (None, Some(draft.list_lens(words))),
        };
        // The two iterators differ in type, so both are chained, and one of them is empty.
        periods.into_iter().flatten().chain(exits.into_iter().flatten())
    }

    /// How many numbers the current record lacks, or 0 between records. A *record* is all the
    /// periods, a city's targets, or a room.
    pub(crate) fn left_of_record(&self, words: &[u32]) -> u32 {
        match self {
            Self::Portals(draft) => draft.left_of_record(words),
            Self::Maze(draft) => draft.awaited_exits,
        }
    }

    /// At least this many numbers are still to come. It is 0 only when the map is complete.
    pub(crate) fn wanted(&self) -> u32 {
        match self {
            Self::Portals(draft) => draft.wanted(),
            Self::Maze(draft) => draft.wanted(),
        }
    }

    /// Takes the next number. If it is refused, the draft stays as it was.
    #[inline]
    pub(crate) fn take(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        number: u64,
    ) -> Result<(), Error> {
        arena.grow(self.len() + 1)?;
        match self {
            Self::Portals(draft) => draft.take(arena.words(), number),
            Self::Maze(draft) => draft.take(arena.words(), number),
        }
    }

    /// Takes `numbers`, of which there must be at most [`wanted`](Self::wanted), and says how many
    /// it took. It stops before the first that would be refused, or for which `fits` returns false.
    /// `fits` gets the number's offset in `numbers`, and whether the number would begin a record.
    pub(crate) fn take_many(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        numbers: &[u64],
        fits: impl Fn(usize, bool) -> bool,
    ) -> usize {
        let mut taken = 0;
        // The fast path alternates with one plain `take`, until the numbers end or one is refused.
        while arena.grow(self.len() + numbers.len() - taken).is_ok() {
            let words = arena.words();
            let rest = numbers.get(taken..).unwrap_or_default();
            let rest_fits = |offset, begins_record| fits(taken + offset, begins_record);
            taken += match self {
                Self::Portals(draft) => draft.take_while_ordinary(words, rest, rest_fits),
                Self::Maze(draft) => draft.take_while_ordinary(words, rest, rest_fits),
            };
            // The fast path also stops at some valid numbers, so `take` tries the next one.
            let next = numbers.get(taken).filter(|_| fits(taken, self.left_of_record(words) == 0));
            if next.is_none_or(|&number| self.take(arena, number).is_err()) {
                break;
            }
            taken += 1;
        }
        taken
    }

    fn len(&self) -> usize {
        match self {
            Self::Portals(draft) => draft.len(),
            Self::Maze(draft) => draft.len(),
        }
    }
}

impl lifecycle::Draft for Draft {
    type Build = Build;

    fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Portals(draft) => draft.fingerprint(),
            Self::Maze(draft) => draft.fingerprint(),
        }
    }

    fn prepare(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
        pace: Pace,
    ) -> Result<Option<Build>, Error> {
        match self {
            Self::Portals(draft) => Ok(draft.prepare(arena, budget, pace)?.map(Build::Portals)),
            Self::Maze(draft) => Ok(draft.prepare(arena, budget, pace)?.map(Build::Maze)),
        }
    }
}

impl lifecycle::Build for Build {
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
