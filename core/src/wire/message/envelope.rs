//! The shape of a message: a header, and then a request or a reply. `PROTOCOL.md` gives the rules.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use super::facts::{Greeting, Load, MapInfo, Offer, Status};
use super::refusal::Refusal;
use crate::map::Query;
use crate::portals::Trip;
use crate::wire::limits::{
    BATCH_NUMBERS, BATCH_PLACES, BATCH_QUERIES, BATCH_TRIPS, PIECE_NUMBERS, PIECE_RANGES,
};

/// The start of every message, in every version of the protocol.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::wire) struct Header {
    pub(in crate::wire) version: u8,
    /// With this flag, neither end takes the echo of its own message for the other's.
    pub(in crate::wire) is_reply: bool,
    /// The number of a request, which its reply repeats.
    pub(in crate::wire) tag: u32,
}

/// What a client asks of a device.
///
/// `load` and `store` are numbers that the client chooses, to tell its transfer from any other.
/// `map` is the id of a map that the device holds.
#[derive(Serialize, Deserialize)]
pub(in crate::wire) enum Request<'a> {
    /// Asks for a [`Greeting`].
    Hello,
    /// Begins to load a map.
    Load { load: u32, sizes: Load },
    /// Sends the next numbers of the map.
    Piece { load: u32, offset: u32, numbers: Vec<u32, PIECE_NUMBERS> },
    /// Ends the load, and has the device build the index.
    Build { load: u32 },
    /// Asks where trips in a portal map end.
    Trips { map: u32, trips: Vec<Trip, BATCH_TRIPS> },
    /// Asks where a maze's walk stands after some counts of steps.
    Steps { map: u32, steps: Vec<u64, BATCH_PLACES> },
    /// Begins to store an image in flash.
    Store { store: u32, len: u32, overwrite: bool },
    /// Sends the next bytes of the image.
    Bytes { store: u32, offset: u32, bytes: &'a [u8] },
    /// Ends the image's transfer, and has the device verify the image and serve it.
    Commit { store: u32 },
    /// Asks for a [`Status`].
    Status,
    /// Asks for an [`Offer`].
    Offer,
    /// Asks the [`Question`] that follows.
    Ask { map: u32 },
}

/// What follows [`Request::Ask`]. It is decoded apart from the request, so that only firmware which
/// answers questions links the code to read one. Some questions are followed by a list, of
/// [`Ranges`] or a [`Batch`]. That is decoded apart too, so it takes stack only where it is used.
///
/// `watch` is a number that the client chooses, to tell its tally from any other.
#[derive(Serialize, Deserialize)]
pub(in crate::wire) enum Question {
    /// Begins a tally.
    Watch { watch: u32 },
    /// Sends the next [`Ranges`] of watched places.
    Places { watch: u32, offset: u32 },
    /// Has the device finish the tally, whose places came in this many `ranges`.
    Count { watch: u32, ranges: u32 },
    /// Asks for the visits of each query in a [`Batch`].
    Visits { watch: u32 },
    /// Asks for the next arrival after each query in a [`Batch`].
    Until { watch: u32 },
    /// Asks for the fate of each query in a [`Batch`].
    Fates,
}

impl Question {
    /// The number of the tally that this question needs, if it needs one.
    pub(in crate::wire) fn needed_watch(&self) -> Option<u32> {
        match *self {
            Self::Places { watch, .. }
            | Self::Count { watch, .. }
            | Self::Visits { watch }
            | Self::Until { watch } => Some(watch),
            Self::Watch { .. } | Self::Fates => None,
        }
    }
}

/// Ranges of places, each as its first and its last.
pub(in crate::wire) type Ranges = Vec<[u32; 2], PIECE_RANGES>;
/// The queries of one question.
pub(in crate::wire) type Batch = Vec<Query, BATCH_QUERIES>;

/// What a device replies.
#[derive(Serialize, Deserialize)]
pub(in crate::wire) enum Reply {
    /// The reply to [`Request::Hello`].
    Greeting(Greeting),
    /// A part of a transfer has arrived. The device now has `received` numbers, bytes or ranges.
    Accepted { received: u32 },
    /// A load or a store has led to this map.
    Built(MapInfo),
    /// The place at which each query ends.
    Answers(Vec<u32, BATCH_PLACES>),
    /// Any request can be refused.
    Refused(Refusal),
    /// The reply to [`Request::Status`].
    Status(Status),
    /// The reply to [`Request::Offer`].
    Offer(Offer),
    /// The answers to a question: one number for each query, or two for a fate.
    Numbers(Vec<u64, BATCH_NUMBERS>),
}

impl Reply {
    /// The value of a reply that a handler has yet to fill in.
    pub(in crate::wire) const PLACEHOLDER: Self = Self::Refused(Refusal::Malformed);

    /// Appends to a [`Reply::Numbers`], which has room for the answers to any question.
    pub(in crate::wire) fn push_number(&mut self, number: u64) {
        if let Self::Numbers(numbers) = self {
            _ = numbers.push(number);
        }
    }
}
