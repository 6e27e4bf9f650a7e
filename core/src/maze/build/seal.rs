//! Turns the loops behind the tour into skips, and puts a directory over their times behind those.

use core::ops::Range;

use crate::ground::{Budget, Extent, Id, Table, carve};
use crate::maze::layout::{Bucket, Layout, Loop, Position, Room, Skip, SkipId};

/// Rewrites each loop as the skip over it.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub(super) loops: u32,
    /// The time of the latest skip, and where the walk resumed.
    pub(super) time: u64,
    resumed_at: Position,
}

impl Timing {
    pub(super) fn new(loops: u32) -> Self {
        Self { loops, time: 0, resumed_at: Position(0) }
    }

    pub(super) fn run(mut self, words: &mut [u32], exits: u32, loops: Range<u32>) -> Self {
        let [_, records] =
            carve(words, [Extent::of::<Room>(exits), Extent::of::<Loop>(self.loops)]);
        let mut records = Table::<SkipId, Loop>::new(records);
        for id in loops.map(SkipId) {
            let Loop { start, end } = records.at(id);
            let is_in_next_tour = start < self.resumed_at;
            self.time +=
                u64::from((start + if is_in_next_tour { exits } else { 0 }) - self.resumed_at);
            self.resumed_at = end;
            records.put(id, bytemuck::must_cast(Skip { time: self.time as u32, resume: end }));
        }
        self
    }
}

/// Fills the directory, by merging the times of the skips with the beginnings of the buckets.
#[derive(Clone, Copy)]
pub(super) struct Directing {
    pub(super) layout: Layout,
    bucket: Bucket,
    /// The last skip that is known to be no later than that bucket's beginning, and its time.
    skip: SkipId,
    time: u64,
}

impl Directing {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, bucket: Bucket(0), skip: SkipId(0), time: 0 }
    }

    /// Says whether the directory is full.
    pub(super) fn run(&mut self, words: &mut [u32], budget: &mut Budget) -> bool {
        let [_, skips, directory, _] = carve(words, self.layout.tables());
        let skips = Table::<SkipId, Skip>::new(skips);
        let mut directory = Table::<Bucket, SkipId>::new(directory);
        let (Self { layout, mut bucket, mut skip, mut time }, mut left) = (*self, *budget);
        while bucket.offset() < directory.len() && left.allows_one() {
            let next_time = (skip.offset() + 1 < skips.len())
                .then(|| time + u64::from(skips.at(skip + 1).time.wrapping_sub(time as u32)));
            if let Some(next_time) = next_time.filter(|&next| next <= layout.beginning(bucket)) {
                (skip, time) = (skip + 1, next_time);
            } else {
                directory.put(bucket, skip);
                bucket = bucket + 1;
            }
        }
        (self.bucket, self.skip, self.time, *budget) = (bucket, skip, time, left);
        bucket.offset() == directory.len()
    }
}
