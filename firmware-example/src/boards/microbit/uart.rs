//! The nRF51's UART. The HAL's driver is not used, since it hides overruns, spins while the line is
//! idle, and begins by sending a NUL.

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use nrf51_pac::{GPIO, Interrupt, UART0};

use crate::cpu::sleep_until;

const TX_PIN: usize = 24;
const RX_PIN: usize = 25;

/// The UART at 115,200 baud, with a read that sleeps.
pub struct Uart {
    registers: UART0,
    /// Whether a byte has been written whose `TXDRDY` event is still to be taken.
    is_sending: bool,
}

impl Uart {
    pub(super) fn new(registers: UART0, gpio: &GPIO) -> Self {
        gpio.outset.write(|high| high.pin24().set());
        gpio.pin_cnf[TX_PIN].write(|pin| pin.dir().output());
        gpio.pin_cnf[RX_PIN].write(|pin| pin.input().connect());
        // SAFETY: both pins exist, and a task starts when 1 is written to it.
        unsafe {
            registers.pseltxd.write(|pin| pin.bits(TX_PIN as u32));
            registers.pselrxd.write(|pin| pin.bits(RX_PIN as u32));
            registers.baudrate.write(|rate| rate.baudrate().baud115200());
            registers.enable.write(|uart| uart.enable().enabled());
            registers.intenset.write(|enable| enable.rxdrdy().set());
            registers.tasks_starttx.write(|task| task.bits(1));
            registers.tasks_startrx.write(|task| task.bits(1));
        }
        Self { registers, is_sending: false }
    }
}

impl ErrorType for Uart {
    type Error = ErrorKind;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(byte) = buffer.first_mut() else { return Ok(0) };
        sleep_until(Interrupt::UART0, || self.registers.events_rxdrdy.read().bits() != 0);
        // Reading the byte may raise the event for the next byte, so the event is cleared first.
        self.registers.events_rxdrdy.reset();
        *byte = self.registers.rxd.read().rxd().bits();

        let errors = self.registers.errorsrc.read().bits();
        if errors != 0 {
            // SAFETY: writing back the bits that were read clears them.
            self.registers.errorsrc.write(|source| unsafe { source.bits(errors) });
            return Err(ErrorKind::InvalidData);
        }
        Ok(1)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let Some(&byte) = bytes.first() else { return Ok(0) };
        self.flush()?;
        // SAFETY: any byte may be sent.
        self.registers.txd.write(|txd| unsafe { txd.txd().bits(byte) });
        self.is_sending = true;
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        if self.is_sending {
            while self.registers.events_txdrdy.read().bits() == 0 {}
            self.registers.events_txdrdy.reset();
            self.is_sending = false;
        }
        Ok(())
    }
}
