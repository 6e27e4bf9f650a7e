//! Reads the loops off a tree's tour, and sorts them into the order of their skips: by how deep
//! they nest, then by position.
//!
//! A room's loop opens when the tour first enters the room, and closes when it arrives by the
//! room's first corridor. If one step does both, the room has no loop. Which steps do what is as
//! good as random, so neither pass branches on it.

use core::hint::select_unpredictable;
use core::mem;

use super::CLOSES;
use super::lists::Owners;
use crate::maze::draft::NUMBER;
use crate::table::Table;

/// Flags on a position of the tour, above its room. A loop starts here.
const STARTS: u32 = 1 << 31;
/// A loop ends here.
const ENDS: u32 = 1 << 30;

/// Rewrites the exits of the tour as the rooms that they leave, marks where loops start and end,
/// and counts the loops at each depth.
pub(super) fn mark(
    tour: &mut [u32],
    start: u32,
    owners: Owners<'_>,
    seen: &mut [u32],
    counts: &mut [u32],
) {
    seen.fill(0);
    counts.fill(0);
    seen.put(start / 32, 1 << (start % 32));
    let mut exit = tour.replace(0, start + 1);
    let mut depth = 0;
    for word in tour.iter_mut().skip(1) {
        let room = owners.of(exit & NUMBER);
        let bit = 1 << (room % 32);
        let opens = seen.edit(room / 32, |bits| mem::replace(bits, *bits | bit)) & bit == 0;
        let closes = exit & CLOSES != 0;
        let (starts, ends) = (u32::from(opens & !closes), u32::from(closes & !opens));
        counts.edit(depth, |count| *count += starts);
        depth = depth + starts - ends;
        exit = mem::replace(word, (room + 1) | (starts * STARTS) | (ends * ENDS));
    }
}

/// Moves the marks from the tour into `bounds`, as each loop's start and end, and says how many
/// loops there are. Loops of one depth never overlap, so their starts and ends alternate.
pub(super) fn collect(tour: &mut [u32], counts: &mut [u32], bounds: &mut [u32]) -> u32 {
    let mut loops = 1;
    for count in counts.iter_mut().take_while(|count| **count != 0) {
        loops += mem::replace(count, 2 * loops);
    }
    let cursors = counts;
    let mut depth = 0;
    for (position, word) in (0..).zip(tour) {
        let (starts, ends) = (u32::from(*word & STARTS != 0), u32::from(*word & ENDS != 0));
        *word &= !(STARTS | ENDS);
        depth -= ends;
        let cursor = cursors.edit(depth, |cursor| mem::replace(cursor, *cursor + (starts | ends)));
        // An unmarked position is written where the empty first loop goes.
        bounds.put(select_unpredictable(starts | ends != 0, cursor, 0), position);
        depth += starts;
    }
    bounds.put(0, 0);
    bounds.put(1, 0);
    loops
}
