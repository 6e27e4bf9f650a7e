//! The firmware on every board, under QEMU.

mod boards;
mod hasty;
mod no_panic;
mod programs;
mod scripts;
mod servers;
