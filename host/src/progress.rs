//! A progress bar on standard error, if that is a terminal.
//!
//! This is not `indicatif`, because that links the maths library, and every run would pay for it:
//! 0.4 MiB of memory, and time to start.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;

const WIDTH: u64 = 30;
/// Goes back to the start of the line, and erases it.
const ERASE: &str = "\r\x1b[K";

/// It goes away when it is dropped.
pub struct Progress {
    label: &'static str,
    /// `None` if the end is not known.
    len: Option<NonZero<u64>>,
    is_shown: bool,
    done: Cell<u64>,
}

impl Progress {
    /// With a `len` of 0 it stays hidden.
    pub fn new(label: &'static str, len: u64) -> Self {
        Self::start(label, NonZero::new(len), len != 0)
    }

    /// A count in place of a bar, for work of unknown length.
    pub fn counting(label: &'static str) -> Self {
        Self::start(label, None, true)
    }

    fn start(label: &'static str, len: Option<NonZero<u64>>, is_wanted: bool) -> Self {
        let is_shown = is_wanted && io::stderr().is_terminal();
        let progress = Self { label, len, is_shown, done: Cell::new(0) };
        progress.show(label);
        progress
    }

    pub fn advance(&self, by: u64) {
        let before = self.percent();
        self.done.update(|done| done + by);
        if before.is_none() || self.percent() != before {
            self.show(self.label);
        }
    }

    /// Draws the bar as it stands, under any label.
    pub fn show(&self, label: &str) {
        if !self.is_shown {
            return;
        }
        let Some(percent) = self.percent() else {
            return draw(&format!("{ERASE}{label:9} {}", self.done.get()));
        };
        let (bar, width) = ("#".repeat((percent * WIDTH / 100) as usize), WIDTH as usize);
        draw(&format!("{ERASE}{label:9} [{bar:width$}] {percent:3}%"));
    }

    fn percent(&self) -> Option<u64> {
        self.len.map(|len| self.done.get().saturating_mul(100) / len)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            draw(ERASE);
        }
    }
}

/// In one write, so that it does not flicker. The work goes on without it.
fn draw(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
