//! `farwalk_tally`, which counts visits and finds arrivals.

use core::mem::MaybeUninit;

use farwalk_core::{Query, Trip};

use crate::arena::{Lease, stamp_of};
use crate::fault::map_status;
use crate::handle::{self, Handle};
use crate::index::{Index, ask};
use crate::origin::AnyIndex;
use crate::pointers::{array, ok_or_pending, status, write_output};
use crate::status::{FARWALK_ERR_STALE, FARWALK_NEVER, Status};

/// A table beside an index, which says how often and when a walk ends in some watched places. Asked
/// with the index of any other map, even one of the same sizes, it gives FARWALK_ERR_STALE.
#[repr(C)]
pub struct Tally {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 46],
}

impl Handle for Tally {
    type State = State;
    const TAG: [u8; 4] = *b"fwTL";
}

pub(crate) struct State {
    tally: farwalk_core::Tally<&'static mut [u32]>,
    /// The right to the arena. It holds while the arena's first word, its *stamp*, is ours.
    lease: Lease,
    map_id: u32,
    /// The arena's stamp once the tally is finished.
    digest: u32,
}

impl State {
    /// Fails unless the tally is of this index's map, and still has its arena.
    fn check(&self, index: &AnyIndex<'_>) -> Result<(), Status> {
        if index.id() == self.map_id { self.lease.check() } else { Err(FARWALK_ERR_STALE) }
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
    let stamp = stamp_of(tally.as_deref());
    handle::init(tally, || {
        // SAFETY: `farwalk.h` requires `count` readable words at `watched`.
        let watched = unsafe { array(watched, count) }?;
        // SAFETY: `farwalk.h` requires an arena that lasts, and that nothing else uses.
        let (lease, words) = unsafe { Lease::take(arena, arena_size, stamp) }?;
        let mut tally = farwalk_core::Tally::new(words);
        // `ask` can fail only with a status, so the core's error is returned as part of the answer.
        // That keeps its details.
        let (map_id, refusal) = ask(index, |index| {
            let refusal = tally.watch(index, watched.iter().copied()).err();
            Ok((index.id(), refusal))
        })?;
        match refusal {
            None => Ok(State { tally, lease, map_id, digest: digest_of(map_id, watched) }),
            Some(error) => Err(error.into()),
        }
    })
}

/// A multiplicative hash of all that a finished tally depends on.
fn digest_of(map_id: u32, watched: &[u32]) -> u32 {
    /// 2^32 divided by the golden ratio, which is the usual multiplier of such a hash.
    const MULTIPLIER: u32 = 0x9e37_79b9;
    let mix = |digest: u32, place: &u32| (digest ^ place).wrapping_mul(MULTIPLIER).rotate_left(15);
    watched.iter().fold(!map_id, mix)
}

/// Takes a step towards the finished tally. All steps together take about as long as a build.
/// After FARWALK_ERR_READ, the next step starts the work over.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_tally_step(
    tally: Option<&mut Tally>,
    index: Option<&Index>,
    budget: u32,
) -> Status {
    // An outer `Err` stays in the handle for good. An inner one is only returned.
    let outcome = handle::update_or_fail(tally, |state| {
        let stepped = ask(index, |index| {
            state.check(index)?;
            ok_or_pending(state.tally.step(index, budget).map_err(map_status)?)
        });
        match stepped {
            Ok(()) => state.lease.restamp(state.digest),
            // The tally may have counted from an erased image. It must fail for good, since a later
            // update could bring an image with that id back.
            Err(FARWALK_ERR_STALE) => return Err(FARWALK_ERR_STALE.into()),
            // The work is pending, or the next step can start it over.
            Err(_) => {}
        }
        Ok(stepped)
    });
    status(outcome.flatten())
}

/// Counts how many of a maze's first `steps` steps ended in a watched room.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_visits(
    tally: Option<&Tally>,
    index: Option<&Index>,
    steps: u64,
    visits: Option<&mut MaybeUninit<u64>>,
) -> Status {
    write_output(visits, || visits_of(tally, index, steps))
}

/// Counts how many of these moves ended in a watched city.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_portals_visits(
    tally: Option<&Tally>,
    index: Option<&Index>,
    city: u32,
    day: u64,
    moves: u64,
    visits: Option<&mut MaybeUninit<u64>>,
) -> Status {
    write_output(visits, || visits_of(tally, index, Trip { city, day, moves }))
}

/// Gives how many more steps it takes, after `steps`, until `nth` of them have ended in a watched
/// room. With an `nth` of 1 that is the next arrival. If there is none, it gives FARWALK_NEVER.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_maze_arrival(
    tally: Option<&Tally>,
    index: Option<&Index>,
    steps: u64,
    nth: u64,
    more: Option<&mut MaybeUninit<u64>>,
) -> Status {
    write_output(more, || arrival_of(tally, index, steps, nth))
}

/// Gives how many more moves it takes, after `moves`, until `nth` of them have ended in a watched
/// city. With an `nth` of 1 that is the next arrival. If there is none, it gives FARWALK_NEVER.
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
    write_output(more, || arrival_of(tally, index, Trip { city, day, moves }, nth))
}

// Here and in `arrival_of` the query's type is generic, so that a call links the code for only its
// own kind of map.
fn visits_of(
    tally: Option<&Tally>,
    index: Option<&Index>,
    query: impl Into<Query> + Copy,
) -> Result<u64, Status> {
    let state = handle::get(tally)?;
    ask(index, |index| {
        state.check(index)?;
        state.tally.visits(index, query).map_err(map_status)
    })
}

fn arrival_of(
    tally: Option<&Tally>,
    index: Option<&Index>,
    query: impl Into<Query> + Copy,
    nth: u64,
) -> Result<u64, Status> {
    let state = handle::get(tally)?;
    ask(index, |index| {
        state.check(index)?;
        state.tally.arrival(index, query, nth).map_err(map_status)?.ok_or(FARWALK_NEVER)
    })
}
