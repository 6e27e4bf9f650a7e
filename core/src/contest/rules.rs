//! What each contest asks of an input, line by line.

use super::limits::{MAX_DAYS, Subtask, subtasks};
use super::strict::StrictReader;
use super::tree::TreeCheck;
use super::violation::{Flaw, Violation};
use crate::base::{Arena, Error, Extent, Kind, arena};
use crate::text::Expected;

/// The length of an arena that is enough to check an input with this many cities or rooms.
pub const fn arena_len(places: u32) -> usize {
    arena::saturate(Extent::total(&TreeCheck::extents(places)))
}

/// Returns the first violation in an input, if it has one, and reads no further than that.
///
/// # Errors
///
/// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`].
pub fn check(
    kind: Kind,
    bytes: impl IntoIterator<Item = u8>,
    arena: &mut (impl Arena + ?Sized),
) -> Result<Option<Violation>, Error> {
    let [.., whole_problem] = subtasks(kind);
    whole_problem.check(bytes, arena)
}

impl Subtask {
    /// Does what [`check`] does, with the limits of this subtask.
    ///
    /// # Errors
    ///
    /// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`].
    pub fn check(
        &self,
        bytes: impl IntoIterator<Item = u8>,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<Option<Violation>, Error> {
        let mut validator = Validator { input: StrictReader::new(bytes.into_iter()), limits: self };
        let verdict = match validator.header() {
            Ok(header) => validator.body(header, arena::reserve(arena, arena_len(header.places))?),
            Err(flaw) => Err(flaw),
        };
        Ok(verdict.err().map(|flaw| Violation { line: validator.input.line(), flaw }))
    }
}

#[derive(Clone, Copy)]
struct Header {
    places: u32,
    queries: u32,
}

/// Each method reads one part of the input, and stops at the first flaw in it.
struct Validator<'a, I: Iterator<Item = u8>> {
    input: StrictReader<I>,
    limits: &'a Subtask,
}

impl<I: Iterator<Item = u8>> Validator<'_, I> {
    fn header(&mut self) -> Result<Header, Flaw> {
        let Subtask { kind, max_size, max_queries, .. } = *self.limits;
        let min_places = match kind {
            Kind::Portals => 1,
            Kind::Maze => 2,
        };
        let places = self.input.read_u32(Expected::PlaceCount(kind), min_places..=max_size)?;
        let queries = self.input.read_u32(Expected::QueryCount, 1..=max_queries)?;
        self.input.end_line()?;
        Ok(Header { places, queries })
    }

    fn body(&mut self, header: Header, scratch: &mut [u32]) -> Result<(), Flaw> {
        match self.limits.kind {
            Kind::Portals => self.portal_map(header.places, scratch)?,
            Kind::Maze => self.maze(header.places, scratch)?,
        }
        for _ in 0..header.queries {
            self.query(header.places)?;
        }
        self.input.end_input()
    }

    fn portal_map(&mut self, cities: u32, periods: &mut [u32]) -> Result<(), Flaw> {
        let max_slots = self.limits.max_size;
        let mut slots = 0;
        for (city, period) in (1..=cities).zip(&mut *periods) {
            *period = self.input.read_u32(Expected::Period { city }, 1..=max_slots)?;
            if !period.is_power_of_two() {
                return Err(Flaw::NotPowerOfTwo { city, period: *period });
            }
            slots += *period;
            if slots > max_slots {
                return Err(Flaw::TooManySlots { city, max_slots });
            }
        }
        self.input.end_line()?;

        for (city, &period) in (1..=cities).zip(&*periods) {
            for _ in 0..period {
                self.input.read_u32(Expected::Target { city }, 1..=cities)?;
            }
            self.input.end_line()?;
        }
        Ok(())
    }

    fn maze(&mut self, rooms: u32, scratch: &mut [u32]) -> Result<(), Flaw> {
        let mut tree = TreeCheck::new(scratch, rooms);
        for room in 1..=rooms {
            tree.begin_list(room);
            let exits = self.input.read_u32(Expected::ExitCount { room }, 1..=rooms - 1)?;
            for _ in 0..exits {
                let to = self.input.read_u32(Expected::Exit { room }, 1..=rooms)?;
                // A tree whose exits all lead to `room - 1` or `room + 1` must be the path.
                if self.limits.is_path && room.abs_diff(to) != 1 {
                    return Err(Flaw::NotPath { room, to });
                }
                tree.add_exit(room, to)?;
            }
            tree.end_list(room)?;
            self.input.end_line()?;
        }
        Ok(())
    }

    fn query(&mut self, places: u32) -> Result<(), Flaw> {
        let moves = 1..=self.limits.max_moves;
        match self.limits.kind {
            Kind::Portals => {
                self.input.read_u32(Expected::City, 1..=places)?;
                self.input.read_u64(Expected::Day, 1..=MAX_DAYS)?;
                self.input.read_u64(Expected::Moves, moves)?;
            }
            Kind::Maze => {
                self.input.read_u64(Expected::Steps, moves)?;
            }
        }
        self.input.end_line()
    }
}
