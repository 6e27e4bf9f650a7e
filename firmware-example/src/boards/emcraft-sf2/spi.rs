//! The SmartFusion2's SPI controller.

use vcell::VolatileCell;

#[repr(C)]
struct Registers {
    control: VolatileCell<u32>,
    frame_bits: VolatileCell<u32>,
    status: VolatileCell<u32>,
    _clear_interrupt: u32,
    receive: VolatileCell<u32>,
    transmit: VolatileCell<u32>,
    clock_divider: VolatileCell<u32>,
    select: VolatileCell<u32>,
}

const SPI_0: *const Registers = 0x4000_1000 as _;
const MAX_HZ: u32 = 20_000_000;

const CONTROL_ENABLE: u32 = 1 << 0;
const CONTROL_MASTER: u32 = 1 << 1;
const CONTROL_COUNT_SHIFT: u32 = 8;
const CONTROL_HOLD_SELECT: u32 = 1 << 26;
/// `CLKMODE` in the vendor's sources. With it, the rate is `bus_hz / (2 * (divider + 1))`.
const CONTROL_LINEAR_DIVIDER: u32 = 1 << 28;
const CONTROL_BIG_FIFO: u32 = 1 << 29;
const MODE: u32 = CONTROL_MASTER | CONTROL_HOLD_SELECT | CONTROL_LINEAR_DIVIDER | CONTROL_BIG_FIFO;
const STATUS_RX_EMPTY: u32 = 1 << 6;
const SELECT_FIRST_LINE: u32 = 1 << 0;

/// SPI 0, with the chip on its first select line.
pub struct Spi(&'static Registers);

impl Spi {
    /// The most bytes in one transaction, since the controller counts them in 16 bits.
    pub const MAX_LEN: usize = u16::MAX as usize;

    /// Sets up the controller, whose bus runs at `bus_hz`.
    ///
    /// # Safety
    ///
    /// There must be no other `Spi`.
    pub unsafe fn new(bus_hz: u32) -> Self {
        // SAFETY: these are the controller's registers, and nothing else uses them.
        let registers = unsafe { &*SPI_0 };
        registers.control.set(MODE);
        registers.frame_bits.set(u8::BITS);
        registers.clock_divider.set(bus_hz.div_ceil(2 * MAX_HZ) - 1);
        registers.select.set(SELECT_FIRST_LINE);
        Self(registers)
    }

    /// Sends `command` and `data` and then fills `reply`, with the chip selected throughout.
    pub fn transact(&mut self, command: &[u8], data: &[u8], reply: &mut [u8]) {
        let count = ((command.len() + data.len() + reply.len()) as u32) << CONTROL_COUNT_SHIFT;
        // The controller ignores a count that is written while it is enabled.
        self.0.control.set(self.0.control.get() & !CONTROL_ENABLE);
        self.0.control.set(MODE | count);
        self.0.control.set(MODE | count | CONTROL_ENABLE);
        for &byte in command.iter().chain(data) {
            self.exchange(byte);
        }
        reply.fill_with(|| self.exchange(0));
    }

    fn exchange(&mut self, byte: u8) -> u8 {
        self.0.transmit.set(byte.into());
        while self.0.status.get() & STATUS_RX_EMPTY != 0 {}
        self.0.receive.get() as u8
    }
}
