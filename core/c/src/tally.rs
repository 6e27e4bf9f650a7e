//! Visits and arrivals.

use core::mem::MaybeUninit;

use farwalk_core::{Query, Trip};

use crate::arena::{Claim, address_of};
use crate::fault::status_of;
use crate::index::{AnyIndex, Index, ask};
use crate::opaque::{self, Opaque};
use crate::pointers::{array, give, pending, status};
use crate::status::{FARWALK_ERR_STALE, FARWALK_NEVER, Status};

/// A table beside an index, which says how often and when a walk ends in some watched places. Asked
/// with the index of any other map, even one of the same sizes, it gives FARWALK_ERR_STALE.
#[repr(C)]
pub struct Tally {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 46],
}

impl Opaque for Tally {
    type State = State;
    const TAG: [u8; 4] = *b"fwTL";
}

pub(crate) struct State {
    tally: farwalk_core::Tally<&'static mut [u32]>,
    claim: Claim,
    map_id: u32,
    /// Of the map and the watched places.
    digest: u32,
}

impl State {
    fn check(&self, index: &AnyIndex<'_>) -> Result<(), Status> {
        if index.id() == self.map_id { self.claim.check() } else { Err(FARWALK_ERR_STALE) }
    }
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
    let stamp = address_of(&tally);
    opaque::set(tally, || {
        // SAFETY: the header's rules.
        let (watched, (claim, words)) =
            unsafe { (array(watched, count)?, Claim::take(arena, arena_size, stamp)?) };
        let mut tally = farwalk_core::Tally::new(words);
        let (map_id, refusal) = ask(index, |index| {
            Ok((index.id(), tally.watch(index, watched.iter().copied()).err()))
        })?;
        let mix =
            |digest: u32, place: &u32| (digest ^ place).wrapping_mul(0x9e37_79b9).rotate_left(15);
        let digest = watched.iter().fold(!map_id, mix);
        refusal.map_or(Ok(State { tally, claim, map_id, digest }), |error| Err(error.into()))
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
    let stepped = opaque::update(tally, |state| {
        let stepped = ask(index, |index| {
            state.check(index)?;
            pending(state.tally.step(index, budget).map_err(status_of)?)
        });
        match stepped {
            Ok(()) => state.claim.restamp(state.digest),
            // It may have counted from an erased image, which a later update could bring back.
            Err(FARWALK_ERR_STALE) => return Err(FARWALK_ERR_STALE.into()),
            Err(_) => {}
        }
        Ok(stepped)
    });
    status(stepped.flatten())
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
    let state = opaque::get(tally)?;
    ask(index, |index| {
        state.check(index).and_then(|()| state.tally.visits(index, query).map_err(status_of))
    })
}

fn arrival_of(
    tally: Option<&Tally>,
    index: Option<&Index>,
    query: impl Into<Query> + Copy,
    nth: u64,
) -> Result<u64, Status> {
    let state = opaque::get(tally)?;
    ask(index, |index| {
        state.check(index)?;
        state.tally.arrival(index, query, nth).map_err(status_of)?.ok_or(FARWALK_NEVER)
    })
}
