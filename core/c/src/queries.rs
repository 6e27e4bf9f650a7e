//! The questions that an index answers by itself: places, trails and fates.

use core::mem::MaybeUninit;

use farwalk_core::{Query, Trip};

use crate::fault::status_of;
use crate::index::{AnyIndex, Index, ask};
use crate::pointers::{array_mut, give, status};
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

/// The room that a maze's walker is in after this many steps.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_room_after(
    index: Option<&Index>,
    steps: u64,
    room: Option<&mut MaybeUninit<u32>>,
) -> Status {
    give(room, || ask(index, |index| index.room_after(steps).map_err(status_of)))
}

/// The city that a walker is in after this many moves, if it is in `city` on `day`.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_city_after(
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    place: Option<&mut MaybeUninit<u32>>,
) -> Status {
    let trip = Trip { city, day, moves };
    give(place, || ask(index, |index| index.city_after(trip).map_err(status_of)))
}

/// Fills `count` rooms: that of farwalk_room_after, and then those that the walker goes on to, at
/// constant cost each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_maze_trail(
    index: Option<&Index>,
    steps: u64,
    rooms: *mut u32,
    count: usize,
) -> Status {
    // SAFETY: the header's rules.
    let rooms = unsafe { array_mut(rooms.cast(), count) };
    give_trail(index, rooms, |index, rooms| {
        index.as_maze().map(|maze| fill(rooms, maze.trail(steps))).ok_or(FARWALK_ERR_WRONG_KIND)
    })
}

/// Fills `count` cities: that of farwalk_city_after, and then those that the walker would go on
/// to, at constant cost each.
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
    give_trail(index, cities, |index, cities| {
        let trail =
            index.as_portals().ok_or(FARWALK_ERR_WRONG_KIND)?.trail(Trip { city, day, moves });
        trail.map(|trail| fill(cities, trail)).map_err(status_of)
    })
}

/// How a maze's walk goes on after this many steps.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_fate(
    index: Option<&Index>,
    steps: u64,
    fate: Option<&mut MaybeUninit<Fate>>,
) -> Status {
    give(fate, || fate_of(index, steps))
}

/// How a portal walk goes on after this many moves.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_portals_fate(
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    fate: Option<&mut MaybeUninit<Fate>>,
) -> Status {
    give(fate, || fate_of(index, Trip { city, day, moves }))
}

// It is generic, so that a call links the code of only its own kind of map.
fn fate_of(index: Option<&Index>, query: impl Into<Query> + Copy) -> Result<Fate, Status> {
    ask(index, |index| {
        let farwalk_core::Fate { lead, cycle } = index.fate(query).map_err(status_of)?;
        Ok(Fate { lead, cycle })
    })
}

type Places = [MaybeUninit<u32>];

/// Has `walk` fill the places, and zeroes them if that fails.
fn give_trail(
    index: Option<&Index>,
    places: Result<&mut Places, Status>,
    walk: impl Fn(&AnyIndex<'_>, &mut Places) -> Result<(), Status>,
) -> Status {
    status(places.and_then(|places| {
        ask(index, |index| walk(index, places)).inspect_err(|_| places.fill(MaybeUninit::new(0)))
    }))
}

fn fill(places: &mut Places, trail: impl Iterator<Item = u32>) {
    places.iter_mut().zip(trail).for_each(|(out, place)| *out = MaybeUninit::new(place));
}
