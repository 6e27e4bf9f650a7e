//! Lays out a tree's tour, and sorts its loops into the order of their skips: by how deep they
//! nest, then by position.
//!
//! A room's loop starts where the tour first leaves the room, and ends where it takes the exit
//! that the walk takes first. If those are the same, the room has no loop.

use core::mem;

use bytemuck::{Pod, Zeroable};

use super::lists::Lists;
use crate::arena::carve;
use crate::table::Table;

/// How many exits ahead the tour is prefetched.
const AHEAD: u32 = 32;

/// For 32 positions of the tour, whether a loop starts or ends there. No position does both.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Marks {
    starts: u32,
    ends: u32,
}

pub(super) const fn arena_len(exits: u64) -> u64 {
    2 * exits.div_ceil(32)
}

/// Writes each room into the tour at the positions of its exits, and marks its loop.
pub(super) fn lay_out<'a>(
    rest: &mut &'a mut [u32],
    positions: &[u32],
    lists: &Lists<'_>,
    tour: &mut [u32],
) -> &'a [Marks] {
    let marks: &mut [Marks] = carve(rest, (tour.len() as u32).div_ceil(32));
    marks.fill(Marks::default());
    for (room, list) in (1..).zip(lists.iter()) {
        let (mut start, end) = (u32::MAX, positions.at(list.first_taken()));
        for exit in list.first..list.end {
            tour.prefetch(positions.at(exit + AHEAD));
            tour.put(positions.at(exit), room);
            start = start.min(positions.at(exit));
        }
        let has_loop = u32::from(start != end);
        marks.edit(start / 32, |marks| marks.starts |= has_loop << (start % 32));
        marks.edit(end / 32, |marks| marks.ends |= has_loop << (end % 32));
    }
    marks
}

/// Writes each loop's start and end into `bounds`, and says how many loops there are. Loops of
/// one depth never overlap, so their starts and ends alternate.
pub(super) fn sort(marks: &[Marks], by_depth: &mut [u32], bounds: &mut [u32]) -> u32 {
    by_depth.fill(0);
    for_each_bound(marks, |_, depth| by_depth.edit(depth, |count| *count += 1));
    // The empty loop comes first.
    let mut len = 2;
    bounds.iter_mut().take(2).for_each(|bound| *bound = 0);
    for count in by_depth.iter_mut().take_while(|count| **count != 0) {
        len += mem::replace(count, len);
    }
    for_each_bound(marks, |position, depth| {
        bounds.put(by_depth.edit(depth, |cursor| mem::replace(cursor, *cursor + 1)), position);
    });
    len / 2
}

/// Gives each start and end in order, with the number of loops around its own.
#[inline]
fn for_each_bound(marks: &[Marks], mut visit: impl FnMut(u32, u32)) {
    let mut depth = 0;
    for (first, marks) in (0..).step_by(32).zip(marks) {
        let mut bits = marks.starts | marks.ends;
        while bits != 0 {
            let bit = bits.trailing_zeros();
            let starts = marks.starts >> bit & 1;
            depth -= 1 - starts;
            visit(first + bit, depth);
            depth += starts;
            bits &= bits - 1;
        }
    }
}
