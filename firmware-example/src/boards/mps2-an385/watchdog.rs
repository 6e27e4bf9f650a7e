//! Arm's CMSDK watchdog.

use vcell::VolatileCell;

use super::clock::CLOCK_HZ;

#[repr(C)]
struct Registers {
    load: VolatileCell<u32>,
    _value: u32,
    control: VolatileCell<u32>,
    clear_interrupt: VolatileCell<u32>,
}

const WATCHDOG: *const Registers = 0x4000_8000 as _;
const CONTROL_INTERRUPT: u32 = 1 << 0;

/// Raises the non-maskable interrupt, unless it is fed in time.
pub struct Watchdog(&'static Registers);

impl Watchdog {
    /// Starts the watchdog, or starts it afresh.
    pub fn arm(milliseconds: u16) -> Self {
        // SAFETY: these are the watchdog's registers, and every access is a single volatile one.
        let registers = unsafe { &*WATCHDOG };
        registers.load.set(CLOCK_HZ / 1000 * u32::from(milliseconds));
        registers.control.set(CONTROL_INTERRUPT);
        Self(registers)
    }

    /// Restarts the countdown from the time that was passed to `arm`.
    pub fn feed(&mut self) {
        self.0.clear_interrupt.set(1);
    }

    /// Stops the watchdog.
    pub fn disarm(self) {
        self.0.control.set(0);
    }
}
