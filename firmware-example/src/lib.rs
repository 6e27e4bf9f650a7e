//! What the programs share: the board that a feature picks, with its UART and its flash.

#![no_std]

#[cfg_attr(feature = "emcraft-sf2", path = "boards/emcraft-sf2/mod.rs")]
#[cfg_attr(feature = "microbit", path = "boards/microbit/mod.rs")]
#[cfg_attr(feature = "mps2-an385", path = "boards/mps2-an385/mod.rs")]
pub mod board;
pub mod cpu;
#[cfg(feature = "mapped")]
pub mod region;

mod serve;

use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;
pub use serve::{make_in, serve};

/// The addresses of a board's `Flash` that are for images. That is all of them, because these
/// drivers reach no flash that holds the program.
///
/// A HAL's driver usually spans the whole chip, with the running firmware at its start. With such a
/// driver, set whole sectors aside in `memory.x`, and use their range in place of this function.
pub fn image_region(flash: &board::Flash) -> Range<u32> {
    0..flash.capacity() as u32
}
