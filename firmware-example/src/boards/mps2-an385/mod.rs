//! Arm's MPS2 board with the FPGA design AN385: a Cortex-M3 whose peripherals no crate drives.

mod clock;
mod uart;
mod watchdog;

pub use uart::Uart;
pub use watchdog::Watchdog;

/// The board has no flash, so RAM that is filled before the program starts stands in for it.
pub use crate::region::Region as Flash;

/// The words of the arena. They leave 16 KiB of the 4 MiB of RAM for the stack and other data.
pub const ARENA_LEN: usize = (4096 - 16) * 1024 / size_of::<u32>();

/// Sets up the board, the first time that it is called.
pub fn take() -> Option<(Uart, Flash)> {
    crate::cpu::guard_stack(cortex_m::Peripherals::take()?.MPU);
    // SAFETY: the line above lets only one call get here.
    Some((unsafe { Uart::new() }, Flash::new()))
}
