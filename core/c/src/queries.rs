//! The questions that an index answers by itself: places, trails and fates.

use core::mem::MaybeUninit;

use farwalk_core::{Dynamic, Maze, Portals, Trip};

use crate::index::{AnyIndex, Index, ask};
use crate::pointers::{array_mut, give, status};
use crate::status::{FARWALK_ERR_NO_SUCH_PLACE, FARWALK_ERR_WRONG_KIND, Status};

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
    give(room, || ask(index, |index| Ok(maze(index)?.room_after(steps))))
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
    give(place, || {
        ask(index, |index| portals(index)?.city_after(trip).or(Err(FARWALK_ERR_NO_SUCH_PLACE)))
    })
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
    give_trail(index, rooms, |index, rooms| maze(index).map(|maze| fill(rooms, maze.trail(steps))))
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
        let trail = portals(index)?.trail(Trip { city, day, moves });
        trail.map(|trail| fill(cities, trail)).or(Err(FARWALK_ERR_NO_SUCH_PLACE))
    })
}

/// How a maze's walk goes on after this many steps.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_fate(
    index: Option<&Index>,
    steps: u64,
    fate: Option<&mut MaybeUninit<Fate>>,
) -> Status {
    give(fate, || ask(index, |index| Ok(maze(index)?.fate(steps).into())))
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
    let trip = Trip { city, day, moves };
    give(fate, || {
        ask(index, |index| {
            portals(index)?.fate(trip).map(Fate::from).or(Err(FARWALK_ERR_NO_SUCH_PLACE))
        })
    })
}

impl From<farwalk_core::Fate> for Fate {
    fn from(farwalk_core::Fate { lead, cycle }: farwalk_core::Fate) -> Self {
        Self { lead, cycle }
    }
}

fn maze<'i, 'a>(index: &'i AnyIndex<'a>) -> Result<&'i Maze<'a, Dynamic<'a>>, Status> {
    if let AnyIndex::Maze(maze) = index { Ok(maze) } else { Err(FARWALK_ERR_WRONG_KIND) }
}

fn portals<'i, 'a>(index: &'i AnyIndex<'a>) -> Result<&'i Portals<'a, Dynamic<'a>>, Status> {
    if let AnyIndex::Portals(portals) = index { Ok(portals) } else { Err(FARWALK_ERR_WRONG_KIND) }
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
