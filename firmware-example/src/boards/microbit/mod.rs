//! The BBC micro:bit v1: an nRF51822, whose UART goes to the USB port.

mod flash;
mod uart;

pub use flash::Flash;
pub use uart::Uart;

/// The words of the arena. They leave 3 of the 16 KiB of RAM for the stack and other data.
pub const ARENA_LEN: usize = 13 * 1024 / size_of::<u32>();

/// Sets up the board, the first time that it is called.
///
/// The stack needs no guard, since nothing is mapped below the RAM.
pub fn take() -> Option<(Uart, Flash)> {
    let chip = nrf51_pac::Peripherals::take()?;
    // The internal oscillator is too inexact for a UART.
    // SAFETY: a task starts when 1 is written to it.
    chip.CLOCK.tasks_hfclkstart.write(|task| unsafe { task.bits(1) });
    while chip.CLOCK.events_hfclkstarted.read().bits() == 0 {}
    Some((Uart::new(chip.UART0, &chip.GPIO), Flash::new(chip.NVMC)))
}
