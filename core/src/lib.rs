#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations, unreachable_pub, clippy::missing_errors_doc)]
#![cfg_attr(
    not(test),
    deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)
)]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod contest;
pub mod text;
#[cfg(feature = "wire")]
pub mod wire;

mod arena;
mod cpu;
mod draft;
mod error;
mod image;
mod index;
mod io;
mod kind;
mod lanes;
mod maze;
mod portals;
mod table;

pub use arena::Arena;
pub use embedded_io;
pub use error::{Error, Part};
pub use image::{Image, ImageError};
#[cfg(feature = "alloc")]
pub use index::OwnedIndex;
pub use index::{Index, Queries};
pub use kind::Kind;
pub use maze::{Maze, MazeBuilder, MazeTrail, RoomState};
pub use portals::{Portals, PortalsBuilder, PortalsTrail, Trip};

/// The most slots or exits that a map may have, and so the most cities or rooms: 2^28.
// The builds keep flags in the bits above, and every span of days or steps stays below 2^56.
pub const MAX_LINKS: u32 = 1 << 28;
