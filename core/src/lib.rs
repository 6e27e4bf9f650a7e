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

mod ground;
mod image;
mod map;
mod maze;
mod portals;

pub use embedded_io;
#[cfg(feature = "flash")]
pub use embedded_storage;
#[cfg(feature = "flash")]
pub use ground::storage::InFlash;
pub use ground::storage::{Dynamic, Packed, Plain, Storage};
pub use ground::{Arena, Error, Fate, Kind, MAX_LINKS, Part, Progress};
pub use image::{AnyImage, Checksum, Image, ImageError};
#[cfg(feature = "flash")]
pub use image::{FlashError, FlashImage};
#[cfg(feature = "alloc")]
pub use map::OwnedIndex;
pub use map::{Holder, Index, MazeBuilder, PortalsBuilder, Queries, Query, Tally};
pub use maze::{ExitCount, Maze, MazeTrail, RoomState};
pub use portals::{Portals, PortalsTrail, Trip};
