//! The ways to store a finished index: as plain words, bit-packed, or behind a flash driver.
//!
//! Each query is written once, over [`Storage`]. An image that was opened unchecked may hold
//! anything, so here a read out of range is no bug: it gives some value, from within the image.

mod any_width;
mod dynamic;
mod encoding;
mod plain;
mod tables;

pub use any_width::AnyWidth;
pub use dynamic::Dynamic;
pub use plain::Plain;
pub use tables::Storage;

#[cfg(feature = "flash")]
pub(crate) use dynamic::ReadWords;
pub(crate) use encoding::{Encoding, bits_for};
pub(crate) use plain::{order_bytes_in_steps, to_little_endian};
pub(crate) use tables::TABLES;
