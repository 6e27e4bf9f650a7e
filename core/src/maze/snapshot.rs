//! The whole state of a maze after any number of moves, in O(exits).
//!
//! How often an exit has been taken follows from when it was first taken. The visits and the
//! pointers follow from those counts.

use core::hint::select_unpredictable;
use core::mem;

use super::first_takes::FirstTake;
use super::index::Maze;
use super::layout::{Loop, Room, SkipId};
use crate::base::storage::Storage;
use crate::base::{Error, Id, LANES, Part, cpu};

/// One room in a [`Maze::snapshot`].
///
/// ```
/// # let mut arena = [0; 12];
/// # let mut builder = farwalk_core::MazeBuilder::new(&mut arena, 2)?;
/// # builder.room([1, 2]).and_then(|()| builder.room([1]))?;
/// # let maze = builder.finish()?;
/// let mut rooms = [farwalk_core::RoomState::default(); 2];
/// maze.snapshot(3000, &mut rooms)?;
/// assert_eq!(rooms.map(|room| room.visits()), [2000, 1000]);
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoomState {
    visits: u64,
    first_visit: u64,
    pointer: u32,
    /// The low 32 bits of how often the walk has taken the exit that the pointer is on. That is
    /// enough to compare a room's exits, whose counts differ by at most one.
    pointer_takes: u32,
}

impl RoomState {
    /// How many of the moves so far entered this room.
    pub fn visits(&self) -> u64 {
        self.visits
    }

    /// The room that this room's pointer points to.
    pub fn pointer(&self) -> u32 {
        self.pointer
    }

    /// The move that first enters this room, even if it is still to come; 0 for the start room.
    pub fn first_visit(&self) -> u64 {
        self.first_visit
    }

    /// Adds an exit of this room. Exits come in the order in which the pointer turns to them, and
    /// the pointer stands on the last of those that were taken most.
    #[inline]
    fn add_exit(&mut self, first: FirstTake, taken: u64) {
        // No exit is taken more often than the first to come. Before that one, the pointer is 0.
        let is_taken_most = (self.pointer == 0) | (self.pointer_takes == taken as u32);
        self.pointer = select_unpredictable(is_taken_most, first.to.0, self.pointer);
        self.pointer_takes = select_unpredictable(is_taken_most, taken as u32, self.pointer_takes);
    }

    /// Adds an exit that leads to this room. Exits come in the order in which they are first taken.
    #[inline]
    fn add_way_in(&mut self, first: FirstTake, taken: u64) {
        self.visits = self.visits.wrapping_add(taken);
        self.first_visit =
            select_unpredictable(self.first_visit == 0, first.time, self.first_visit);
    }
}

/// One exit among the [`Maze::exit_counts`].
///
/// ```
/// # let mut arena = [0; 12];
/// # let mut builder = farwalk_core::MazeBuilder::new(&mut arena, 2)?;
/// # builder.room([1, 2]).and_then(|()| builder.room([1]))?;
/// # let maze = builder.finish()?;
/// let counts = maze.exit_counts(3001).map(|exit| (exit.from, exit.to, exit.taken));
/// assert!(counts.eq([(1, 2, 1001), (2, 1, 1000), (1, 1, 1000)]));
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExitCount {
    /// The room that has this exit.
    pub from: u32,
    /// The room that it leads to.
    pub to: u32,
    /// How many of the moves so far took it.
    pub taken: u64,
}

impl<'a, S: Storage> Maze<'a, S> {
    /// Fills `rooms`, one element a room from room 1 on, with the state after this many moves.
    /// It takes O(exits) time.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] unless `rooms` is as long as [`rooms`](Self::rooms).
    pub fn snapshot(&self, moves: u64, rooms: &mut [RoomState]) -> Result<(), Error> {
        Error::check_count(Part::Elements, self.rooms() as usize, rooms.len())?;
        rooms.fill(RoomState::default());
        let mut takes = self.takes_within(moves);
        // Exits lead anywhere, so a batch prefetches all its rooms before it changes any.
        let mut batch = [Default::default(); LANES];
        for done in (0..self.exits() as usize).step_by(LANES) {
            for (next, (first, taken)) in batch.iter_mut().zip(&mut takes) {
                *next = (first, taken);
                if let Some(room) = entry_of(rooms, first.to) {
                    cpu::prefetch(room);
                }
            }
            for &(first, taken) in batch.iter().take(self.exits() as usize - done) {
                if let Some(room) = entry_of(rooms, first.from) {
                    room.add_exit(first, taken);
                }
                if let Some(room) = entry_of(rooms, first.to) {
                    room.add_way_in(first, taken);
                }
            }
        }
        if let Some(start) = entry_of(rooms, Room(self.start())) {
            start.first_visit = 0;
        }
        Ok(())
    }

    /// Every exit, with how many of this many moves took it, in O(exits) time for all.
    ///
    /// They come in the order in which the walk first takes them. So each room's come in the order
    /// of its list, except that the first listed comes last.
    pub fn exit_counts(&self, moves: u64) -> impl Iterator<Item = ExitCount> + use<'a, S> {
        let count = |(first, taken): (FirstTake, u64)| ExitCount {
            from: first.from.0,
            to: first.to.0,
            taken,
        };
        self.takes_within(moves).map(count)
    }

    /// The cover time: the moves until the walker has been in every room. It takes
    /// O(exits) time, and overwrites `scratch`, one element a room.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] unless `scratch` is as long as [`rooms`](Self::rooms).
    pub fn covered_after(&self, scratch: &mut [bool]) -> Result<u64, Error> {
        Error::check_count(Part::Elements, self.rooms() as usize, scratch.len())?;
        scratch.fill(false);
        let mut is_new =
            |room| entry_of(scratch, room).is_some_and(|seen| !mem::replace(seen, true));
        is_new(Room(self.start())); // The start room counts as visited from the outset.
        Ok(self.first_takes().filter(|take| is_new(take.to)).last().map_or(0, |take| take.time))
    }

    /// Each exit's first take, and how often it is taken within this many moves.
    ///
    /// Had the walk skipped nothing, it would take an exit once a tour from its first take on.
    fn takes_within(&self, moves: u64) -> impl Iterator<Item = (FirstTake, u64)> + use<'a, S> {
        // Only in a corrupt image can a moment's skip be past the last.
        let latest_skip = self.moment(moves).skip.min(self.last_skip());
        let skips = 1..latest_skip.0 + 1;
        let skipped = skips.filter_map(|id| self.skipped_by(SkipId(id))).map(Loop::len);
        let skipped = skipped.fold(0_u64, |sum, len| sum.wrapping_add(len.into()));
        // The moves and what they skipped may pass 2^64, so whole tours are set aside.
        let (tours, rest) = self.whole_tours_in(moves);
        let (more_tours, rest) = self.whole_tours_in(skipped.wrapping_add(rest.into()));
        let tours = tours.wrapping_add(more_tours);

        let maze = *self;
        self.first_takes().map(move |first| {
            let (tours_before, position) = maze.whole_tours_in(first.moves_without_skips);
            let passes = tours.wrapping_add((rest > position).into());
            (first, passes.saturating_sub(tours_before))
        })
    }
}

fn entry_of<T>(table: &mut [T], room: Room) -> Option<&mut T> {
    table.get_mut(room.offset() as usize)
}
