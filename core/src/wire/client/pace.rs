//! How long to wait for a reply.
//!
//! A timeout may mean that a frame was lost, or that the line or the device is slow. Then the
//! copies of the request queue up, and each delays the next request further. The two are told
//! apart afterwards: a slow device replies to the copies too.

use core::time::Duration;

/// What a wait allows beyond the time on the line, for a batch and for USB's delays.
const LATENCY_MICROS: u64 = 500_000;
const BITS_A_BYTE: u64 = 10;

/// Waits are multiples of a request's usual one, in fixed point.
const USUAL: u32 = 256;
const SLOWEST: u32 = 64 * USUAL;

#[derive(Debug)]
pub(super) struct Pace {
    baud: u32,
    has_heard_device: bool,
    /// How slow the device has proved to be. Each request's first wait is this.
    slowness: u32,
    usual_micros: u64,
    wait: u32,
    current: Delay,
    previous: Delay,
}

/// What it took to get the reply to one request.
#[derive(Clone, Copy, Debug, Default)]
struct Delay {
    /// The copies that were sent after the first, and have had no reply.
    copies: u32,
    waited: u32,
}

impl Pace {
    pub(super) fn new(baud: u32) -> Self {
        Self {
            baud,
            has_heard_device: false,
            slowness: USUAL,
            usual_micros: 0,
            wait: USUAL,
            current: Delay::default(),
            previous: Delay::default(),
        }
    }

    /// For a request that puts `len` bytes on the line, with its reply.
    pub(super) fn begin(&mut self, len: usize, work_micros: u64) {
        let on_the_line = len as u64 * BITS_A_BYTE * 1_000_000 / u64::from(self.baud.max(1));
        self.usual_micros = on_the_line + LATENCY_MICROS + work_micros;
        (self.wait, self.previous) = (self.slowness, core::mem::take(&mut self.current));
    }

    pub(super) fn wait(&self) -> Duration {
        Duration::from_micros(self.usual_micros.saturating_mul(self.wait.into()) / u64::from(USUAL))
    }

    /// The wait grows only once the device has replied, so that a wrong port is soon given up.
    pub(super) fn on_timeout(&mut self) {
        self.current.copies += 1;
        self.current.waited += self.wait;
        if self.has_heard_device {
            self.wait += self.wait / 4;
        }
    }

    /// One slow request does not make all later losses cost as much.
    pub(super) fn on_reply(&mut self) {
        self.has_heard_device = true;
        self.current.waited += self.wait;
        self.slowness = USUAL.max(self.slowness - self.slowness / 32);
    }

    /// Says whether this reply to the previous request is for one of its copies. The device has
    /// then been at work on that, so the wait should start again.
    pub(super) fn on_late_reply(&mut self) -> bool {
        let Some(copies) = self.previous.copies.checked_sub(1) else { return false };
        self.previous.copies = copies;
        self.slowness = self.slowness.max(self.previous.waited.min(SLOWEST));
        self.wait = self.wait.max(self.slowness);
        true
    }
}
