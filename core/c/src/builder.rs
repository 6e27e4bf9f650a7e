//! `farwalk_builder`, which builds a map from numbers.

use core::mem::{self, MaybeUninit};

use farwalk_core::{Holder, Index as CoreIndex, Portals};

use crate::arena::{Lease, stamp_of};
use crate::building::{self, Building};
use crate::handle::{self, Handle};
use crate::index::{Index, Kind, core_kind};
use crate::pointers::{array, write_output};
use crate::status::Status;

/// A map that is arriving as numbers, or being built. After any error it has failed, so it is
/// enough to check the last step.
#[repr(C)]
pub struct Builder {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 62],
}

impl Handle for Builder {
    type State = Building<Holder<&'static mut [u32]>>;
    const TAG: [u8; 4] = *b"fwBD";
}

/// Begins a map of this many cities or rooms, in an arena of `arena_size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_builder_begin(
    builder: Option<&mut Builder>,
    kind: Kind,
    places: u32,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    let stamp = stamp_of(builder.as_deref());
    handle::init(builder, || {
        // SAFETY: the header's rules.
        let (lease, words) = unsafe { Lease::take(arena, arena_size, stamp) }?;
        let mut holder = Holder::new(words);
        holder.begin(core_kind(kind)?, places)?;
        Ok(Building { lease, work: holder })
    })
}

/// Starts a maze's walk in another room than 1. Call it before the first step. A portal map
/// ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_start_at(builder: Option<&mut Builder>, room: u32) -> Status {
    building::update(builder, |holder| Ok(holder.start_at(room)?))
}

/// Also accepts periods that do not divide each other, by widening the map to at most `max_slots`.
/// Widening repeats lists, and changes no walk. Call this before the periods are pushed. A maze
/// ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_any_periods(
    builder: Option<&mut Builder>,
    max_slots: u32,
) -> Status {
    building::update(builder, |holder| Ok(holder.any_periods(max_slots)?))
}

/// Accepts any maze in which every room can reach every other, by widening it to at most
/// `max_exits`. That changes no walk. Call this before the first step. A portal map ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_one_way(builder: Option<&mut Builder>, max_exits: u32) -> Status {
    building::update(builder, |holder| Ok(holder.one_way(max_exits)?))
}

/// Adds the next numbers of the map, in pieces of any length. For portals they are all the
/// periods, and then all the targets. For a maze they are each room's number of exits, and then
/// the rooms that those lead to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_builder_push(
    builder: Option<&mut Builder>,
    numbers: *const u32,
    count: usize,
) -> Status {
    // SAFETY: the header's rules.
    let numbers = unsafe { array(numbers, count) };
    building::update(builder, |holder| Ok(holder.push(numbers?)?))
}

/// Takes a step of the build, once all numbers are pushed. With FARWALK_OK, `index` is ready, and
/// needs only the arena from then on. Otherwise it is unfinished, or has failed with the builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_builder_step(
    builder: Option<&mut Builder>,
    budget: u32,
    index: Option<&mut Index>,
) -> Status {
    building::step(builder, index, |holder| {
        // The progress is not needed, since `holder.index()` is `None` until the build is done.
        let _ = holder.step(budget)?;
        // The holder lends its index only for as long as it is borrowed itself. But the tables lie
        // in C's arena, so the index may outlive the builder.
        // SAFETY: only the lifetime changes. Each query checks the lease of the arena first.
        Ok(unsafe {
            mem::transmute::<Option<CoreIndex<'_>>, Option<CoreIndex<'static>>>(holder.index())
        })
    })
}

/// Gives the number of slots that a portal map with these periods has once it is widened. Use it to
/// size the arena. If there are more than UINT32_MAX, it gives UINT32_MAX.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_widened_slots(
    periods: *const u32,
    count: usize,
    slots: Option<&mut MaybeUninit<u32>>,
) -> Status {
    // SAFETY: the header's rules.
    let periods = unsafe { array(periods, count) };
    write_output(slots, || Ok(Portals::widened_slots(periods?)))
}
