//! Counts instructions with a timer. It needs QEMU's `-icount shift=7`, where each takes 128 ns.

use core::hint::black_box;

use embedded_io::Write;
use farwalk_core::Progress;
use farwalk_firmware::board::Uart;

/// Control, value and reload of a 32-bit timer that counts down every 40 ns.
const TIMER: *mut u32 = 0x4000_0000 as *mut u32;

pub fn start_clock() {
    // SAFETY: these are the timer's registers, and nothing else uses it.
    unsafe {
        TIMER.add(2).write_volatile(u32::MAX);
        TIMER.write_volatile(1);
    }
}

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

    /// The count includes the few instructions between the two readings of the timer.
    #[inline(never)]
    pub fn count<T>(&mut self, work: impl FnOnce() -> T) -> T {
        // SAFETY: reading the timer's value has no effect.
        let now = || unsafe { TIMER.add(1).read_volatile() };
        let before = now();
        let result = black_box(black_box(work)());
        let nanoseconds = 40 * u64::from(before.wrapping_sub(now()));
        let instructions = (nanoseconds + 64) / 128;
        self.runs += 1;
        self.total += instructions;
        self.most = self.most.max(instructions);
        result
    }

    /// By `result`, the host can tell that the work was done right.
    pub fn report(&self, uart: &mut Uart, name: &str, result: u64) {
        let Self { runs, total, most } = self;
        let _ = writeln!(uart, "{name}: {runs} {total} {most} {result}");
    }
}
