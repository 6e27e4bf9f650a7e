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

pub use serve::{make_in, serve};
