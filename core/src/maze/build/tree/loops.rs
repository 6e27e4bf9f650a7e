//! Lays out a tree's tour, and sorts its loops into the order of their skips: by how deep they
//! nest, then by position.
//!
//! A room's loop starts where the tour first leaves the room, and ends where it takes the exit
//! that the walk takes first. If those are the same, the room has no loop.

use bytemuck::{Pod, Zeroable};

use super::lists::Lists;
use crate::ground::{Extent, Table, id};
use crate::maze::layout::{Exit, Position, Room};

/// How many exits ahead the tour is prefetched.
const AHEAD: u32 = 32;

id! {
    /// The number of loops around a loop.
    Depth, from 0
}
id! {
    /// The start or the end of a loop, among those of all loops in their final order.
    Bound, from 0
}

/// For 32 positions of the tour, whether a loop starts or ends there. No position does both.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Marks {
    starts: u32,
    ends: u32,
}

pub(super) const fn extent(exits: u32) -> Extent {
    Extent::of::<Marks>(exits.div_ceil(32))
}

/// Writes each room into the tour at the positions of its exits, and marks its loop.
pub(super) fn lay_out<'a>(
    positions: &Table<'_, Exit, Position>,
    lists: &Lists<'_>,
    mut tour: Table<'_, Position, Room>,
    marks: &'a mut [u32],
) -> Table<'a, u32, Marks> {
    marks.fill(0);
    let mut marks = Table::<u32, Marks>::new(marks);
    for (room, list) in lists.iter() {
        let (mut start, end) = (Position(u32::MAX), positions.at(list.first_taken()));
        for exit in list.exits() {
            tour.prefetch(positions.at_or_zero(exit + AHEAD));
            tour.put(positions.at(exit), room);
            start = start.min(positions.at(exit));
        }
        let has_loop = u32::from(start != end);
        marks.edit(start.0 / 32, |marks| marks.starts |= has_loop << (start.0 % 32));
        marks.edit(end.0 / 32, |marks| marks.ends |= has_loop << (end.0 % 32));
    }
    marks
}

/// Writes each loop's start and end into `bounds`, and says how many loops there are. It is a
/// counting sort: loops of one depth never overlap, so their starts and ends alternate.
pub(super) fn sort(
    marks: &Table<'_, u32, Marks>,
    mut counts: Table<'_, Depth, u32>,
    mut bounds: Table<'_, Bound, Position>,
) -> u32 {
    counts.records_mut().fill(0);
    for_each_bound(marks.records(), |_, depth| counts.edit(depth, |count| *count += 1));

    // The empty loop that stands for the start of the walk comes first.
    bounds.put(Bound(0), Position(0));
    bounds.put(Bound(1), Position(0));
    let mut len = 2;
    for count in counts.records_mut().iter_mut().take_while(|count| **count != 0) {
        (*count, len) = (len, len + *count);
    }

    let mut next_bounds = Table::<Depth, Bound>::new(counts.into_words());
    for_each_bound(marks.records(), |position, depth| {
        let bound = next_bounds.at(depth);
        next_bounds.put(depth, bound + 1);
        bounds.put(bound, position);
    });
    len / 2
}

/// Gives each start and end in order, with the depth of its loop.
#[inline]
fn for_each_bound(marks: &[Marks], mut visit: impl FnMut(Position, Depth)) {
    let mut depth = Depth(0);
    for (first, marks) in (0..).step_by(32).zip(marks) {
        let mut unvisited = marks.starts | marks.ends;
        while unvisited != 0 {
            let bit = unvisited.trailing_zeros();
            let is_start = marks.starts >> bit & 1 == 1;
            depth = depth - u32::from(!is_start);
            visit(Position(first + bit), depth);
            depth = depth + u32::from(is_start);
            // Clears the lowest bit.
            unvisited &= unvisited - 1;
        }
    }
}
