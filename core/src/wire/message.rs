//! The messages. postcard does not describe its data, so their layout is the protocol: append
//! variants, and never change one.

use core::fmt;

use heapless::Vec;
use postcard::ser_flavors::{Flavor, Slice};
use serde::{Deserialize, Serialize};

use super::VERSION;
use crate::{Error, ImageError, Index, Kind, Trip};

// Each fits a request however large its numbers are.
pub(super) const MAX_NUMBERS: usize = 44;
pub(super) const MAX_TRIPS: usize = 8;
pub(super) const MAX_STEPS: usize = 20;

/// Begins every message of every version.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) version: u8,
    /// So that a line which echoes fools neither end.
    pub(super) is_reply: bool,
    /// A reply repeats that of its request.
    pub(super) tag: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Hello,
    Load { load: u32, sizes: Load },
    Piece { load: u32, offset: u32, numbers: Vec<u32, MAX_NUMBERS> },
    Build { load: u32 },
    Trips { map: u32, trips: Vec<Trip, MAX_TRIPS> },
    Steps { map: u32, steps: Vec<u64, MAX_STEPS> },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Greeting(Greeting),
    Accepted { received: u32 },
    Built(MapInfo),
    Answers(Vec<u32, MAX_STEPS>),
    Refused(Refusal),
}

/// Serialises a message, and gives its length. The limits above see to it that it fits.
pub(super) fn encode(is_reply: bool, tag: u32, body: &impl Serialize, buffer: &mut [u8]) -> usize {
    let message = (Header { version: VERSION, is_reply, tag }, body);
    let encoded = postcard::serialize_with_flavor(&message, Outlined(Slice::new(buffer)));
    debug_assert!(encoded.is_ok(), "a message outgrew its buffer");
    encoded.map_or(0, |bytes| bytes.len())
}

/// Keeps one copy of the code that stores bytes. Inlined at every field, it takes 10 kB of flash.
struct Outlined<F>(F);

impl<F: Flavor> Flavor for Outlined<F> {
    type Output = F::Output;

    #[inline(never)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.try_extend(bytes)
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<F::Output> {
        self.0.finalize()
    }
}

/// Splits off the header, if the bytes begin with one that goes this way.
pub(super) fn decode_header(is_reply: bool, bytes: &[u8]) -> Option<(Header, &[u8])> {
    postcard::take_from_bytes::<Header>(bytes)
        .ok()
        .filter(|(header, _)| header.is_reply == is_reply)
}

/// Deserialises a body that fills `bytes` exactly.
#[inline(never)] // Its copies of a request leave the stack before the request is acted on.
pub(super) fn decode_body<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((body, [])) => Some(body),
        _ => None,
    }
}

/// What a device says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Greeting {
    /// The version of the protocol that it speaks.
    pub version: u8,
    /// The most bytes that it takes in a frame, checksum included, once COBS is undone.
    pub frame_limit: u32,
    /// The size of its arena.
    pub arena_bytes: u64,
    /// The map that it answers from, if any.
    pub map: Option<MapInfo>,
    /// What was wrong with the image that it looked for at boot, if anything.
    pub image_error: Option<ImageError>,
}

/// A map that a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct MapInfo {
    /// Its kind.
    pub kind: Kind,
    /// Its cities or rooms.
    pub places: u32,
    /// Its slots or exits.
    pub links: u32,
    /// What queries name it by: the checksum that its image has, or would have.
    pub id: u32,
}

impl MapInfo {
    pub(super) fn of(index: &Index<'_>, id: u32) -> Self {
        Self { kind: index.kind(), places: index.places(), links: index.links(), id }
    }
}

/// The exact sizes of a map that is about to be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Load {
    /// Its kind.
    pub kind: Kind,
    /// Its cities or rooms.
    pub places: u32,
    /// Its slots or exits.
    pub links: u32,
    /// The room that a maze's walk starts in. A portal map ignores it.
    pub start: u32,
}

/// Why a device did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refusal {
    /// It speaks another version of the protocol.
    Version {
        /// That version.
        supported: u8,
    },
    /// The request's checksum was right, but its bytes are no request.
    Malformed,
    /// It is not in the middle of the load that was named.
    NoSuchLoad,
    /// A piece is neither the next nor a repeat of the last.
    OutOfOrder {
        /// How many numbers it has.
        received: u32,
    },
    /// It does not hold the map that was named.
    NoSuchMap,
    /// Its builder or its index refuses, as the host's would.
    Engine(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WHY: &str = "it was reset, or another client is using it; try again";
        match self {
            Self::Version { supported } => write!(
                f,
                "the device speaks protocol version {supported}, but this client speaks {VERSION}",
            ),
            Self::Malformed => f.write_str("the device does not understand the request"),
            Self::NoSuchLoad => write!(f, "the device lost the map in mid-load: {WHY}"),
            Self::OutOfOrder { received } => {
                write!(f, "a piece of the map came out of order, after {received} numbers")
            }
            Self::NoSuchMap => write!(f, "the device no longer holds the map: {WHY}"),
            Self::Engine(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Refusal {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Engine(error) => Some(error),
            _ => None,
        }
    }
}
