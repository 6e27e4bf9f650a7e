//! Pairs each exit with its reverse, and so finds the exit that the tour takes next.
//!
//! A corridor is paired from the room with the lower number, by a search of the other's list. If
//! that list is long, and the longer of the two, it is paired from there instead.

use super::PAIRED;
use super::lists::{List, Lists};
use crate::cpu;
use crate::maze::draft::LAST;
use crate::table::Table;

/// The exits whose loads are in flight together.
const BATCH: usize = 256;
/// A list this short is searched whatever the length of the other.
const SHORT: u32 = 16;

#[derive(Clone, Copy, Default)]
struct Unpaired {
    exit: u32,
    from: u32,
    /// The list of the room that it leads to.
    there: List,
}

/// Gives `None` unless every exit finds its reverse.
pub(super) fn pair(exits: &[u32], work: &mut [u32], lists: &Lists<'_>) -> Option<()> {
    let mut unpaired = exits.len();
    // On a tree, the shorter lists at each corridor add up to less than this. Elsewhere they
    // could add up to its square.
    let mut budget = exits.len() as u32;
    let (mut batch, mut from) = ([Unpaired::default(); BATCH], 0);
    for (first, exits) in (0..).step_by(BATCH).zip(exits.chunks(BATCH)) {
        let mut len = 0;
        for ((exit, &word), &to) in (first..).zip(exits).zip(work.get(first as usize..)?) {
            let entry = batch.get_mut(len % BATCH)?;
            (entry.exit, entry.from) = (exit, from);
            let is_long = lists.of(from).len() > SHORT;
            len += usize::from((to < PAIRED) & ((to > from) | is_long));
            from += word / LAST;
        }
        let batch = batch.get_mut(..len)?;
        for entry in &mut *batch {
            entry.there = lists.of(work.at(entry.exit));
            work.prefetch(entry.there.first);
        }
        for &mut Unpaired { exit, from, there } in batch {
            let here = lists.of(from);
            if work.at(exit) >= PAIRED || there.first == here.first {
                continue;
            }
            if there.len() > SHORT {
                if there.len() > here.len() {
                    continue;
                }
                budget = budget.checked_sub(there.len())?;
            }
            let reverse = find(work, there, from)?;
            work.put(exit, PAIRED | there.after(reverse));
            work.put(reverse, PAIRED | here.after(exit));
            unpaired -= 2;
        }
    }
    (unpaired == 0).then_some(())
}

/// The first unpaired exit of `list` that leads to `room`.
#[inline]
fn find(work: &[u32], list: List, room: u32) -> Option<u32> {
    // Most lists are searched in one comparison, with no branch to mispredict.
    let first_four = work.get(list.first as usize..).and_then(<[u32]>::first_chunk);
    match first_four.map_or(0, |words| cpu::words_equal(words, room)) {
        0 => (list.first..list.end).find(|&exit| work.at(exit) == room),
        found => Some(list.first + found.trailing_zeros()).filter(|&exit| exit < list.end),
    }
}
