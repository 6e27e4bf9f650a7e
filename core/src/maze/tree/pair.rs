//! Pairs each exit with its reverse, and so finds the exit that the tour takes next.
//!
//! A corridor is paired from the room with the lower number, by a search of the other's list. If
//! that list is long, and the longer of the two, a second sweep pairs it from there instead.

use super::PAIRED;
use super::lists::{List, Lists};
use crate::cpu;
use crate::maze::draft::LAST;
use crate::table::Table;

/// The exits whose loads are in flight together.
const BATCH: usize = 1024;
/// How many exits lie between asking for a record and reading it.
const AHEAD: usize = 24;
/// A list this short is searched whatever the length of the other.
const SHORT: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Unpaired {
    exit: u32,
    from: u32,
    to: u32,
}

/// Gives `None` unless every exit finds its reverse.
pub(super) fn pair(exits: &[u32], work: &mut [u32], lists: &Lists<'_>) -> Option<()> {
    let len = exits.len() as u32;
    let mut pairing = Pairing { work, lists, unpaired: len, budget: len };
    pairing.sweep(exits, |from, to| to > from)?;
    if pairing.unpaired > 0 {
        pairing.sweep(exits, |from, to| to < from)?;
    }
    (pairing.unpaired == 0).then_some(())
}

struct Pairing<'a> {
    work: &'a mut [u32],
    lists: &'a Lists<'a>,
    unpaired: u32,
    /// For searching long lists. On a tree, the shorter lists at each corridor add up to less than
    /// the number of exits. Elsewhere they could add up to its square.
    budget: u32,
}

impl Pairing<'_> {
    /// Pairs the exits that `picks`, given the rooms at their ends.
    fn sweep(&mut self, exits: &[u32], picks: impl Fn(u32, u32) -> bool) -> Option<()> {
        let (mut batch, mut from) = ([Unpaired::default(); BATCH], 0);
        for (first, exits) in (0..).step_by(BATCH).zip(exits.chunks(BATCH)) {
            let mut len = 0;
            let targets = exits.iter().zip(self.work.get(first as usize..)?);
            for (offset, (&word, &to)) in targets.enumerate() {
                *batch.get_mut(len % BATCH)? = Unpaired { exit: first + offset as u32, from, to };
                len += usize::from((to < PAIRED) & picks(from, to));
                from += word / LAST;
            }
            self.pair_all(batch.get(..len)?)?;
        }
        Some(())
    }

    fn pair_all(&mut self, batch: &[Unpaired]) -> Option<()> {
        for rank in 0..batch.len() + 2 * AHEAD {
            let behind = |distance| batch.get(rank.wrapping_sub(distance));
            behind(0).inspect(|entry| self.lists.prefetch(entry.to));
            behind(AHEAD).inspect(|entry| self.work.prefetch(self.lists.of(entry.to).first));
            behind(2 * AHEAD).map_or(Some(()), |&entry| self.pair_one(entry))?;
        }
        Some(())
    }

    #[inline]
    fn pair_one(&mut self, Unpaired { exit, from, to }: Unpaired) -> Option<()> {
        let (here, there) = (self.lists.of(from), self.lists.of(to));
        if there.len() > SHORT {
            if there.len() > here.len() {
                return Some(());
            }
            self.budget = self.budget.checked_sub(there.len())?;
        }
        let reverse = find(self.work, there, from)?;
        self.work.put(exit, PAIRED | there.after(reverse));
        self.work.put(reverse, PAIRED | here.after(exit));
        self.unpaired -= 2;
        Some(())
    }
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
