//! The BBC micro:bit v1: an nRF51822, whose UART goes to the USB port.

use core::convert::Infallible;

use embedded_io::{ErrorType, Read, ReadReady, Write};
use nrf51_hal::gpio::{Level, p0};
use nrf51_hal::uart::{Baudrate, Parity, Pins};
use nrf51_hal::{Clocks, pac};

/// Of the 16 KiB of RAM, this leaves 3 for the stack.
pub const ARENA_LEN: usize = 13 * 1024 / size_of::<u32>();

/// The HAL's UART at 115,200 baud, with a read that sleeps where the HAL's would spin.
pub struct Uart(nrf51_hal::Uart<pac::UART0>);

impl Uart {
    /// Sets up the board, the first time that it is called.
    pub fn take() -> Option<Self> {
        let chip = pac::Peripherals::take()?;
        // The internal oscillator is too inexact for a UART.
        Clocks::new(chip.CLOCK).enable_ext_hfosc();
        let pins = p0::Parts::new(chip.GPIO);
        let txd = pins.p0_24.into_push_pull_output(Level::High).degrade();
        let rxd = pins.p0_25.into_floating_input().degrade();
        let pins = Pins { txd, rxd, cts: None, rts: None };
        let uart = nrf51_hal::Uart::new(chip.UART0, pins, Parity::EXCLUDED, Baudrate::BAUD115200);

        // SAFETY: the HAL owns these registers, but never touches the first, and any byte is
        // valid in the second.
        unsafe {
            let registers = &*pac::UART0::ptr();
            registers.intenset.write(|enable| enable.rxdrdy().set());
            // The HAL waits for a zero that it sent before enabling the UART, which QEMU drops.
            registers.txd.write(|txd| txd.bits(0));
        }
        Some(Self(uart))
    }
}

impl ErrorType for Uart {
    type Error = Infallible;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        crate::sleep_until(pac::Interrupt::UART0, || {
            buffer.is_empty() || self.0.read_ready() == Ok(true)
        });
        self.0.read(buffer)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        self.0.flush()
    }
}
