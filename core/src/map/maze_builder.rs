//! The public way to build a maze.

use core::fmt;

use crate::base::lifecycle::Lifecycle;
use crate::base::{Arena, Error, Progress};
use crate::maze::{Draft, Maze, OneWay};

/// Builds the index of a maze in an arena, room by room.
///
/// The maze must be Eulerian: connected, and with as many ways into each room as exits.
/// [`one_way`](Self::one_way) lifts that. After an error, the builder still has everything up to
/// the exit that it refused.
///
/// ```
/// use farwalk_core::{Maze, MazeBuilder};
///
/// // Three rooms in a row, with four exits in all.
/// let mut arena = [0; Maze::arena_len(3, 4)];
/// let mut builder = MazeBuilder::new(&mut arena, 3)?;
/// builder.room([2])?;
/// builder.room([1, 3])?;
/// builder.room([2])?;
/// let maze = builder.finish()?;
///
/// assert_eq!(maze.room_after(2), 3);
/// assert_eq!(maze.room_after(u64::MAX), 2);
/// # Ok::<(), farwalk_core::Error>(())
/// ```
pub struct MazeBuilder<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    lifecycle: Lifecycle<Draft>,
}

impl<'a, A: Arena + ?Sized> MazeBuilder<'a, A> {
    /// Starts a maze of this many rooms, walked from room 1. [`Maze::arena_len`] sizes the arena.
    ///
    /// # Errors
    ///
    /// [`Error::PlaceCount`].
    pub fn new(arena: &'a mut A, rooms: u32) -> Result<Self, Error> {
        Ok(Self { arena, lifecycle: Lifecycle::Receiving(Draft::new(rooms.into())?) })
    }

    /// Takes any maze in which every room can reach every other, by *widening*: the build repeats
    /// each room's list until the maze is Eulerian, which changes no walk. It refuses to pass
    /// `max_exits` in all.
    ///
    /// The widened maze can double with each room: a random one with three exits a room passes 2^24
    /// exits at about 16 rooms. The arena must fit it, and the refusal of a smaller arena gives the
    /// size. The widening is done within one step, whatever its budget.
    #[must_use]
    pub fn one_way(mut self, max_exits: u32) -> Self {
        if let Ok(draft) = self.lifecycle.draft() {
            draft.one_way = Some(OneWay::up_to(max_exits));
        }
        self
    }

    /// Starts the walk in another room. This may be called at any point before the build.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`].
    pub fn start_at(&mut self, room: u32) -> Result<(), Error> {
        self.lifecycle.draft()?.start_at(room)
    }

    /// Adds the next room, given the rooms that its exits lead to. Its pointer starts on the
    /// first, so the walk takes the second first.
    ///
    /// # Errors
    ///
    /// [`Error::NoLinks`] if the room has no exits, and as [`exits`](Self::exits).
    pub fn room(&mut self, exits: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        self.exits(exits)?;
        self.lifecycle.draft()?.end_list(self.arena.words())
    }

    /// Adds a piece of the next room's list, for a list that arrives in pieces.
    /// [`room`](Self::room) adds the last piece, which may be empty.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTarget`], [`Error::TooManyLinks`], a full arena, or [`Error::Miscount`]
    /// for a room too many.
    pub fn exits(&mut self, exits: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        let draft = self.lifecycle.draft()?;
        exits.into_iter().try_for_each(|to| draft.exit(self.arena, to))
    }

    /// Takes a step of the build, as [`Progress`] describes. After the first step, the map takes no
    /// additions. [`finish`](Self::finish) then takes the steps that are left, if any.
    ///
    /// # Errors
    ///
    /// As [`finish`](Self::finish), now and on every later call.
    pub fn step(&mut self, budget: u32) -> Result<Progress, Error> {
        self.lifecycle.step(self.arena, budget)
    }

    /// Builds the index, in O(exits) time.
    ///
    /// # Errors
    ///
    /// [`Error::Unbalanced`], [`Error::Unreachable`], [`Error::Miscount`] if rooms are missing;
    /// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`]. For a one-way maze, also
    /// [`Error::NoWayBack`] and [`Error::TooUneven`].
    pub fn finish(mut self) -> Result<Maze<'a>, Error> {
        let layout = self.lifecycle.finish(self.arena)?;
        Ok(Maze::view(layout, self.arena.words()))
    }
}

impl<A: Arena + ?Sized> fmt::Debug for MazeBuilder<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lifecycle.describe("MazeBuilder", f)
    }
}
