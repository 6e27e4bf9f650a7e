//! An adaptive retransmission timeout: how long to wait for a reply before sending a request again.
//!
//! A timeout may mean that a frame was lost, or that the line or the device is slow. In the second
//! case the copies of the request queue up, and each delays the next request further. The two cases
//! are told apart afterwards, since a slow device replies to the copies too.

use core::mem;
use core::time::Duration;

/// The extra time allowed for a request that needs no build, erase or verification.
pub(super) const NO_WORK_MICROS: u64 = 0;
/// The time allowed for a build, for each slot or exit. It is 800 cycles at 16 MHz.
pub(super) const BUILD_MICROS_A_LINK: u64 = 50;
/// The time allowed for an erase. It comes to 3.3 s for a sector of 64 KiB.
pub(super) const ERASE_MICROS_A_BYTE: u64 = 50;
/// The time allowed for a verification. It is enough for a chip on a bus of 4 MHz.
pub(super) const VERIFY_MICROS_A_BYTE: u64 = 2;
/// The time allowed for every request, which covers a batch of queries and the delays of USB.
const LATENCY_MICROS: u64 = 500_000;
/// A byte on the line has a start bit, 8 bits of data and a stop bit.
const BITS_A_BYTE: u64 = 10;

/// A wait as a multiple of a request's usual wait, in fixed point.
type Factor = u32;
/// The factor that stands for 1.
const USUAL: Factor = 256;
const SLOWEST: Factor = 64 * USUAL;

#[derive(Debug)]
pub(super) struct Timeouts {
    baud: u32,
    has_heard_device: bool,
    /// How slow the device has proved to be. This is the first wait of each request.
    slowness: Factor,
    /// The usual wait for the current request.
    usual_micros: u64,
    /// The wait of the current attempt.
    wait: Factor,
    current_request: Attempts,
    previous_request: Attempts,
}

/// What it took to get the reply to one request.
#[derive(Clone, Copy, Debug, Default)]
struct Attempts {
    /// The copies that were sent after the first, and have had no reply.
    unanswered_copies: u32,
    /// The sum of the waits of all attempts.
    waited: Factor,
}

impl Timeouts {
    pub(super) fn new(baud: u32) -> Self {
        Self {
            baud,
            has_heard_device: false,
            slowness: USUAL,
            usual_micros: 0,
            wait: USUAL,
            current_request: Attempts::default(),
            previous_request: Attempts::default(),
        }
    }

    /// Begins a request. The request and its reply together have at most `len` bytes.
    pub(super) fn begin(&mut self, len: usize, work_micros: u64) {
        let line_micros = len as u64 * BITS_A_BYTE * 1_000_000 / u64::from(self.baud.max(1));
        self.usual_micros = line_micros + LATENCY_MICROS + work_micros;
        self.wait = self.slowness;
        self.previous_request = mem::take(&mut self.current_request);
    }

    /// How long the current attempt may take.
    pub(super) fn wait(&self) -> Duration {
        Duration::from_micros(self.usual_micros.saturating_mul(self.wait.into()) / u64::from(USUAL))
    }

    /// Notes a timeout. The wait grows only once the device has been heard, so that a wrong port is
    /// soon given up.
    pub(super) fn on_timeout(&mut self) {
        self.current_request.unanswered_copies += 1;
        self.current_request.waited += self.wait;
        if self.has_heard_device {
            self.wait += self.wait / 4;
        }
    }

    /// Notes the reply. The slowness decays, so that one slow request does not make every later
    /// loss cost as much.
    pub(super) fn on_reply(&mut self) {
        self.has_heard_device = true;
        self.current_request.waited += self.wait;
        self.slowness = USUAL.max(self.slowness - self.slowness / 32);
    }

    /// Notes another reply to the previous request, and says whether it is for one of that
    /// request's copies. The device has then been busy with the copy, so the wait should start
    /// again.
    pub(super) fn on_late_reply(&mut self) -> bool {
        let previous = &mut self.previous_request;
        if previous.unanswered_copies == 0 {
            return false;
        }
        previous.unanswered_copies -= 1;
        self.slowness = self.slowness.max(previous.waited.min(SLOWEST));
        self.wait = self.wait.max(self.slowness);
        true
    }
}
