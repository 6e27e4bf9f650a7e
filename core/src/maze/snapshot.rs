//! The whole state of a maze after any number of steps.

use super::Maze;
use crate::{Error, Part};

/// One room in a [`Maze::snapshot`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoomState {
    visits: u64,
    first_visit: u64,
    /// How often the walk has taken the exit that it takes first from this room.
    turns: u64,
    pointer: u32,
}

impl RoomState {
    /// How many of the steps so far entered this room.
    pub fn visits(&self) -> u64 {
        self.visits
    }

    /// The room that this room's pointer points to.
    pub fn pointer(&self) -> u32 {
        self.pointer
    }

    /// The step that first enters this room, even if it is still to come; 0 for the start room.
    pub fn first_visit(&self) -> u64 {
        self.first_visit
    }
}

impl Maze<'_> {
    /// Fills `rooms`, one element a room from room 1 on, with the state after this many steps.
    /// It takes O(exits) time.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] unless `rooms` is as long as [`rooms`](Self::rooms).
    pub fn snapshot(&self, steps: u64, rooms: &mut [RoomState]) -> Result<(), Error> {
        Error::count(Part::Elements, self.rooms as usize, rooms.len())?;
        rooms.fill(RoomState::default());
        let skips = 1..=self.latest_skip(steps).min(self.last_skip());
        let skipped: u64 = skips.map(|skip| u64::from(self.loop_of(skip).len())).sum();
        let unskipped = u128::from(steps) + u128::from(skipped);

        for take in self.first_takes() {
            // From its first take on, an exit is taken once a tour, counting what is skipped.
            let since = unskipped.saturating_sub(take.unskipped.into());
            let takes = since.div_ceil(self.exits().max(1).into()) as u64;
            if let Some(room) = of_room(rooms, take.from) {
                // A room's exits come in pointer order, and it stands on the last of those
                // taken most.
                room.turns = room.turns.max(takes);
                if takes == room.turns {
                    room.pointer = take.to;
                }
            }
            if let Some(room) = of_room(rooms, take.to) {
                room.visits = room.visits.wrapping_add(takes);
                if room.first_visit == 0 && take.to != self.start() {
                    room.first_visit = take.step;
                }
            }
        }
        Ok(())
    }

    /// The steps until the walker has been in every room: the largest first visit. It takes
    /// O(exits) time, and overwrites `scratch`, one element a room.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] unless `scratch` is as long as [`rooms`](Self::rooms).
    pub fn covered_after(&self, scratch: &mut [bool]) -> Result<u64, Error> {
        Error::count(Part::Elements, self.rooms as usize, scratch.len())?;
        scratch.fill(false);
        let mut is_new =
            |room| of_room(scratch, room).is_some_and(|seen| !core::mem::replace(seen, true));
        is_new(self.start());
        Ok(self.first_takes().filter(|take| is_new(take.to)).last().map_or(0, |take| take.step))
    }
}

fn of_room<T>(table: &mut [T], room: u32) -> Option<&mut T> {
    table.get_mut(room.wrapping_sub(1) as usize)
}
