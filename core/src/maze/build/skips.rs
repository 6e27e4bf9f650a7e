//! The last passes of the general build and of the tree build, which take O(loops).
//!
//! They turn each loop of the tour into the skip over it, and fill the *directory*. That cuts time
//! into equal *buckets*, and holds the latest skip at the start of each. Both work in the arena's
//! words after the tour.

use core::ops::Range;

use crate::base::{Budget, Id, Table, carve};
use crate::maze::layout::{Bucket, Layout, Loop, Position, Skip, SkipId};

/// Rewrites each loop as the skip over it. A skip's time is a prefix sum of the moves between
/// skips.
#[derive(Clone, Copy, Default)]
pub(super) struct SkipTimes {
    /// The time of the latest skip.
    pub(super) time: u64,
    /// Where the walk went on after that skip.
    resumed_at: Position,
}

impl SkipTimes {
    pub(super) fn run(&mut self, after_tour: &mut [u32], exits: u32, loops: Range<u32>) {
        let records = after_tour.as_chunks_mut::<2>().0;
        let records = records.get_mut(loops.start as usize..loops.end as usize).unwrap_or_default();
        for record in records {
            let Loop { start, end } = bytemuck::must_cast(*record);
            let is_in_next_tour = start < self.resumed_at;
            let reached = start + if is_in_next_tour { exits } else { 0 };
            self.time += u64::from(reached - self.resumed_at);
            self.resumed_at = end;
            // A skip keeps only the low bits of its time, since skips are close together.
            *record = bytemuck::must_cast(Skip { time: self.time as u32, resume: end });
        }
    }
}

/// Fills the directory, by merging the times of the skips with the beginnings of the buckets.
#[derive(Clone, Copy, Default)]
pub(super) struct DirectoryFill {
    bucket: Bucket,
    /// The last skip that is known to be no later than that bucket's beginning.
    skip: SkipId,
    /// The moves from that skip to that beginning: less than a tour plus a bucket.
    since: u32,
}

impl DirectoryFill {
    /// Works until the budget is spent, and says whether the directory is full.
    pub(super) fn run(
        &mut self,
        after_tour: &mut [u32],
        layout: &Layout,
        budget: &mut Budget,
    ) -> bool {
        let [_, skips, directory, _] = layout.tables();
        let [skips, directory] = carve(after_tour, [skips, directory]);
        let skips = Table::<SkipId, Skip>::new(skips);
        let mut directory = Table::<Bucket, SkipId>::new(directory);
        while self.bucket.offset() < directory.len() && budget.try_spend_one() {
            let gap = |next| skips.at(next).time.wrapping_sub(skips.at(self.skip).time);
            let next = self.skip + 1;
            if next.offset() < skips.len()
                && let Some(since) = self.since.checked_sub(gap(next))
            {
                self.skip = next;
                self.since = since;
            } else {
                directory.put(self.bucket, self.skip);
                self.bucket = self.bucket + 1;
                self.since = self.since.saturating_add(layout.bucket_len());
            }
        }
        self.bucket.offset() == directory.len()
    }
}
