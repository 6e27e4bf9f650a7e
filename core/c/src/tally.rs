//! Visits and arrivals.

use core::mem::MaybeUninit;

use farwalk_core::{Query, Trip};

use crate::fault::status_of;
use crate::index::{Index, ask};
use crate::opaque::{self, Opaque};
use crate::pointers::{self, array, give, pending, status};
use crate::status::{FARWALK_NEVER, Status};

/// A table beside an index, which says how often and when a walk ends in some watched places. Give
/// every call the same index: one of other sizes is refused, and any other gets wrong answers.
#[repr(C)]
pub struct Tally {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 46],
}

impl Opaque for Tally {
    type State = farwalk_core::Tally<&'static mut [u32]>;
    const TAG: [u8; 4] = *b"fwTL";
}

/// Begins a tally of `count` watched cities or rooms, in an arena of its own of `arena_size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_tally_begin(
    tally: Option<&mut Tally>,
    index: Option<&Index>,
    watched: *const u32,
    count: usize,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    opaque::set(tally, || {
        // SAFETY: the header's rules.
        let (watched, arena) =
            unsafe { (array(watched, count)?, pointers::arena(arena, arena_size)?) };
        let mut tally = farwalk_core::Tally::new(arena);
        let refusal = ask(index, |index| Ok(tally.watch(index, watched.iter().copied()).err()))?;
        refusal.map_or(Ok(tally), |error| Err(error.into()))
    })
}

/// Takes a step towards the finished tally. All of them take about as long as a build. After
/// FARWALK_ERR_READ, the next step starts the work over.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_tally_step(
    tally: Option<&mut Tally>,
    index: Option<&Index>,
    budget: u32,
) -> Status {
    status(opaque::get_mut(tally).and_then(|tally| {
        ask(index, |index| pending(tally.step(index, budget).map_err(status_of)?))
    }))
}

/// How many of a maze's first `steps` steps ended in a watched room.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_visits(
    tally: Option<&Tally>,
    index: Option<&Index>,
    steps: u64,
    visits: Option<&mut MaybeUninit<u64>>,
) -> Status {
    give(visits, || visits_of(tally, index, steps))
}

/// How many of these moves ended in a watched city.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_portals_visits(
    tally: Option<&Tally>,
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    visits: Option<&mut MaybeUninit<u64>>,
) -> Status {
    give(visits, || visits_of(tally, index, Trip { city, day, moves }))
}

/// How many more steps after `steps` until `nth` of them have ended in a watched room, or
/// FARWALK_NEVER. With an `nth` of 1 that is the next arrival.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_arrival(
    tally: Option<&Tally>,
    index: Option<&Index>,
    steps: u64,
    nth: u64,
    more: Option<&mut MaybeUninit<u64>>,
) -> Status {
    give(more, || arrival_of(tally, index, steps, nth))
}

/// How many more moves after `moves` until `nth` of them have ended in a watched city, or
/// FARWALK_NEVER. With an `nth` of 1 that is the next arrival.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_portals_arrival(
    tally: Option<&Tally>,
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    nth: u64,
    more: Option<&mut MaybeUninit<u64>>,
) -> Status {
    give(more, || arrival_of(tally, index, Trip { city, day, moves }, nth))
}

// These two are generic, so that a call links the code of only its own kind of map.
fn visits_of(
    tally: Option<&Tally>,
    index: Option<&Index>,
    query: impl Into<Query> + Copy,
) -> Result<u64, Status> {
    let tally = opaque::get(tally)?;
    ask(index, |index| tally.visits(index, query).map_err(status_of))
}

fn arrival_of(
    tally: Option<&Tally>,
    index: Option<&Index>,
    query: impl Into<Query> + Copy,
    nth: u64,
) -> Result<u64, Status> {
    let tally = opaque::get(tally)?;
    ask(index, |index| tally.arrival(index, query, nth).map_err(status_of)?.ok_or(FARWALK_NEVER))
}
