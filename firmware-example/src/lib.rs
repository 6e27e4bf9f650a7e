//! What the programs share: a board's UART and image region, sleep, and the proof that nothing
//! panics.

#![no_std]

#[cfg_attr(feature = "microbit", path = "boards/microbit.rs")]
#[cfg_attr(feature = "mps2-an385", path = "boards/mps2_an385.rs")]
mod board;

pub use board::{ARENA_LEN, Uart};
use cortex_m::interrupt::InterruptNumber;
use cortex_m::peripheral::NVIC;

/// The region of flash that the board's memory map sets aside for an image.
pub fn image_region() -> &'static [u8] {
    unsafe extern "C" {
        static _image_start: u8;
        static _image_end: u8;
    }
    let (start, end) = (&raw const _image_start, &raw const _image_end);
    // SAFETY: the region is readable memory, and nothing writes to it while the firmware runs.
    unsafe { core::slice::from_raw_parts(start, end.addr() - start.addr()) }
}

/// Sleeps for good.
pub fn halt() -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}

/// Sleeps until `is_ready`, which must come with `interrupt`.
///
/// A pending interrupt ends `wfi` even while all are disabled. So it needs no handler, and one that
/// comes between the test and the sleep is not lost.
fn sleep_until(interrupt: impl InterruptNumber, mut is_ready: impl FnMut() -> bool) {
    cortex_m::interrupt::free(|_| {
        // SAFETY: it is masked again before interrupts are enabled, so no handler runs.
        unsafe { NVIC::unmask(interrupt) };
        while !is_ready() {
            cortex_m::asm::wfi();
            NVIC::unpend(interrupt);
        }
        NVIC::mask(interrupt);
    });
}

/// A release build links only if the optimiser has removed every path that leads here.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn this_program_can_panic() -> !;
    }
    if cfg!(debug_assertions) { halt() } else { this_program_can_panic() }
}
