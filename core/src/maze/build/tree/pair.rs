//! Pairs each exit with its reverse, and so finds the exit that the tour takes next.
//!
//! A corridor is paired from the room with the lower number, by a search of the other's list. If
//! that list is long, and the longer of the two, a second sweep pairs it from there instead. So in
//! a sweep only one room has a use for a corridor's exits, and cores can share the rooms.

use core::ops::Range;

use super::lists::{List, Lists};
use super::onward::Onward;
use crate::base::{Cores, Counter, Id, SharedTable, WorkQueue, cpu};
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
pub(super) fn pair(
    draft: &[Listed],
    onward: SharedTable<'_, Exit, Onward>,
    lists: Lists<'_>,
    cores: Cores,
) -> Option<()> {
    let (paired, comparisons) = (&Counter::new(0), &Counter::new(0));
    let pairing = Pairing { draft, onward, lists, paired, comparisons };
    pairing.sweep(cores, |from, to| to > from);
    if paired.get() < onward.len() {
        pairing.sweep(cores, |from, to| to < from);
    }
    (paired.get() == onward.len()).then_some(())
}

#[derive(Clone, Copy)]
struct Pairing<'a> {
    draft: &'a [Listed],
    onward: SharedTable<'a, Exit, Onward>,
    lists: Lists<'a>,
    paired: &'a Counter,
    /// Those spent on searching long lists. On a tree, the shorter lists at each corridor add up
    /// to less than the number of exits. Elsewhere they could add up to its square.
    comparisons: &'a Counter,
}

impl Pairing<'_> {
    /// Pairs the exits that `picks`, given the rooms at their ends. A core stops at the first sign
    /// that the maze is no tree, which leaves an exit unpaired.
    fn sweep(self, cores: Cores, picks: impl Fn(Room, Room) -> bool + Sync) {
        let queue = WorkQueue::of(self.lists.rooms());
        cores.run(|| {
            let mut batch = [Unpaired::default(); BATCH];
            (&queue).try_for_each(|rooms| self.sweep_rooms(rooms, &picks, &mut batch));
        });
    }

    fn sweep_rooms(
        self,
        offsets: Range<u32>,
        picks: impl Fn(Room, Room) -> bool,
        batch: &mut [Unpaired; BATCH],
    ) -> Option<()> {
        let (mut from, last) = (Room::at_offset(offsets.start), Room::at_offset(offsets.end - 1));
        let (mut exit, end) = (self.lists.of(from).first, self.lists.of(last).end);
        for draft in self.draft.get(exit.offset() as usize..end.offset() as usize)?.chunks(BATCH) {
            let mut len = 0;
            for listed in draft {
                // Every exit is written behind those picked, and then counted or not.
                let (to, is_unpaired) = (listed.room(), self.onward.at(exit).next_exit().is_none());
                *batch.get_mut(len % BATCH)? = Unpaired { exit, from, to };
                len += usize::from(is_unpaired & picks(from, to));
                (exit, from) = (exit + 1, from + u32::from(listed.is_last()));
            }
            self.paired.add(self.pair_all(batch.get(..len)?)?);
        }
        Some(())
    }

    /// Three stages follow each other through the batch, each asking for what the next reads. Says
    /// how many exits it has paired.
    #[inline(never)]
    fn pair_all(self, batch: &[Unpaired]) -> Option<u32> {
        let mut paired = 0;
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
                paired += self.pair_one(entry)?;
            }
        }
        Some(paired)
    }

    #[inline(always)]
    fn pair_one(self, Unpaired { exit, from, to }: Unpaired) -> Option<u32> {
        let (here, there) = (self.lists.of(from), self.lists.of(to));
        if there.len() > SHORT {
            if there.len() > here.len() {
                return Some(0);
            } else if self.comparisons.add(there.len()) > self.onward.len() {
                return None;
            }
        }
        let reverse = self.find(there, from)?;
        self.onward.put(exit, Onward::to_exit(there.after(reverse)));
        self.onward.put(reverse, Onward::to_exit(here.after(exit)));
        Some(2)
    }

    /// The first unpaired exit of `list` that leads to `room`.
    #[inline(always)]
    fn find(self, list: List, room: Room) -> Option<Exit> {
        let wanted = Onward::to_room(room);
        // Most lists are searched in one comparison, with no branch to mispredict.
        match self.onward.several(list.first).map_or(0, |four| cpu::which_equal(&four, wanted)) {
            0 => list.exits().find(|&exit| self.onward.at(exit) == wanted),
            matches => Some(list.first + matches.trailing_zeros()).filter(|&exit| exit < list.end),
        }
    }
}
