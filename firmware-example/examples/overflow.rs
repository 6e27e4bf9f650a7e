//! Overflows the stack, for the test that this faults and leaves the arena alone.

#![no_std]
#![no_main]

use core::hint::black_box;

use embedded_io::Write;
use farwalk_firmware::board::{self, ARENA_LEN};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];

    let Some((mut uart, _)) = board::take() else { halt() };
    black_box(ARENA);
    let _ = writeln!(uart, "descending");
    // This takes twice the largest stack. Unless that faults, the program goes on.
    descend(24 * 1024 / 256);
    halt()
}

#[inline(never)] // Each call must take a frame of its own.
fn descend(depth: u32) {
    let mut frame = [0xa5_u8; 256];
    black_box(&mut frame);
    if depth > 0 {
        descend(depth - 1);
    }
    black_box(&mut frame);
}
