//! Puts the exits in the order of the tour, by following many runs of it at once.
//!
//! Every [`STRIDE`]th exit begins a run, which ends where another begins. Each lane copies the
//! exits that it passes into blocks of its own, so the only random access is one read an exit.

use bytemuck::{Pod, Zeroable};

use crate::arena::carve;
use crate::maze::draft::NUMBER;
use crate::table::Table;

/// A prime, so that runs begin at all places of the lists, however regular those are.
const STRIDE: u32 = 509;
const LANES: u32 = 32;
const BLOCK: u32 = 256;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Run {
    /// Where its exits begin in the trail.
    start: u32,
    len: u32,
    next_run: u32,
}

#[derive(Clone, Copy, Default)]
struct Lane {
    exit: u32,
    /// Where in the trail that exit goes.
    cursor: u32,
    run: u32,
    /// The round in which that run began.
    began: u32,
}

pub(super) struct Ranking<'a> {
    trail: &'a mut [u32],
    /// For each block of the trail, where its lane went on.
    next_blocks: &'a mut [u32],
    runs: &'a mut [Run],
    first_run: u32,
}

impl<'a> Ranking<'a> {
    /// Each lane may end with a block that it has not filled.
    const fn blocks(exits: u64) -> u64 {
        exits / BLOCK as u64 + LANES as u64
    }

    pub(super) const fn arena_len(exits: u64) -> u64 {
        Self::blocks(exits) * (BLOCK as u64 + 1) + 3 * exits.div_ceil(STRIDE as u64)
    }

    /// The trail comes first, since it is reused for the loops.
    pub(super) fn new(rest: &mut &'a mut [u32], exits: u32) -> Self {
        let blocks = Self::blocks(exits.into()) as u32;
        Self {
            trail: carve(rest, blocks * BLOCK),
            next_blocks: carve(rest, blocks),
            runs: carve(rest, exits.div_ceil(STRIDE)),
            first_run: 0,
        }
    }

    /// Follows paired exits, and says whether the tour from `first` passes them all.
    pub(super) fn follow(&mut self, exits: &[u32], first: u32) -> bool {
        let offset = first % STRIDE;
        let mut unbegun = (offset..exits.len() as u32).step_by(STRIDE as usize);
        let mut lanes = [Lane::default(); LANES as usize];
        let mut busy = 0;
        for (lane, exit) in lanes.iter_mut().zip(&mut unbegun) {
            *lane = self.begin_run(exit, busy * BLOCK, 0);
            busy += 1;
        }

        let (mut free_block, mut round) = (busy * BLOCK, 0);
        let mut lanes = lanes.get_mut(..busy as usize).unwrap_or_default();
        while !lanes.is_empty() {
            round += 1;
            // Going backward lets the last lane take the place of one that is done.
            for number in (0..lanes.len()).rev() {
                let Some(lane) = lanes.get_mut(number) else { continue };
                let word = exits.at(lane.exit);
                self.trail.put(lane.cursor, word);
                (lane.exit, lane.cursor) = (word & NUMBER, lane.cursor + 1);
                exits.prefetch(lane.exit);
                if lane.cursor.is_multiple_of(BLOCK) {
                    self.next_blocks.put(lane.cursor / BLOCK - 1, free_block);
                    (lane.cursor, free_block) = (free_block, free_block + BLOCK);
                }
                if lane.exit % STRIDE == offset {
                    let ended = (round - lane.began, lane.exit / STRIDE);
                    self.runs.edit(lane.run, |run| (run.len, run.next_run) = ended);
                    if let Some(exit) = unbegun.next() {
                        *lane = self.begin_run(exit, lane.cursor, round);
                    } else if let Some(&mut last) = lanes.split_off_last_mut()
                        && let Some(lane) = lanes.get_mut(number)
                    {
                        *lane = last;
                    }
                }
            }
        }
        self.first_run = first / STRIDE;
        self.runs_in_order().map(|run| run.len as usize).sum::<usize>() == exits.len()
    }

    fn begin_run(&mut self, exit: u32, cursor: u32, round: u32) -> Lane {
        self.runs.put(exit / STRIDE, Run { start: cursor, ..Run::default() });
        Lane { exit, cursor, run: exit / STRIDE, began: round }
    }

    /// Paired exits make a permutation, so the runs come back to the first.
    fn runs_in_order(&self) -> impl Iterator<Item = Run> {
        let next = |run: &Run| (run.next_run != self.first_run).then(|| self.runs.at(run.next_run));
        core::iter::successors(Some(self.runs.at(self.first_run)), next)
    }

    /// Copies the exits into `tour`, in its order.
    pub(super) fn copy_in_order(&self, mut tour: &mut [u32]) {
        for Run { mut start, mut len, .. } in self.runs_in_order() {
            while len > 0 {
                let piece = len.min(BLOCK - start % BLOCK);
                let from = self.trail.get(start as usize..).unwrap_or_default();
                carve(&mut tour, piece).iter_mut().zip(from).for_each(|(to, &word)| *to = word);
                (start, len) = (self.next_blocks.at(start / BLOCK), len - piece);
            }
        }
    }

    pub(super) fn into_trail(self) -> &'a mut [u32] {
        self.trail
    }
}
