//! Building a map from numbers.

use core::mem::MaybeUninit;

use farwalk_core::{Holder, Portals};

use crate::arena::{Claim, address_of};
use crate::index::{self, Index, Kind, kind_from};
use crate::opaque::{self, Opaque};
use crate::pointers::{array, give};
use crate::status::Status;

/// A map that is arriving as numbers, or being built. After any error it has failed, so it is
/// enough to check the last step.
#[repr(C)]
pub struct Builder {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 62],
}

impl Opaque for Builder {
    type State = (Claim, Holder<&'static mut [u32]>);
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
    let stamp = address_of(&builder);
    opaque::set(builder, || {
        // SAFETY: the header's rules.
        let (claim, words) = unsafe { Claim::take(arena, arena_size, stamp) }?;
        let mut holder = Holder::new(words);
        holder.begin(kind_from(kind)?, places)?;
        Ok((claim, holder))
    })
}

/// Starts a maze's walk in another room than 1. Call it before the first step. A portal map
/// ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_start_at(builder: Option<&mut Builder>, room: u32) -> Status {
    opaque::in_arena(builder, |holder| Ok(holder.start_at(room)?))
}

/// Takes periods that do not divide each other too, by widening the map to at most `max_slots`.
/// That changes no walk. Call it before the periods are pushed. A maze ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_any_periods(
    builder: Option<&mut Builder>,
    max_slots: u32,
) -> Status {
    opaque::in_arena(builder, |holder| Ok(holder.any_periods(max_slots)?))
}

/// Takes any maze in which every room can reach every other, by widening it to at most `max_exits`.
/// That changes no walk. Call it before the first step. A portal map ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_one_way(builder: Option<&mut Builder>, max_exits: u32) -> Status {
    opaque::in_arena(builder, |holder| Ok(holder.one_way(max_exits)?))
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
    opaque::in_arena(builder, |holder| Ok(holder.push(numbers?)?))
}

/// Takes a step of the build, once all numbers are pushed. With FARWALK_OK, `index` is ready, and
/// needs only the arena from then on. Otherwise it is unfinished, or has failed with the builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_builder_step(
    builder: Option<&mut Builder>,
    budget: u32,
    index: Option<&mut Index>,
) -> Status {
    // SAFETY: the holder has the claim's arena.
    unsafe {
        index::step_towards(index, builder, |holder| {
            Ok(holder.step(budget).map(|_| holder.index())?)
        })
    }
}

/// The slots that a portal map with these periods has once it is widened, or UINT32_MAX if those
/// are more. They size its arena.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_widened_slots(
    periods: *const u32,
    count: usize,
    slots: Option<&mut MaybeUninit<u32>>,
) -> Status {
    // SAFETY: the header's rules.
    give(slots, || unsafe { array(periods, count) }.map(Portals::widened_slots))
}
