//! Writes a tree's tour, and puts its loops in the order of their skips by a counting sort: by how
//! deep they nest, and then by position. Both take O(exits). That is the order of the skips
//! because each round of the walk opens the loops of one more depth.
//!
//! A room's loop starts where the tour first leaves the room, and ends where it takes the exit
//! that the walk takes first. If those are the same, the room has no loop.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::lists::Lists;
use crate::base::{Cores, Extent, Id, SharedTable, SplitU64, Table, View, WorkQueue, cpu, id};
use crate::maze::layout::{Exit, Position, Room};

/// How many exits ahead the tour is prefetched.
const AHEAD: u32 = 32;
/// The bits of a word of the tour that hold its room. Two flags lie above them until
/// [`take_marks`], since cores that set bits of the [`Marks`] directly would write the same words.
const ROOM_BITS: u32 = 30;
const STARTS_LOOP: u32 = 2 << ROOM_BITS;
const ENDS_LOOP: u32 = 1 << ROOM_BITS;

id! {
    /// The number of loops around a loop.
    Depth, from 0
}
id! {
    /// The start or the end of a loop, among those of all loops in their final order.
    Bound, from 0
}

/// For 64 positions of the tour, whether a loop starts or ends there. No position does both.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Marks {
    starts: SplitU64,
    ends: SplitU64,
}

/// The size of the table of [`Marks`].
pub(super) const fn extent(exits: u32) -> Extent {
    Extent::of::<Marks>(exits.div_ceil(64))
}

/// Writes each room into the tour at the positions of its exits, and flags the bounds of its loop.
pub(super) fn lay_out(
    positions: View<'_, Exit, Position>,
    lists: Lists<'_>,
    tour: SharedTable<'_, Position, u32>,
    cores: Cores,
) {
    let queue = WorkQueue::of(lists.rooms());
    cores.run(|| (&queue).for_each(|rooms| lay_out_rooms(rooms, positions, lists, tour)));
}

fn lay_out_rooms(
    offsets: Range<u32>,
    positions: View<'_, Exit, Position>,
    lists: Lists<'_>,
    tour: SharedTable<'_, Position, u32>,
) {
    for room in offsets.map(Room::at_offset) {
        let list = lists.of(room);
        let mut start = Position(u32::MAX);
        let end = positions.at(list.first_taken());
        for exit in list.exits() {
            tour.prefetch(positions.at(exit + AHEAD));
            tour.put(positions.at(exit), room.0);
            start = start.min(positions.at(exit));
        }
        // To avoid a branch, a room with no loop writes the same word twice, with no flag.
        let has_loop = u32::from(start != end);
        tour.put(start, room.0 | (has_loop * STARTS_LOOP));
        tour.put(end, room.0 | (has_loop * ENDS_LOOP));
    }
}

/// Moves the flags out of the tour, and into a table of [`Marks`].
pub(super) fn take_marks<'a>(tour: &mut [u32], marks: &'a mut [u32]) -> Table<'a, u32, Marks> {
    let mut marks = Table::<u32, Marks>::new(marks);
    for (words, marks) in tour.chunks_mut(64).zip(marks.records_mut()) {
        let mut flags = [0; 64];
        for (flags, word) in flags.iter_mut().zip(words) {
            *flags = (*word >> ROOM_BITS) as u8;
            *word &= !(STARTS_LOOP | ENDS_LOOP);
        }
        let positions_with = |flag: u32| {
            let byte = (flag >> ROOM_BITS) as u8;
            SplitU64::new(cpu::bytes_within(&flags, byte, byte))
        };
        *marks = Marks { starts: positions_with(STARTS_LOOP), ends: positions_with(ENDS_LOOP) };
    }
    marks
}

/// Writes each loop's start and end into `bounds`, after those of an empty loop that stands for the
/// start of the walk. Returns the number of loops, the empty one included.
///
/// It is a counting sort by depth. Loops of one depth never overlap, so their starts and ends
/// alternate.
pub(super) fn sort(
    marks: &Table<'_, u32, Marks>,
    mut counts: Table<'_, Depth, u32>,
    mut bounds: Table<'_, Bound, Position>,
) -> u32 {
    counts.records_mut().fill(0);
    for_each_bound(marks.records(), |_, depth| counts.edit(depth, |count| *count += 1));

    bounds.put(Bound(0), Position(0));
    bounds.put(Bound(1), Position(0));
    let mut len = 2;
    for count in counts.records_mut().iter_mut().take_while(|count| **count != 0) {
        // Each count turns into the index of its depth's first bound.
        let first_bound = len;
        len += *count;
        *count = first_bound;
    }

    let mut next_bounds = Table::<Depth, Bound>::new(counts.into_words());
    for_each_bound(marks.records(), |position, depth| {
        let bound = next_bounds.at(depth);
        next_bounds.put(depth, bound + 1);
        bounds.put(bound, position);
    });
    len / 2
}

/// Calls `visit` for each start and end of a loop along the tour, with the depth of that loop.
#[inline]
fn for_each_bound(marks: &[Marks], mut visit: impl FnMut(Position, Depth)) {
    let mut depth = Depth(0);
    for (first, marks) in (0..).step_by(64).zip(marks) {
        let starts = marks.starts.get();
        let mut unvisited = starts | marks.ends.get();
        while unvisited != 0 {
            let bit = unvisited.trailing_zeros();
            let is_start = starts >> bit & 1 == 1;
            depth = depth - u32::from(!is_start);
            visit(Position(first + bit), depth);
            depth = depth + u32::from(is_start);
            // Clears the lowest bit.
            unvisited &= unvisited - 1;
        }
    }
}
