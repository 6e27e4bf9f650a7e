//! Turns the loops that a build found into skips, with a directory over their times.

use bytemuck::{Pod, Zeroable};

use crate::arena::carve;
use crate::table::Table;

/// A stretch of the tour that the walk skips once. Both builds end with a list of these, in the
/// order in which they are skipped, after an empty one at position 0.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Loop {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Loop {
    pub(super) fn len(self) -> u32 {
        self.end.wrapping_sub(self.start)
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Skip {
    /// The low half of the number of steps before it. The directory supplies the rest.
    pub(super) time: u32,
    /// The position in the tour that the walk goes on from.
    pub(super) resume: u32,
}

/// The span of time that the skips cover, cut into buckets of 4 to 8 skips on average.
///
/// Skips are less than a tour apart, so a bucket is under 8 tours long: at most 2^31 steps.
/// Within it, the low halves of two times are enough to compare them.
#[derive(Clone, Copy)]
pub(super) struct Timeline {
    pub(super) skips: u32,
    pub(super) settles_after: u64,
    bucket_bits: u32,
}

impl Timeline {
    fn new(skips: u32, settles_after: u64) -> Self {
        let width = settles_after / u64::from(skips / 4 + 1);
        Self { skips, settles_after, bucket_bits: u64::BITS - width.leading_zeros() }
    }

    pub(super) fn from_details([skips, low, high]: [u32; 3]) -> Self {
        Self::new(skips, u64::from(high) << 32 | u64::from(low))
    }

    pub(super) fn details(self) -> [u32; 3] {
        [self.skips, self.settles_after as u32, (self.settles_after >> 32) as u32]
    }

    #[inline]
    pub(super) fn bucket(self, time: u64) -> u32 {
        time.unbounded_shr(self.bucket_bits) as u32
    }

    pub(super) fn directory_len(self) -> u32 {
        self.bucket(self.settles_after) + 2
    }

    /// The words of the skips and the directory.
    pub(super) fn len(self) -> u64 {
        2 * u64::from(self.skips) + u64::from(self.directory_len())
    }
}

/// Rewrites the `loops` records at the front of `words` as skips, and puts the directory behind.
pub(super) fn seal(mut words: &mut [u32], loops: u32, exits: u32) -> Timeline {
    let records: &mut [[u32; 2]] = carve(&mut words, loops);
    let (mut time, mut position) = (0, 0);
    for record in &mut *records {
        let Loop { start, end } = bytemuck::cast(*record);
        time += u64::from(start + if start < position { exits } else { 0 } - position);
        position = end;
        *record = bytemuck::cast(Skip { time: time as u32, resume: end });
    }

    let timeline = Timeline::new(loops, time);
    let directory: &mut [u32] = carve(&mut words, timeline.directory_len());
    directory.fill(0);
    let mut time = 0_u64;
    for (number, &record) in (0..).zip(&*records).skip(1) {
        let skip: Skip = bytemuck::cast(record);
        time += u64::from(skip.time.wrapping_sub(time as u32));
        directory.put(timeline.bucket(time - 1) + 1, number);
    }
    // A bucket that follows an empty one starts from the same skip.
    let mut last = 0;
    for entry in directory {
        last = last.max(*entry);
        *entry = last;
    }
    timeline
}
