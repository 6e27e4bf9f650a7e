//! The errors that a device sends in place of a reply.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Kind, Part};
use crate::image::ImageError;
use crate::wire::limits::VERSION;

/// Why a device did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
#[repr(u32)] // A Cortex-M0 then copies a refusal by words, in less code.
pub enum Refusal {
    /// The device speaks only the `supported` version of the protocol.
    Version { supported: u8 },
    /// The request's checksum was right, but its bytes are no request.
    Malformed,
    /// The device is not in the middle of the load, store or watch that was named.
    NoSuchLoad,
    /// A piece is neither the next nor a repeat. So far `received` numbers, bytes or ranges came.
    OutOfOrder { received: u32 },
    /// The device does not hold the map that was named.
    NoSuchMap,
    /// The map or the query is at fault, and would get the same error on the host.
    Engine(#[serde(with = "WireError")] Error),
    /// The device has no flash to store an image in.
    CannotStore,
    /// The image has `needed_bytes`, and the flash holds only `total_bytes`.
    ImageTooLarge { needed_bytes: u32, total_bytes: u32 },
    /// The image has `needed_bytes`, and only `free_bytes` fit beside the present one.
    WouldOverwrite { needed_bytes: u32, free_bytes: u32 },
    /// The stored bytes are no image that the device can serve.
    Image(ImageError),
    /// A read, a write or an erase of the flash failed.
    Flash,
    /// The device is still verifying its image or making a tally, and goes on when asked again.
    Busy,
    /// The image is sound, but the firmware does not accept it.
    Unwanted,
    /// A tally of this map takes `needed_bytes`, and only `available_bytes` are free for one.
    TallyTooLarge { needed_bytes: u64, available_bytes: u64 },
}

/// The variants of [`Error`] that a device can meet, in the protocol's order. serde encodes an
/// `Error` by this list, so `Error` is free to change, and firmware links nothing for the others.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Error")]
#[non_exhaustive]
enum WireError {
    ArenaTooSmall { needed_bytes: u64, available_bytes: u64, at_least: bool },
    OutOfMemory { needed_bytes: u64 },
    PlaceCount { kind: Kind, places: u64 },
    TooManyLinks { kind: Kind, place: u32 },
    NoLinks { kind: Kind, place: u32 },
    NoSuchTarget { kind: Kind, from: u32, to: u64, places: u32 },
    NoSuchStart { kind: Kind, place: u64, places: u32 },
    PeriodsClash { city: u32, period: u32, earlier_city: u32, earlier_period: u32 },
    Unbalanced { room: u32, ways_in: u32, exits: u32 },
    Unreachable { room: u32, start: u32 },
    Miscount { part: Part, expected: u64, given: u64 },
    WrongKind { held: Kind },
    NoSuchPlace { kind: Kind, place: u32, places: u32 },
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
            Self::NoSuchLoad => write!(f, "the device lost what it was being sent: {WHY}"),
            Self::OutOfOrder { received } => {
                write!(f, "a piece came out of order, where the one at {received} was due")
            }
            Self::NoSuchMap => write!(f, "the device no longer holds the map: {WHY}"),
            Self::Engine(error) => error.fmt(f),
            Self::CannotStore => f.write_str("this firmware cannot store images"),
            Self::ImageTooLarge { needed_bytes, total_bytes } => write!(
                f,
                "the image has {needed_bytes} bytes, but the device can store only {total_bytes}",
            ),
            Self::WouldOverwrite { needed_bytes, free_bytes } => write!(
                f,
                "the image has {needed_bytes} bytes, but only {free_bytes} are free beside the \
                 device's present image",
            ),
            Self::Image(error) => write!(f, "the device cannot serve what it stored: {error}"),
            Self::Flash => f.write_str("the device's flash failed"),
            Self::Busy => f.write_str("the device is still busy"),
            Self::Unwanted => f.write_str("the device's firmware does not accept this image"),
            Self::TallyTooLarge { needed_bytes, available_bytes } => write!(
                f,
                "a tally of this map needs {needed_bytes} bytes, but the device has only \
                 {available_bytes} to spare",
            ),
        }
    }
}

impl core::error::Error for Refusal {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Engine(error) => Some(error),
            Self::Image(error) => Some(error),
            _ => None,
        }
    }
}
