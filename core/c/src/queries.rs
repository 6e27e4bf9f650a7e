//! The queries that an index answers with no tally: places, trails and fates.

use core::mem::MaybeUninit;

use farwalk_core::{Query, Trip};

use crate::fault::map_status;
use crate::index::{Index, ask};
use crate::origin::AnyIndex;
use crate::pointers::{array_mut, status, write_output};
use crate::status::{FARWALK_ERR_WRONG_KIND, Status};

/// How a walk goes on: it comes to a state that it then meets again and again. A maze's state is
/// the room and all pointers. A portal walk's is the city, and the day modulo all periods.
#[derive(Default)]
#[repr(C)]
pub struct Fate {
    /// The fewest more steps until the walk is in a state that comes again.
    pub lead: u64,
    /// The steps after which that state comes again.
    pub cycle: u64,
}

/// Gives the room that a maze's walker is in after this many steps.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_room_after(
    index: Option<&Index>,
    steps: u64,
    room: Option<&mut MaybeUninit<u32>>,
) -> Status {
    write_output(room, || ask(index, |index| index.room_after(steps).map_err(map_status)))
}

/// Gives the city that a walker is in after this many moves, if it is in `city` on `day`.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_city_after(
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    place: Option<&mut MaybeUninit<u32>>,
) -> Status {
    let trip = Trip { city, day, moves };
    write_output(place, || ask(index, |index| index.city_after(trip).map_err(map_status)))
}

/// Writes `count` rooms: the answer of farwalk_room_after, and then those that the walker goes on
/// to, at constant cost each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_maze_trail(
    index: Option<&Index>,
    steps: u64,
    rooms: *mut u32,
    count: usize,
) -> Status {
    // SAFETY: the header's rules.
    let rooms = unsafe { array_mut(rooms.cast(), count) };
    write_trail(index, rooms, |index, rooms| {
        let maze = index.as_maze().ok_or(FARWALK_ERR_WRONG_KIND)?;
        fill(rooms, maze.trail(steps));
        Ok(())
    })
}

/// Writes `count` cities: the answer of farwalk_city_after, and then those that the walker would go
/// on to, at constant cost each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_portals_trail(
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    cities: *mut u32,
    count: usize,
) -> Status {
    // SAFETY: the header's rules.
    let cities = unsafe { array_mut(cities.cast(), count) };
    write_trail(index, cities, |index, cities| {
        let portals = index.as_portals().ok_or(FARWALK_ERR_WRONG_KIND)?;
        fill(cities, portals.trail(Trip { city, day, moves }).map_err(map_status)?);
        Ok(())
    })
}

/// Says when a maze's walk begins to repeat, and how often, counted from this many steps.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_fate(
    index: Option<&Index>,
    steps: u64,
    fate: Option<&mut MaybeUninit<Fate>>,
) -> Status {
    write_output(fate, || fate_of(index, steps))
}

/// Says when a portal walk begins to repeat, and how often, counted from this many moves.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_portals_fate(
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    fate: Option<&mut MaybeUninit<Fate>>,
) -> Status {
    write_output(fate, || fate_of(index, Trip { city, day, moves }))
}

/// The query's type is generic, so that a call links the code for only its own kind of map.
fn fate_of(index: Option<&Index>, query: impl Into<Query> + Copy) -> Result<Fate, Status> {
    ask(index, |index| {
        let farwalk_core::Fate { lead, cycle } = index.fate(query).map_err(map_status)?;
        Ok(Fate { lead, cycle })
    })
}

/// C's array for a trail, which may be uninitialised.
type Places = [MaybeUninit<u32>];

/// Calls `walk` to fill the places, and zeroes them if that fails.
fn write_trail(
    index: Option<&Index>,
    places: Result<&mut Places, Status>,
    walk: impl Fn(&AnyIndex<'_>, &mut Places) -> Result<(), Status>,
) -> Status {
    status(places.and_then(|places| {
        ask(index, |index| walk(index, places)).inspect_err(|_| places.fill(MaybeUninit::new(0)))
    }))
}

fn fill(places: &mut Places, trail: impl Iterator<Item = u32>) {
    for (out, place) in places.iter_mut().zip(trail) {
        out.write(place);
    }
}
