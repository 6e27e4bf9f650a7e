//! What each contest asks of an input, line by line.

use super::limits::{MAX_DAYS, MAX_ROOMS, MAX_SLOTS, MAX_STEPS, MAX_TRIPS};
use super::strict::Strict;
use super::tree::Corridors;
use super::violation::{Flaw, Violation};
use crate::base::{Arena, Error, Extent, Kind, arena};
use crate::text::Expected;

/// The length of an arena that is enough to check an input with this many cities or rooms.
pub const fn arena_len(places: u32) -> usize {
    arena::saturate(Extent::total(&Corridors::extents(places)))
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
