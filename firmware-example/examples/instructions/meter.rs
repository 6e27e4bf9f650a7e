//! Counts instructions with a timer. It needs QEMU's `-icount shift=7`, where each takes 128 ns.

use core::hint::black_box;

use embedded_io::Write;
use farwalk_core::Progress;
use farwalk_firmware::board::Uart;

// The registers of a 32-bit timer that counts down.
const TIMER_CONTROL: *mut u32 = 0x4000_0000 as _;
const TIMER_VALUE: *mut u32 = 0x4000_0004 as _;
const TIMER_RELOAD: *mut u32 = 0x4000_0008 as _;

const NANOS_A_TICK: u64 = 40;
const NANOS_AN_INSTRUCTION: u64 = 128;

pub fn start_clock() {
    // SAFETY: these are the timer's registers, and nothing else uses it.
    unsafe {
        TIMER_RELOAD.write_volatile(u32::MAX);
        TIMER_CONTROL.write_volatile(1);
    }
}

/// The instructions of several runs of some work.
#[derive(Default)]
pub struct Meter {
    runs: u64,
    total: u64,
    most: u64,
}

impl Meter {
    /// Counts each step, until the work is done or fails.
    pub fn steps<E>(mut step: impl FnMut() -> Result<Progress, E>) -> (Self, Result<(), E>) {
        let mut meter = Self::default();
        loop {
            match meter.count(&mut step) {
                Ok(Progress::Pending) => {}
                outcome => return (meter, outcome.map(drop)),
            }
        }
    }

    /// Counts one run. That includes the few instructions between the two readings of the timer.
    #[inline(never)] // None of the caller's instructions may move between those readings.
    pub fn count<T>(&mut self, work: impl FnOnce() -> T) -> T {
        // SAFETY: reading the timer's value has no effect.
        let now = || unsafe { TIMER_VALUE.read_volatile() };
        let before = now();
        let result = black_box(black_box(work)());
        let nanoseconds = NANOS_A_TICK * u64::from(before.wrapping_sub(now()));
        let instructions = (nanoseconds + NANOS_AN_INSTRUCTION / 2) / NANOS_AN_INSTRUCTION;
        self.runs += 1;
        self.total += instructions;
        self.most = self.most.max(instructions);
        result
    }

    /// Prints the counts. By `result`, the host can tell that the work was done right.
    pub fn report(&self, uart: &mut Uart, name: &str, result: u64) {
        let Self { runs, total, most } = self;
        let _ = writeln!(uart, "{name}: {runs} {total} {most} {result}");
    }
}
