//! Emcraft's SmartFusion2 module: a Cortex-M3 with 64 KiB of RAM and a 16 MiB SPI flash chip. Its
//! DDR memory is not used.

mod clock;
mod flash;
mod spi;
mod system;
mod uart;

pub use flash::Flash;
pub use uart::Uart;

/// The words of the arena. They leave 4 of the 64 KiB of RAM for the stack and other data.
pub const ARENA_LEN: usize = 60 * 1024 / size_of::<u32>();

/// Sets up the board, the first time that it is called.
pub fn take() -> Option<(Uart, Flash)> {
    crate::cpu::guard_stack(cortex_m::Peripherals::take()?.MPU);
    // SAFETY: the line above lets only one call get here.
    let (uart, spi) = unsafe {
        system::stop_watchdog();
        let bus_hz = clock::start();
        system::reset_uart_and_spi();
        (Uart::new(bus_hz), spi::Spi::new(bus_hz))
    };
    Some((uart, Flash::new(spi)))
}
