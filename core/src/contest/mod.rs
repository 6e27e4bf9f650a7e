//! Is a file a legal input to the original contest problem?
//!
//! This is far stricter than what farwalk solves: the exact layout, with single spaces, line
//! feeds and no leading zeros; the contests' limits; powers of two; a true tree.
//!
//! ```
//! use farwalk_core::{Kind, contest};
//!
//! let mut arena = [0; contest::arena_len(2)];
//! assert_eq!(contest::check(Kind::Maze, "2 1\n1 2\n1 1\n7\n".bytes(), &mut arena)?, None);
//!
//! let violation = contest::check(Kind::Maze, "2 1\n1 2\n1 1\n07\n".bytes(), &mut arena)?;
//! assert_eq!(violation.unwrap().line(), 4);
//! # Ok::<(), farwalk_core::Error>(())
//! ```

mod strict;
mod tree;
mod violation;

use strict::Strict;
use tree::Corridors;
use violation::Flaw;
pub use violation::Violation;

use crate::text::Expected;
use crate::{Arena, Error, Kind, arena};

/// The most slots in a contest's portal map, and so the most cities.
pub const MAX_SLOTS: u32 = 100_000;
/// The most queries to a contest's portal map.
pub const MAX_TRIPS: u32 = 50_000;
/// The largest day, and the most moves, in a contest's trip.
pub const MAX_DAYS: u64 = 1_000_000_000_000_000_000;
/// The most rooms in a contest's maze, and the most queries to it.
pub const MAX_ROOMS: u32 = 800_000;
/// The most steps in a contest's maze query.
pub const MAX_STEPS: u64 = 1_000_000_000_000_000;

/// The length of an arena that is enough to check an input with this many cities or rooms.
pub const fn arena_len(places: u32) -> usize {
    arena::saturate(Corridors::WORDS_A_ROOM * places as u64)
}

/// Gives the first violation in an input, if it has one. It reads no further than that.
///
/// # Errors
///
/// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`].
pub fn check(
    kind: Kind,
    bytes: impl IntoIterator<Item = u8>,
    arena: &mut (impl Arena + ?Sized),
) -> Result<Option<Violation>, Error> {
    let mut input = Strict::new(bytes.into_iter());
    let verdict = match header(&mut input, kind) {
        Ok((places, queries)) => {
            let scratch = arena::reserve(arena, arena_len(places))?;
            match kind {
                Kind::Portals => portals(&mut input, places, queries, scratch),
                Kind::Maze => maze(&mut input, places, queries, scratch),
            }
        }
        Err(flaw) => Err(flaw),
    };
    Ok(verdict.and_then(|()| input.end()).err().map(|flaw| Violation { line: input.line(), flaw }))
}

fn header(input: &mut Strict<impl Iterator<Item = u8>>, kind: Kind) -> Result<(u32, u32), Flaw> {
    let (places, queries) = match kind {
        Kind::Portals => (1..=MAX_SLOTS, 1..=MAX_TRIPS),
        Kind::Maze => (2..=MAX_ROOMS, 1..=MAX_ROOMS),
    };
    let places = input.count(Expected::PlaceCount(kind), places)?;
    let queries = input.count(Expected::QueryCount, queries)?;
    input.end_line()?;
    Ok((places, queries))
}

fn portals(
    input: &mut Strict<impl Iterator<Item = u8>>,
    cities: u32,
    queries: u32,
    periods: &mut [u32],
) -> Result<(), Flaw> {
    let mut slots = 0;
    for (city, period) in (1..=cities).zip(&mut *periods) {
        *period = input.count(Expected::Period { city }, 1..=MAX_SLOTS)?;
        slots += *period;
        if !period.is_power_of_two() {
            return Err(Flaw::NotPowerOfTwo { city, period: *period });
        } else if slots > MAX_SLOTS {
            return Err(Flaw::TooManySlots { city });
        }
    }
    input.end_line()?;
    for (city, &period) in (1..=cities).zip(&*periods) {
        for _ in 0..period {
            input.count(Expected::Target { city }, 1..=cities)?;
        }
        input.end_line()?;
    }
    for _ in 0..queries {
        input.count(Expected::City, 1..=cities)?;
        input.number(Expected::Day, 1..=MAX_DAYS)?;
        input.number(Expected::Moves, 1..=MAX_DAYS)?;
        input.end_line()?;
    }
    Ok(())
}

fn maze(
    input: &mut Strict<impl Iterator<Item = u8>>,
    rooms: u32,
    queries: u32,
    scratch: &mut [u32],
) -> Result<(), Flaw> {
    let mut corridors = Corridors::new(scratch, rooms);
    for room in 1..=rooms {
        corridors.begin_list(room);
        for _ in 0..input.count(Expected::ExitCount { room }, 1..=rooms - 1)? {
            corridors.exit(room, input.count(Expected::Exit { room }, 1..=rooms)?)?;
        }
        corridors.end_list(room)?;
        input.end_line()?;
    }
    for _ in 0..queries {
        input.number(Expected::Steps, 1..=MAX_STEPS)?;
        input.end_line()?;
    }
    Ok(())
}
