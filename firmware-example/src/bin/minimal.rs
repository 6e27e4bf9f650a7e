//! The smallest useful program: one query to an included image, with no arena and no protocol.

#![no_std]
#![no_main]

use embedded_io::Write;
use farwalk_core::{Image, include_image};
use farwalk_firmware::board;
use farwalk_firmware::cpu::halt;
use panic_halt as _;

/// The image is part of the program, so it needs no more verifying than the code does.
static IMAGE: &[u8] = include_image!(concat!(env!("OUT_DIR"), "/maze.image"));

#[cortex_m_rt::entry]
fn main() -> ! {
    let Some((mut uart, _)) = board::take() else { halt() };
    // This stands for a count that is known only at run time, such as a clock's.
    let moves = core::hint::black_box(u64::MAX);
    if let Some(room) = room_after(moves) {
        let _ = writeln!(uart, "{room}");
    }
    halt()
}

#[inline(never)] // Inlined, its locals would stay on the stack while the answer is printed.
fn room_after(moves: u64) -> Option<u32> {
    Image::open_unchecked(IMAGE).ok()?.index().room_after(moves).ok()
}
