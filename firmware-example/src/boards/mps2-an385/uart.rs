//! Arm's CMSDK UART.

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use vcell::VolatileCell;

use super::clock::CLOCK_HZ;
use crate::cpu::{Interrupt, sleep_until};

#[repr(C)]
struct Registers {
    data: VolatileCell<u32>,
    state: VolatileCell<u32>,
    control: VolatileCell<u32>,
    clear_interrupt: VolatileCell<u32>,
    baud_divider: VolatileCell<u32>,
}

const UART_0: *const Registers = 0x4000_4000 as _;
const RECEIVE_INTERRUPT: Interrupt = Interrupt(0);

const STATE_TX_FULL: u32 = 1 << 0;
const STATE_RX_FULL: u32 = 1 << 1;
const STATE_RX_OVERRUN: u32 = 1 << 3;
const CONTROL_TX: u32 = 1 << 0;
const CONTROL_RX: u32 = 1 << 1;
const CONTROL_RX_INTERRUPT: u32 = 1 << 3;
const INTERRUPT_RX: u32 = 1 << 1;

/// UART 0 at 115,200 baud, with a read that sleeps.
pub struct Uart(&'static Registers);

impl Uart {
    /// Sets up the UART.
    ///
    /// # Safety
    ///
    /// No other `Uart` may be in use.
    pub unsafe fn new() -> Self {
        // SAFETY: these are the UART's registers, and nothing else uses them.
        let registers = unsafe { &*UART_0 };
        registers.baud_divider.set(CLOCK_HZ / 115_200);
        registers.control.set(CONTROL_TX | CONTROL_RX | CONTROL_RX_INTERRUPT);
        let uart = Self(registers);
        // QEMU is slow to notice the first input unless the data register has been read.
        if !uart.has_status(STATE_RX_FULL) {
            registers.data.get();
        }
        uart
    }

    fn has_status(&self, bits: u32) -> bool {
        self.0.state.get() & bits != 0
    }
}

impl ErrorType for Uart {
    type Error = ErrorKind;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(byte) = buffer.first_mut() else { return Ok(0) };
        sleep_until(RECEIVE_INTERRUPT, || self.has_status(STATE_RX_FULL));
        self.0.clear_interrupt.set(INTERRUPT_RX);
        *byte = self.0.data.get() as u8;
        if self.has_status(STATE_RX_OVERRUN) {
            // Writing the overrun bit clears it.
            self.0.state.set(STATE_RX_OVERRUN);
            return Err(ErrorKind::InvalidData);
        }
        Ok(1)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let Some(&byte) = bytes.first() else { return Ok(0) };
        self.flush()?;
        self.0.data.set(byte.into());
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while self.has_status(STATE_TX_FULL) {}
        Ok(())
    }
}
