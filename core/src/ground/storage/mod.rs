//! Where a finished index lies, and how its records are laid out there.
//!
//! Each query is written once, over [`Storage`]. An image that was never verified may hold
//! anything, so here a read out of range is no bug: it gives some value, from within the image.

mod dynamic;
#[cfg(feature = "flash")]
mod flash;
mod packed;
mod packing;
mod plain;
mod tables;

pub use dynamic::Dynamic;
#[cfg(feature = "flash")]
pub use flash::InFlash;
pub use packed::Packed;
pub use plain::Plain;
pub use tables::Storage;

pub(crate) use dynamic::Records;
#[cfg(feature = "flash")]
pub(crate) use flash::ReadWords;
pub(crate) use packing::{Packing, bits_for};
pub(crate) use plain::{store_in_steps, to_little_endian};
pub(crate) use tables::TABLES;
