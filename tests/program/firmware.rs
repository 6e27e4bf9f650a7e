//! The firmware on every board, under QEMU.

mod boards;
mod no_panic;
mod programs;
mod schedule;
mod scripts;
mod servers;
mod storing;
