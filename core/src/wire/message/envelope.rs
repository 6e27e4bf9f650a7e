//! What a message can be: a header, and a request or a reply.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use super::facts::{Greeting, Load, MapInfo, Status};
use super::refusal::Refusal;
use crate::portals::Trip;
use crate::wire::limits::{MAX_NUMBERS, MAX_STEPS, MAX_TRIPS};

/// Begins every message of every version.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::wire) struct Header {
    pub(in crate::wire) version: u8,
    /// So that a line which echoes fools neither end.
    pub(in crate::wire) is_reply: bool,
    /// A reply repeats that of its request.
    pub(in crate::wire) tag: u32,
}

#[derive(Serialize)]
pub(in crate::wire) enum Request<'a> {
    Hello,
    Load { load: u32, sizes: Load },
    Piece { load: u32, offset: u32, numbers: Vec<u32, MAX_NUMBERS> },
    Build { load: u32 },
    Trips { map: u32, trips: Vec<Trip, MAX_TRIPS> },
    Steps { map: u32, steps: Vec<u64, MAX_STEPS> },
    Store { store: u32, len: u32, overwrite: bool },
    Bytes { store: u32, offset: u32, bytes: &'a [u8] },
    Commit { store: u32 },
    Status,
}

#[derive(Deserialize)]
pub(in crate::wire) enum Reply {
    Greeting(Greeting),
    Accepted { received: u32 },
    Built(MapInfo),
    Answers(Vec<u32, MAX_STEPS>),
    Refused(Refusal),
    Status(Status),
}
