//! Pairs each exit with its reverse, and so finds the exit that the tour takes next, in O(exits).
//!
//! An exit and its reverse make a *corridor*. It is paired from the room with the lower number, by
//! a search of the other room's list. If that list is long, and the longer of the two, a second
//! sweep pairs the corridor from the other room instead. So in a sweep only one room writes a
//! corridor's links, and cores can share the rooms.

use core::ops::Range;

use super::lists::{List, Lists};
use super::tour_link::TourLink;
use crate::base::{Cores, Counter, Id, SharedTable, WorkQueue, cpu};
use crate::maze::build::list_entry::ListEntry;
use crate::maze::layout::{Exit, Room};

/// How many exits are gathered before they are paired.
const BATCH: usize = 1024;
/// How many exits ahead a record is prefetched.
const AHEAD: usize = 24;
/// A list this short is searched whatever the length of the other.
const SHORT: u32 = 32;

/// An exit that waits for its reverse, and the rooms at its ends.
#[derive(Clone, Copy, Default)]
struct Unpaired {
    exit: Exit,
    from: Room,
    to: Room,
}

/// Links each exit to the tour's next. Returns `None` unless every exit finds its reverse.
pub(super) fn pair(
    draft: &[ListEntry],
    links: SharedTable<'_, Exit, TourLink>,
    lists: Lists<'_>,
    cores: Cores,
) -> Option<()> {
    let paired = &Counter::new(0);
    let pairing = Pairing { draft, links, lists, paired, comparisons: &Counter::new(0) };
    pairing.sweep(cores, |from, to| to > from);
    if paired.get() < links.len() {
        pairing.sweep(cores, |from, to| to < from);
    }
    (paired.get() == links.len()).then_some(())
}

#[derive(Clone, Copy)]
struct Pairing<'a> {
    draft: &'a [ListEntry],
    links: SharedTable<'a, Exit, TourLink>,
    lists: Lists<'a>,
    paired: &'a Counter,
    /// The comparisons spent on long lists. On a tree they stay below the number of exits. On other
    /// mazes they could reach its square, so the pairing gives up there.
    comparisons: &'a Counter,
}

impl Pairing<'_> {
    /// Pairs the exits for whose rooms `picks(from, to)` holds. A core stops at the first sign that
    /// the maze is no tree, which leaves an exit unpaired.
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
        let mut from = Room::at_offset(offsets.start);
        let mut exit = self.lists.of(from).first;
        let end = self.lists.of(Room::at_offset(offsets.end - 1)).end;
        for draft in self.draft.get(exit.offset() as usize..end.offset() as usize)?.chunks(BATCH) {
            let mut len = 0;
            for entry in draft {
                let to = entry.room();
                let is_unpaired = self.links.at(exit).next_exit().is_none();
                // To avoid a branch, every exit is written, and only those picked are counted.
                *batch.get_mut(len % BATCH)? = Unpaired { exit, from, to };
                len += usize::from(is_unpaired & picks(from, to));
                exit = exit + 1;
                from = from + u32::from(entry.is_last());
            }
            self.paired.add(self.pair_all(batch.get(..len)?)?);
        }
        Some(())
    }

    /// Pairs a batch, and returns the number of exits paired. It is a software pipeline: three
    /// stages follow each other through the batch, and each prefetches what the next reads.
    fn pair_all(self, batch: &[Unpaired]) -> Option<u32> {
        let mut paired = 0;
        for front in 0..batch.len() + 2 * AHEAD {
            let behind = |distance| batch.get(front.wrapping_sub(distance));
            if let Some(entry) = behind(0) {
                self.lists.prefetch(entry.to);
            }
            if let Some(entry) = behind(AHEAD) {
                let first = self.lists.of(entry.to).first;
                // `find` reads four links at once, which may lie across two cache lines.
                self.links.prefetch(first);
                self.links.prefetch(first + 3);
            }
            if let Some(&entry) = behind(2 * AHEAD) {
                paired += self.pair_one(entry)?;
            }
        }
        Some(paired)
    }

    /// Pairs an exit, and returns the number of exits paired: 2, or 0 if it is left to the second
    /// sweep. Returns `None` if the maze is no tree.
    #[inline(always)]
    fn pair_one(self, Unpaired { exit, from, to }: Unpaired) -> Option<u32> {
        let here = self.lists.of(from);
        let there = self.lists.of(to);
        if there.len() > SHORT {
            if there.len() > here.len() {
                return Some(0);
            } else if self.comparisons.add(there.len()) > self.links.len() {
                return None;
            }
        }
        let reverse = self.find(there, from)?;
        self.links.put(exit, TourLink::to_exit(there.after(reverse)));
        self.links.put(reverse, TourLink::to_exit(here.after(exit)));
        Some(2)
    }

    /// The first unpaired exit of `list` that leads to `room`.
    #[inline(always)]
    fn find(self, list: List, room: Room) -> Option<Exit> {
        let wanted = TourLink::to_room(room);
        // Most lists have at most four exits, which one SIMD comparison covers.
        match self.links.several(list.first).map_or(0, |four| cpu::which_equal(&four, wanted)) {
            0 => list.exits().find(|&exit| self.links.at(exit) == wanted),
            matches => Some(list.first + matches.trailing_zeros()).filter(|&exit| exit < list.end),
        }
    }
}
