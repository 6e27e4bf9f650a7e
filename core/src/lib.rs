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

mod base;
mod image;
mod map;
mod maze;
mod portals;
#[cfg(feature = "flash")]
mod store;

pub use base::storage::{AnyWidth, Dynamic, Plain, Storage};
pub use base::{Arena, Error, Fate, Kind, MAX_LINKS, Part, Progress};
#[cfg(any(feature = "flash", feature = "wire"))]
pub use base::{IfFull, Space};
pub use embedded_io;
#[cfg(feature = "flash")]
pub use embedded_storage;
pub use image::{AnyImage, Image, ImageError, ImageOf, Opening};
pub use map::{Holder, Index, MazeBuilder, PortalsBuilder, Queries, Query, Tally};
pub use maze::{ExitCount, Maze, MazeTrail, RoomState};
pub use portals::{Portals, PortalsTrail, Trip};
#[cfg(feature = "flash")]
pub use store::{FlashError, FlashImage, Found, Side, Store};
