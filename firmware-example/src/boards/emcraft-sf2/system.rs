//! The SmartFusion2's system registers.

use vcell::VolatileCell;

const SOFT_RESET: *const VolatileCell<u32> = 0x4003_8048 as _;
const WATCHDOG_CONTROL: *const VolatileCell<u32> = 0x4003_806c as _;

const RESET_UART_0: u32 = 1 << 7;
const RESET_SPI_0: u32 = 1 << 9;

/// Stops the watchdog, which the design in the FPGA may have started.
pub(super) fn stop_watchdog() {
    // SAFETY: this is a system register, and nothing else uses it.
    unsafe { &*WATCHDOG_CONTROL }.set(0);
}

/// Takes the UART and the SPI controller through a reset and out of it.
///
/// # Safety
///
/// Neither may be in use.
pub(super) unsafe fn reset_uart_and_spi() {
    // SAFETY: this is a system register, and nothing else uses it.
    let soft_reset = unsafe { &*SOFT_RESET };
    soft_reset.set(soft_reset.get() | RESET_UART_0 | RESET_SPI_0);
    soft_reset.set(soft_reset.get() & !(RESET_UART_0 | RESET_SPI_0));
}
