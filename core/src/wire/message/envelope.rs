//! What a message can be: a header, and a request or a reply.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use super::facts::{Greeting, Load, MapInfo, Offer, Status};
use super::refusal::Refusal;
use crate::map::Query;
use crate::portals::Trip;
use crate::wire::limits::{
    BATCH_NUMBERS, BATCH_PLACES, BATCH_QUERIES, BATCH_TRIPS, PIECE_NUMBERS, PIECE_RANGES,
};

/// Begins every message of every version.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::wire) struct Header {
    pub(in crate::wire) version: u8,
    /// So that a line which echoes fools neither end.
    pub(in crate::wire) is_reply: bool,
    /// A reply repeats that of its request.
    pub(in crate::wire) tag: u32,
}

#[derive(Serialize, Deserialize)]
pub(in crate::wire) enum Request<'a> {
    Hello,
    Load { load: u32, sizes: Load },
    Piece { load: u32, offset: u32, numbers: Vec<u32, PIECE_NUMBERS> },
    Build { load: u32 },
    Trips { map: u32, trips: Vec<Trip, BATCH_TRIPS> },
    Steps { map: u32, steps: Vec<u64, BATCH_PLACES> },
    Store { store: u32, len: u32, overwrite: bool },
    Bytes { store: u32, offset: u32, bytes: &'a [u8] },
    Commit { store: u32 },
    Status,
    Offer,
    Ask { map: u32 },
}

/// Follows [`Request::Ask`]. It is no field of that, so that only firmware which answers questions
/// links the code to read one.
#[derive(Serialize, Deserialize)]
pub(in crate::wire) enum Question {
    Watch { watch: u32 },
    Places { watch: u32, offset: u32 },
    Count { watch: u32, ranges: u32 },
    Visits { watch: u32 },
    Until { watch: u32 },
    Fates,
}

/// Follows [`Question::Places`]. Apart from it, a list is read only where it is used.
pub(in crate::wire) type Ranges = Vec<[u32; 2], PIECE_RANGES>;
/// Follows [`Question::Visits`], [`Question::Until`] and [`Question::Fates`].
pub(in crate::wire) type Batch = Vec<Query, BATCH_QUERIES>;

#[derive(Serialize, Deserialize)]
pub(in crate::wire) enum Reply {
    Greeting(Greeting),
    Accepted { received: u32 },
    Built(MapInfo),
    Answers(Vec<u32, BATCH_PLACES>),
    Refused(Refusal),
    Status(Status),
    Offer(Offer),
    Numbers(Vec<u64, BATCH_NUMBERS>),
}

impl Reply {
    /// Stands where a reply is about to be made.
    pub(in crate::wire) const NONE: Self = Self::Refused(Refusal::Malformed);

    /// Appends to [`Reply::Numbers`], which has room for the answers to any question.
    pub(in crate::wire) fn push(&mut self, number: u64) {
        if let Self::Numbers(numbers) = self {
            let _ = numbers.push(number);
        }
    }
}
