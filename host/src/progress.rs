//! A progress bar on standard error, if that is a terminal.
//!
//! This is not `indicatif`, because that links the maths library, and every run would pay for it:
//! 0.4 MiB of memory, and time to start.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::iter::Inspect;
use std::num::NonZero;

const WIDTH: usize = 30;
/// Goes back to the start of the line, and erases it.
const ERASE: &str = "\r\x1b[K";

/// A bar or a count, which is erased when it is dropped.
pub struct Progress {
    label: &'static str,
    /// How much work there is in all, if that is known.
    len: Option<NonZero<u64>>,
    done: Cell<u64>,
    is_shown: bool,
}

impl Progress {
    /// A bar for `len` units of work. With no work, it stays hidden.
    pub fn new(label: &'static str, len: u64) -> Self {
        if len == 0 { Self::hidden() } else { Self::start(label, NonZero::new(len)) }
    }

    /// A count in place of a bar, for work of unknown length.
    pub fn counting(label: &'static str) -> Self {
        Self::start(label, None)
    }

    pub fn hidden() -> Self {
        Self { label: "", len: None, done: Cell::new(0), is_shown: false }
    }

    fn start(label: &'static str, len: Option<NonZero<u64>>) -> Self {
        let progress =
            Self { label, len, done: Cell::new(0), is_shown: io::stderr().is_terminal() };
        progress.show(label);
        progress
    }

    pub fn advance(&self, by: u64) {
        let before = self.percent();
        self.done.update(|done| done + by);
        let is_count = before.is_none();
        if is_count || self.percent() != before {
            self.show(self.label);
        }
    }

    /// Advances by one for each item that is taken. When the bar is full, its label becomes
    /// `next_label`, which names the work that follows.
    pub fn follow<I: Iterator>(
        &self,
        items: I,
        next_label: &str,
    ) -> Inspect<I, impl FnMut(&I::Item)> {
        items.inspect(move |_| {
            self.advance(1);
            if self.percent() == Some(100) {
                self.show(next_label);
            }
        })
    }

    /// Draws the bar as it stands, under any label.
    pub fn show(&self, label: &str) {
        if !self.is_shown {
            return;
        }
        match self.percent() {
            Some(percent) => {
                let bar = "#".repeat(percent as usize * WIDTH / 100);
                draw(&format!("{ERASE}{label:9} [{bar:WIDTH$}] {percent:3}%"));
            }
            None => draw(&format!("{ERASE}{label:9} {}", self.done.get())),
        }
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

/// Draws in one write, so that the bar does not flicker. If that fails, the work goes on unseen.
fn draw(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
