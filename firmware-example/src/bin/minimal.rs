//! The smallest useful program: one query to an included image, with no arena and no protocol.

#![no_std]
#![no_main]

use embedded_io::Write;
use farwalk_core::{Image, Index, include_image};
use farwalk_firmware::board;
use farwalk_firmware::cpu::halt;
use panic_halt as _;

/// It is part of the program, and so needs no more verifying than the code does.
static IMAGE: &[u8] = include_image!(concat!(env!("OUT_DIR"), "/maze.image"));

#[cortex_m_rt::entry]
fn main() -> ! {
    if let Some((mut uart, _)) = board::take()
        && let Ok(Index::Maze(maze)) = Image::open_unchecked(IMAGE).map(|image| image.index())
    {
        // Stands for a count that is known only at run time, such as a clock's.
        let moves = core::hint::black_box(u64::MAX);
        let _ = writeln!(uart, "{}", maze.room_after(moves));
    }
    halt()
}
