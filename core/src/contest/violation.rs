//! How an input breaks the contest's rules.

use core::fmt;

use crate::text::Expected;

/// The first place where an input breaks the contest's rules. `Display` says how, without the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Violation {
    pub(super) line: u64,
    pub(super) flaw: Flaw,
}

/// The rule that is broken. A `found` of `None` is the end of the input, and a `value` of `None` is
/// a number too large for 64 bits. `NoNumber` also reports a byte where the input should end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Flaw {
    NoSpace { before: Expected, found: Option<u8> },
    NoNumber { what: Expected, found: Option<u8> },
    NoLineFeed { found: Option<u8> },
    LeadingZero { what: Expected },
    OutOfRange { what: Expected, min: u64, max: u64, value: Option<u64> },
    NotPowerOfTwo { city: u32, period: u32 },
    TooManySlots { city: u32, max_slots: u32 },
    Cycle { room: u32, to: u32 },
    OneWay { room: u32, to: u32 },
    NotConnected { room: u32 },
    NotPath { room: u32, to: u32 },
}

impl Violation {
    /// The line of the violation, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.flaw {
            Flaw::NoSpace { before, found } => {
                write!(f, "expected a space and {before}, found {}", Shown(found))
            }
            Flaw::NoNumber { what, found } => write!(f, "expected {what}, found {}", Shown(found)),
            Flaw::NoLineFeed { found } => {
                write!(f, "expected the end of the line, found {}", Shown(found))
            }
            Flaw::LeadingZero { what } => write!(f, "{what} has a leading zero"),
            Flaw::OutOfRange { what, min, max, value } => {
                write!(f, "{what} must be from {min} to {max}, but is ")?;
                match value {
                    Some(value) => write!(f, "{value}"),
                    None => f.write_str("far larger"),
                }
            }
            Flaw::NotPowerOfTwo { city, period } => {
                write!(f, "city {city} has period {period}, which is not a power of two")
            }
            Flaw::TooManySlots { city, max_slots } => {
                write!(f, "city {city} takes the sum of the periods past {max_slots}")
            }
            Flaw::Cycle { room, to } if room == to => {
                write!(f, "room {room} leads to itself, so the maze is not a tree")
            }
            Flaw::Cycle { room, to } => write!(
                f,
                "room {room} leads to room {to}, which it is already connected to, so the maze \
                 is not a tree",
            ),
            Flaw::OneWay { room, to } => {
                write!(f, "room {room} lists room {to}, but room {to} does not list room {room}")
            }
            Flaw::NotConnected { room } => {
                write!(f, "room {room} is not connected to room 1, so the maze is not a tree")
            }
            Flaw::NotPath { room, to } => write!(
                f,
                "room {room} leads to room {to}, so the maze is not a path that is numbered in \
                 order",
            ),
        }
    }
}

impl core::error::Error for Violation {}

/// A byte of the input, or its end, as a message names it.
struct Shown(Option<u8>);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("the end of the input"),
            Some(b'\n') => f.write_str("the end of the line"),
            Some(b'\r') => f.write_str("a carriage return"),
            Some(b'\t') => f.write_str("a tab"),
            Some(b' ') => f.write_str("a space"),
            Some(byte) => write!(f, "\"{}\"", byte.escape_ascii()),
        }
    }
}
