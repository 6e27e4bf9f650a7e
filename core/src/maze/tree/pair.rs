//! Pairs each exit with its reverse, and replaces it with the exit that the tour takes next.

use super::lists::{List, Lists};
use super::{CLOSES, PAIRED};
use crate::maze::draft::{LAST, NUMBER};
use crate::table::Table;

/// The exits whose loads are in flight together.
const BATCH: usize = 256;
/// A list this short is searched whatever the length of the other.
const SHORT: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Unpaired {
    exit: u32,
    from: u32,
    /// The list of the room that it leads to.
    there: List,
}

/// Says whether every exit found its reverse.
pub(super) fn pair(exits: &mut [u32], lists: &Lists<'_>) -> bool {
    let count = exits.len() as u32;
    let mut unpaired = count;
    // On a tree, the shorter lists at each corridor add up to less than this. Elsewhere they
    // could add up to its square.
    let mut budget = count;
    let mut batch = [Unpaired::default(); BATCH];
    let (mut exit, mut from) = (0, 0);
    while exit < count {
        let mut len = 0;
        while exit < count
            && let Some(entry) = batch.get_mut(len)
        {
            let word = exits.at(exit);
            (entry.exit, entry.from) = (exit, from);
            len += usize::from(word & PAIRED == 0);
            from += u32::from(word & LAST != 0);
            exit += 1;
        }
        let batch = batch.get_mut(..len).unwrap_or_default();
        for entry in &mut *batch {
            entry.there = lists.of(exits.at(entry.exit) & NUMBER);
            exits.prefetch(entry.there.first);
        }
        for &mut Unpaired { exit, from, there } in batch {
            let here = lists.of(from);
            // A long list is searched only from a longer one, so this may wait for the far end.
            if exits.at(exit) & PAIRED != 0 || there.len() > here.len().max(SHORT) {
                continue;
            }
            let cost = if there.len() > SHORT { there.len() } else { 0 };
            let (Some(left), Some(reverse)) = (budget.checked_sub(cost), find(exits, there, from))
            else {
                return false;
            };
            if there.first == here.first {
                return false;
            }
            link(exits, exit, there, reverse);
            link(exits, reverse, here, exit);
            (budget, unpaired) = (left, unpaired - 2);
        }
    }
    unpaired == 0
}

/// The first unpaired exit of `list` that leads to `room`.
#[inline]
fn find(exits: &[u32], list: List, room: u32) -> Option<u32> {
    (list.first..list.end).find(|&exit| exits.at(exit) & !LAST == room)
}

#[inline]
fn link(exits: &mut [u32], exit: u32, there: List, reverse: u32) {
    let flags = PAIRED | (u32::from(reverse == there.first) * CLOSES);
    exits.edit(exit, |word| *word = (*word & LAST) | flags | there.after(reverse));
}

/// Restores the draft: an exit leads to the room that the next exit belongs to.
pub(super) fn unpair(exits: &mut [u32], lists: &Lists<'_>) {
    for word in exits.iter_mut().filter(|word| **word & PAIRED != 0) {
        *word = (*word & LAST) | lists.owners.of(*word & NUMBER);
    }
}
