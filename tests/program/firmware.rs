//! The firmware on every board, under QEMU.

mod boards;
mod hasty;
mod programs;
mod scripts;
mod servers;
