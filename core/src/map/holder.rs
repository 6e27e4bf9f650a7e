//! An arena together with the index in it.

use core::fmt;

use super::draft::Draft;
use super::index::Index;
use super::options::BuildOptions;
use crate::base::lifecycle::Lifecycle;
use crate::base::{Arena, Error, Kind, Progress};
use crate::maze::OneWay;
use crate::portals::AnyPeriods;

/// Keeps an arena and the index in it, and builds map after map there.
///
/// It needs no heap, and an array in it borrows nothing. So it can live in a `static`, where it
/// starts as zeros and takes no flash.
///
/// ```
/// use std::sync::Mutex;
/// use farwalk_core::{Holder, Kind, Maze};
///
/// const LEN: usize = Maze::arena_len(2, 3);
/// static MAP: Mutex<Holder<[u32; LEN]>> = Mutex::new(Holder::new([0; LEN]));
///
/// let mut map = MAP.lock().unwrap();
/// map.begin(Kind::Maze, 2)?;
/// map.push(&[2, 1, 2])?; // room 1 has 2 exits, to rooms 1 and 2
/// map.push(&[1, 1])?;
/// while map.step(100)?.is_pending() {
///     // Feed the watchdog, or yield.
/// }
/// let maze = map.index().and_then(|index| index.as_maze()).unwrap();
/// assert_eq!(maze.room_after(1), 2);
/// # Ok::<(), farwalk_core::Error>(())
/// ```
pub struct Holder<A> {
    pub(crate) lifecycle: Lifecycle<Draft>,
    /// Other code may use only the part of the arena that lies after the index.
    pub(crate) arena: A,
}

impl<A> Holder<A> {
    /// A holder with no map. `arena` is an array, a `&mut [u32]` or a `Vec`.
    pub const fn new(arena: A) -> Self {
        Self { lifecycle: Lifecycle::Empty, arena }
    }

    /// Drops the map, whether it is finished or not.
    pub fn clear(&mut self) {
        self.lifecycle = Lifecycle::Empty;
    }

    /// Drops the map, and starts one of this many cities or rooms.
    ///
    /// # Errors
    ///
    /// [`Error::PlaceCount`]. The old map then stays.
    pub fn begin(&mut self, kind: Kind, places: u32) -> Result<(), Error> {
        self.lifecycle = Lifecycle::Receiving(Draft::new(kind, places.into())?);
        Ok(())
    }

    /// Starts a maze's walk in another room than 1. A portal map ignores it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`], or [`Error::NotReceiving`] once the build has started.
    pub fn start_at(&mut self, room: u32) -> Result<(), Error> {
        self.configure(&BuildOptions { start: Some(room), ..BuildOptions::default() })
    }

    /// [`PortalsBuilder::any_periods`](crate::PortalsBuilder::any_periods), for the map that is
    /// arriving. A maze ignores it.
    ///
    /// # Errors
    ///
    /// [`Error::NotReceiving`].
    pub fn any_periods(&mut self, max_slots: u32) -> Result<(), Error> {
        let any_periods = Some(AnyPeriods::up_to(max_slots));
        self.configure(&BuildOptions { any_periods, ..BuildOptions::default() })
    }

    /// [`MazeBuilder::one_way`](crate::MazeBuilder::one_way), for the map that is arriving. A
    /// portal map ignores it.
    ///
    /// # Errors
    ///
    /// [`Error::NotReceiving`].
    pub fn one_way(&mut self, max_exits: u32) -> Result<(), Error> {
        let one_way = Some(OneWay::up_to(max_exits));
        self.configure(&BuildOptions { one_way, ..BuildOptions::default() })
    }

    fn configure(&mut self, options: &BuildOptions) -> Result<(), Error> {
        self.lifecycle.draft()?.configure(options)
    }
}

impl<A: Arena> Holder<A> {
    /// [`begin`](Self::begin) and [`start_at`](Self::start_at), for a map that is announced to have
    /// this many `links`. If that is refused or will not fit, the old map stays.
    #[cfg(feature = "wire")]
    pub(crate) fn begin_sized(
        &mut self,
        kind: Kind,
        places: u32,
        links: u32,
        start: u32,
    ) -> Result<(), Error> {
        let mut draft = Draft::new(kind, places.into())?;
        draft.configure(&BuildOptions { start: Some(start), ..BuildOptions::default() })?;
        crate::base::arena::reserve(&mut self.arena, kind.arena_len(places, links))?;
        self.lifecycle = Lifecycle::Receiving(draft);
        Ok(())
    }

    /// Adds the next numbers of the map's text, those between its header and its queries.
    ///
    /// For portals they are all the periods, and then all the targets. For a maze they are each
    /// room's number of exits, and then the rooms that those lead to.
    ///
    /// # Errors
    ///
    /// What the builders refuse: the map has then failed, and every call says so until another
    /// begins. Or [`Error::NotReceiving`].
    pub fn push(&mut self, numbers: &[u32]) -> Result<(), Error> {
        let draft = self.lifecycle.draft()?;
        let taken =
            numbers.iter().try_for_each(|&number| draft.take(&mut self.arena, number.into()));
        self.lifecycle.fail_on(taken)
    }

    /// Takes a step of the build, as [`Progress`] describes. After the first, no more can be
    /// pushed.
    ///
    /// # Errors
    ///
    /// What the builders' `finish` refuses, now and until another map begins. Or
    /// [`Error::NotReceiving`], if no map has begun.
    pub fn step(&mut self, budget: u32) -> Result<Progress, Error> {
        self.lifecycle.step(&mut self.arena, budget)
    }

    /// Takes all the steps that are left.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn finish(&mut self) -> Result<(), Error> {
        self.lifecycle.finish(&mut self.arena).map(drop)
    }

    /// Drops the map, lends the arena to a builder or a parser, and keeps the index that this
    /// leaves at its front. An index that lies anywhere else is not kept.
    ///
    /// ```
    /// use farwalk_core::{Holder, Kind, text::MapParser};
    ///
    /// let mut holder = Holder::new([0; 100]);
    /// holder.rebuild(|arena| {
    ///     let mut parser = MapParser::new(Kind::Maze, arena);
    ///     parser.push(b"2 0  1 2  1 1")?;
    ///     parser.finish().map(|(index, _)| index)
    /// })?;
    /// assert_eq!(holder.index().map(|index| index.places()), Some(2));
    /// # Ok::<(), farwalk_core::text::TextError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// What `build` returns.
    pub fn rebuild<E>(
        &mut self,
        build: impl for<'a> FnOnce(&'a mut A) -> Result<Index<'a>, E>,
    ) -> Result<(), E> {
        self.clear();
        let index = build(&mut self.arena)?;
        let layout = index.layout();
        let front = index.words().as_ptr();
        if front == self.arena.words().as_ptr() {
            self.lifecycle = Lifecycle::Ready(layout);
        }
        Ok(())
    }
}

impl<A: AsRef<[u32]>> Holder<A> {
    /// The index, once it is built. This takes constant time.
    pub fn index(&self) -> Option<Index<'_>> {
        self.lifecycle.layout().map(|&layout| Index::view(layout, self.arena.as_ref()))
    }
}

impl<A> fmt::Debug for Holder<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lifecycle.describe("Holder", f)
    }
}
