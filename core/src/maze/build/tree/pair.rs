//! Pairs each exit with its reverse, and so finds the exit that the tour takes next.
//!
//! A corridor is paired from the room with the lower number, by a search of the other's list. If
//! that list is long, and the longer of the two, a second sweep pairs it from there instead.

use super::lists::{List, Lists};
use super::onward::Onward;
use crate::ground::{Id, Table, cpu};
use crate::maze::build::listed::Listed;
use crate::maze::layout::{Exit, Room};

/// The exits whose loads are in flight together.
const BATCH: usize = 1024;
/// How many exits lie between asking for a record and reading it.
const AHEAD: usize = 24;
/// A list this short is searched whatever the length of the other.
const SHORT: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Unpaired {
    exit: Exit,
    from: Room,
    to: Room,
}

/// Gives `None` unless every exit finds its reverse.
pub(super) fn pair<'a>(
    draft: &Table<'_, Exit, Listed>,
    onward: &mut Table<'a, Exit, Onward>,
    lists: &Lists<'a>,
) -> Option<()> {
    let mut pairing = Pairing { onward, lists, unpaired: draft.len(), comparisons: draft.len() };
    pairing.sweep(draft.records(), |from, to| to > from)?;
    if pairing.unpaired > 0 {
        pairing.sweep(draft.records(), |from, to| to < from)?;
    }
    (pairing.unpaired == 0).then_some(())
}

struct Pairing<'t, 'a> {
    onward: &'t mut Table<'a, Exit, Onward>,
    lists: &'t Lists<'a>,
    unpaired: u32,
    /// Those left for searching long lists. On a tree, the shorter lists at each corridor add up
    /// to less than the number of exits. Elsewhere they could add up to its square.
    comparisons: u32,
}

impl Pairing<'_, '_> {
    /// Pairs the exits that `picks`, given the rooms at their ends.
    fn sweep(&mut self, draft: &[Listed], picks: impl Fn(Room, Room) -> bool) -> Option<()> {
        let (mut batch, mut from) = ([Unpaired::default(); BATCH], Room(1));
        for (first, draft) in (0..).step_by(BATCH).zip(draft.chunks(BATCH)) {
            let mut len = 0;
            let exits = draft.iter().zip(self.onward.records().get(first as usize..)?);
            for (offset, (listed, onward)) in exits.enumerate() {
                // Every exit is written behind those picked, and then counted or not.
                let (exit, to) = (Exit(first + offset as u32), onward.room());
                *batch.get_mut(len % BATCH)? = Unpaired { exit, from, to };
                len += usize::from(onward.next_exit().is_none() & picks(from, to));
                from = from + u32::from(listed.is_last());
            }
            self.pair_all(batch.get(..len)?)?;
        }
        Some(())
    }

    /// Three stages follow each other through the batch, each asking for what the next reads.
    fn pair_all(&mut self, batch: &[Unpaired]) -> Option<()> {
        for lead in 0..batch.len() + 2 * AHEAD {
            let behind = |distance| batch.get(lead.wrapping_sub(distance));
            if let Some(entry) = behind(0) {
                self.lists.prefetch(entry.to);
            }
            if let Some(entry) = behind(AHEAD) {
                let first = self.lists.of(entry.to).first;
                self.onward.prefetch(first);
                self.onward.prefetch(first + 3);
            }
            if let Some(&entry) = behind(2 * AHEAD) {
                self.pair_one(entry)?;
            }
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
            self.comparisons = self.comparisons.checked_sub(there.len())?;
        }
        let reverse = self.find(there, from)?;
        self.onward.put(exit, Onward::to_exit(there.after(reverse)));
        self.onward.put(reverse, Onward::to_exit(here.after(exit)));
        self.unpaired -= 2;
        Some(())
    }

    /// The first unpaired exit of `list` that leads to `room`.
    #[inline]
    fn find(&self, list: List, room: Room) -> Option<Exit> {
        let wanted = Onward::to_room(room);
        // Most lists are searched in one comparison, with no branch to mispredict.
        let from_first = self.onward.records().get(list.first.offset() as usize..);
        let first_four = from_first.and_then(<[Onward]>::first_chunk);
        match first_four.map_or(0, |four| cpu::which_equal(four, wanted)) {
            0 => list.exits().find(|&exit| self.onward.at(exit) == wanted),
            matches => Some(list.first + matches.trailing_zeros()).filter(|&exit| exit < list.end),
        }
    }
}
