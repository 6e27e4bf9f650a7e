//! Keeps account of the time that one run of a command takes.
//!
//! The time limit is on CPU time, so that a busy machine changes no verdict. A command that only
//! waits uses none, so its waiting has a limit of its own, on the clock.

use std::thread;
use std::time::{Duration, Instant};

use super::fault::Overrun;

/// A command may wait for this many times the time limit.
const WAITING_FACTOR: u32 = 3;

/// The naps between two checks for the command's end grow with the time that it has run.
const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(5);
/// A nap counts for at most this long. Any more means that we were suspended, or had to wait for a
/// core, which is not the command's fault.
const LONGEST_COUNTED_NAP: Duration = Duration::from_millis(25);
/// How often the command's usage is read, which costs far more than a check for its end.
const SAMPLING_INTERVAL: Duration = Duration::from_millis(20);

/// What a running command and its descendants have used so far.
pub struct Usage {
    pub cpu_time: Duration,
    /// Whether any of their threads is running, or lacks only a free core.
    pub is_runnable: bool,
}

pub struct Timer {
    limit: Duration,
    /// `None` if the system cannot tell.
    cpu_time: Option<Duration>,
    /// The time on the clock, added up from the naps.
    clock: Duration,
    /// The part of `clock` in which the samples found no runnable thread of the command.
    waiting: Duration,
    /// What `clock` showed at the last sample.
    last_sample: Duration,
}

impl Timer {
    pub fn new(limit: Duration, tells_cpu_time: bool) -> Self {
        Self {
            limit,
            cpu_time: tells_cpu_time.then_some(Duration::ZERO),
            clock: Duration::ZERO,
            waiting: Duration::ZERO,
            last_sample: Duration::ZERO,
        }
    }

    /// Sleeps a little, and now and then samples the command's usage.
    pub fn nap(&mut self, sample: impl FnOnce() -> Option<Usage>) {
        let start = Instant::now();
        thread::sleep((self.clock / 8).clamp(SHORTEST_NAP, LONGEST_NAP));
        self.clock += start.elapsed().min(LONGEST_COUNTED_NAP);

        let since_sample = self.clock - self.last_sample;
        if self.cpu_time.is_none() || since_sample < SAMPLING_INTERVAL {
            return;
        }
        self.last_sample = self.clock;
        let usage = sample();
        self.cpu_time = self.cpu_time.max(usage.as_ref().map(|usage| usage.cpu_time));
        if !usage.is_some_and(|usage| usage.is_runnable) {
            self.waiting += since_sample;
        }
    }

    /// Takes the CPU time of the processes that have ended. It is more exact than the samples, but
    /// lacks any process that nobody could wait for.
    pub fn stop(&mut self, final_cpu_time: Option<Duration>) {
        self.cpu_time = self.cpu_time.max(final_cpu_time);
    }

    pub fn time(&self) -> Duration {
        self.cpu_time.unwrap_or(self.clock)
    }

    pub fn cost(&self) -> Duration {
        self.time() + self.waiting
    }

    pub fn is_over_limit(&self) -> bool {
        self.time() > self.limit
    }

    pub fn has_run_out(&self) -> bool {
        self.is_over_limit() || self.waiting >= WAITING_FACTOR * self.limit
    }

    pub fn overrun(&self) -> Overrun {
        if self.cpu_time.is_none() {
            Overrun::Clock(self.limit)
        } else if self.is_over_limit() {
            Overrun::CpuTime(self.limit)
        } else {
            Overrun::Waiting(WAITING_FACTOR * self.limit)
        }
    }
}
