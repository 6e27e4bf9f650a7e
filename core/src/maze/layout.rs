//! The tables of a maze's index, and the ids that name their records.

use bytemuck::{Pod, Zeroable};

use crate::base::storage::{Encoding, TABLES, bits_for};
use crate::base::{Extent, SplitU64, id};

id! {
    /// A room, counted from 1 as in the text.
    Room, from 1
}
id! {
    /// An exit. Those of all rooms are numbered in the order of the text.
    Exit, from 0
}
id! {
    /// A position in the *tour*: the Euler tour that the walk repeats once it has settled.
    Position, from 0
}
id! {
    /// A loop, or the skip that jumps over it. Skips are numbered in the order of time, and skip 0
    /// stands for the start of the walk.
    SkipId, from 0
}
id! {
    /// One of the equal spans that the time until the walk settles is cut into.
    Bucket, from 0
}

/// The table of the room that the settled walk is in at each position, from the start room on.
pub(super) const TOUR: usize = 0;
/// The table of each [`Skip`].
pub(super) const SKIPS: usize = 1;
/// The table of the last skip at or before the beginning of each bucket.
pub(super) const DIRECTORY: usize = 2;

/// A stretch of the tour that the walk skips once.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Loop {
    pub(super) start: Position,
    pub(super) end: Position,
}

impl Loop {
    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }
}

/// The moment at which the walk jumps over a loop.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Skip {
    /// The low bits of the number of moves before the skip. The directory supplies the rest.
    pub(super) time: u32,
    /// Where the walk goes on from.
    pub(super) resume: Position,
}

/// The sizes of an index, and two values derived from them that spare a query its divisions.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Layout {
    pub(crate) rooms: u32,
    pub(crate) exits: u32,
    /// Tells the maze from others of these sizes: its image's checksum, or its draft's fingerprint.
    pub(crate) id: u32,
    pub(super) skips: u32,
    pub(super) settles_after: u64,
    /// A bucket spans 2 to this power moves, and so 4 to 8 skips on average.
    ///
    /// Skips are less than a tour apart, so a bucket is under 8 tours long: at most 2^31 moves.
    /// Within it, the low halves of two times are enough to compare them.
    bucket_bits: u8,
    /// ⌊(2^64 − 1) / exits⌋, which turns a query's division into a multiplication.
    pub(super) reciprocal: u64,
}

impl Layout {
    #[inline]
    pub(super) fn new(rooms: u32, exits: u32, skips: u32, settles_after: u64) -> Self {
        let bucket_bits = bits_for(settles_after / u64::from(skips / 4 + 1));
        let reciprocal = u64::MAX.checked_div(exits.into()).unwrap_or(0);
        Self { rooms, exits, id: 0, skips, settles_after, bucket_bits, reciprocal }
    }

    /// Reads the three words that an image's header keeps for the engine.
    #[inline]
    pub(crate) fn from_details(rooms: u32, exits: u32, [skips, low, high]: [u32; 3]) -> Self {
        Self::new(rooms, exits, skips, SplitU64 { low, high }.get())
    }

    /// The three words for an image's header.
    pub(crate) fn details(&self) -> [u32; 3] {
        let SplitU64 { low, high } = SplitU64::new(self.settles_after);
        [self.skips, low, high]
    }

    #[inline(always)]
    pub(super) fn bucket(&self, time: u64) -> Bucket {
        Bucket(time.unbounded_shr(self.bucket_bits.into()) as u32)
    }

    /// The moves in a bucket, for a layout that a build has made.
    #[inline]
    pub(super) fn bucket_len(&self) -> u32 {
        1_u32.unbounded_shl(self.bucket_bits.into())
    }

    /// The directory has one entry more than there are buckets, so that each bucket has an end.
    #[inline]
    pub(super) fn directory_len(&self) -> u32 {
        self.bucket(self.settles_after).0 + 2
    }

    /// The sizes of [`TOUR`], [`SKIPS`] and [`DIRECTORY`].
    #[inline(always)]
    pub(crate) fn tables(&self) -> [Extent; TABLES] {
        [
            Extent::of::<Room>(self.exits),
            Extent::of::<Skip>(self.skips),
            Extent::of::<SkipId>(self.directory_len()),
            Extent::NONE,
        ]
    }

    /// How many bits of a skip's time a query needs: enough for the `longest_gap` between two
    /// skips, and for a signed difference of two times within a bucket.
    pub(super) fn time_bits(&self, longest_gap: u32) -> u8 {
        bits_for(longest_gap).max(self.bucket_bits + 1).min(32)
    }

    /// How a compact image packs the tables, or `None` if `time_bits` is out of range.
    pub(crate) fn encodings(&self, time_bits: u32) -> Option<[Encoding; TABLES]> {
        (1..=32).contains(&time_bits).then(|| {
            [
                Encoding::single(bits_for(self.rooms)),
                Encoding::new([time_bits as u8, bits_for(self.exits), 0, 0]),
                Encoding::single(bits_for(self.skips)),
                Encoding::default(),
            ]
        })
    }
}
