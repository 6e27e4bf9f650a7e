//! The SmartFusion2's UART, which is a 16550.

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use vcell::VolatileCell;

use crate::cpu::{Interrupt, sleep_until};

/// While [`LINE_DIVISOR`] is set, the first two registers hold the low and the high byte of the
/// baud rate's divisor.
#[repr(C)]
struct Registers {
    data: VolatileCell<u32>,
    interrupts: VolatileCell<u32>,
    _fifo_control: u32,
    line_control: VolatileCell<u32>,
    _modem_control: u32,
    status: VolatileCell<u32>,
}

const UART_0: *const Registers = 0x4000_0000 as _;
const INTERRUPT: Interrupt = Interrupt(10);
const BAUD: u32 = 115_200;
/// The UART takes 16 ticks for each bit.
const TICK_HZ: u32 = 16 * BAUD;

const INTERRUPT_RX: u32 = 1 << 0;
const LINE_8_BITS: u32 = 0b11;
const LINE_DIVISOR: u32 = 1 << 7;
const STATUS_RX_READY: u32 = 1 << 0;
/// The bits for an overrun, a wrong parity, a framing error and a break.
const STATUS_RX_ERRORS: u32 = 0b1111 << 1;
const STATUS_TX_READY: u32 = 1 << 5;
const STATUS_TX_IDLE: u32 = 1 << 6;

/// UART 0 at 115,200 baud, with a read that sleeps.
pub struct Uart {
    registers: &'static Registers,
    /// Reading the status clears its errors, so one that a write sees is kept for the next read.
    has_failed: bool,
}

impl Uart {
    /// Sets up the UART, whose bus runs at `bus_hz`.
    ///
    /// # Safety
    ///
    /// There must be no other `Uart`.
    pub(super) unsafe fn new(bus_hz: u32) -> Self {
        // SAFETY: these are the UART's registers, and nothing else uses them.
        let registers = unsafe { &*UART_0 };
        let nearest_divisor = (bus_hz + TICK_HZ / 2) / TICK_HZ;
        registers.line_control.set(LINE_DIVISOR);
        registers.data.set(nearest_divisor % 256);
        registers.interrupts.set(nearest_divisor / 256);
        registers.line_control.set(LINE_8_BITS);
        registers.interrupts.set(INTERRUPT_RX);
        Self { registers, has_failed: false }
    }

    /// Says whether any of `bits` is set in the status, and notes any error in `has_failed`.
    fn has_status(&mut self, bits: u32) -> bool {
        let status = self.registers.status.get();
        self.has_failed |= status & STATUS_RX_ERRORS != 0;
        status & bits != 0
    }
}

impl ErrorType for Uart {
    type Error = ErrorKind;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(byte) = buffer.first_mut() else { return Ok(0) };
        sleep_until(INTERRUPT, || self.has_status(STATUS_RX_READY));
        *byte = self.registers.data.get() as u8;
        if self.has_status(STATUS_RX_ERRORS) || self.has_failed {
            self.has_failed = false;
            return Err(ErrorKind::InvalidData);
        }
        Ok(1)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let Some(&byte) = bytes.first() else { return Ok(0) };
        while !self.has_status(STATUS_TX_READY) {}
        self.registers.data.set(byte.into());
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while !self.has_status(STATUS_TX_IDLE) {}
        Ok(())
    }
}
