//! Arm's MPS2 board with the AN385 image: a Cortex-M3 with a CMSDK UART, which no crate drives.

use cortex_m::interrupt::InterruptNumber;
use embedded_io::{ErrorKind, ErrorType, Read, Write};

/// Of the 4 MiB of RAM, this leaves 16 KiB for the stack.
pub const ARENA_LEN: usize = (4096 - 16) * 1024 / size_of::<u32>();

const CLOCK_HZ: u32 = 25_000_000;

#[derive(Clone, Copy)]
#[repr(usize)]
enum Register {
    Data = 0x4000_4000,
    State = 0x4000_4004,
    Control = 0x4000_4008,
    ClearInterrupt = 0x4000_400c,
    BaudDivider = 0x4000_4010,
}

const STATE_TX_FULL: u32 = 1 << 0;
const STATE_RX_FULL: u32 = 1 << 1;
const STATE_RX_OVERRUN: u32 = 1 << 3;
const CONTROL_TX: u32 = 1 << 0;
const CONTROL_RX: u32 = 1 << 1;
const CONTROL_RX_INTERRUPT: u32 = 1 << 3;
const INTERRUPT_RX: u32 = 1 << 1;

#[derive(Clone, Copy)]
struct ReceiveInterrupt;

// SAFETY: UART 0 receives on interrupt 0.
unsafe impl InterruptNumber for ReceiveInterrupt {
    fn number(self) -> u16 {
        0
    }
}

/// UART 0 at 115,200 baud, with a read that sleeps.
pub struct Uart(());

impl Uart {
    /// Sets up the board, the first time that it is called.
    pub fn take() -> Option<Self> {
        let mut uart = cortex_m::Peripherals::take().map(|_| Self(()))?;
        uart.set(Register::BaudDivider, CLOCK_HZ / 115_200);
        uart.set(Register::Control, CONTROL_TX | CONTROL_RX | CONTROL_RX_INTERRUPT);
        // QEMU looks for input at once only after a read.
        if !uart.is(STATE_RX_FULL) {
            uart.get(Register::Data);
        }
        Some(uart)
    }

    fn is(&mut self, state: u32) -> bool {
        self.get(Register::State) & state != 0
    }

    fn get(&mut self, register: Register) -> u32 {
        // SAFETY: this is a register of the UART, and `take` makes only one `Uart`.
        unsafe { (register as usize as *const u32).read_volatile() }
    }

    fn set(&mut self, register: Register, value: u32) {
        // SAFETY: as in `get`.
        unsafe { (register as usize as *mut u32).write_volatile(value) }
    }
}

impl ErrorType for Uart {
    type Error = ErrorKind;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Some(byte) = buffer.first_mut() else { return Ok(0) };
        crate::sleep_until(ReceiveInterrupt, || self.is(STATE_RX_FULL));
        if self.is(STATE_RX_OVERRUN) {
            self.set(Register::State, STATE_RX_OVERRUN);
            return Err(ErrorKind::InvalidData);
        }
        self.set(Register::ClearInterrupt, INTERRUPT_RX);
        *byte = self.get(Register::Data) as u8;
        Ok(1)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let Some(&byte) = bytes.first() else { return Ok(0) };
        self.flush()?;
        self.set(Register::Data, byte.into());
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while self.is(STATE_TX_FULL) {}
        Ok(())
    }
}
