//! Speculative scanning: reads a chunk's numbers before the earlier chunks have been parsed.

use core::fmt;

use super::gap::Gap;
use super::run::{Point, Run};
use super::separator::NO_SEPARATOR;

/// A chunk of a map's text with its numbers read ahead, so that several cores can each scan one.
///
/// The scan guesses that the chunk begins in no comment, and that only white space separates its
/// numbers. [`MapParser::push_prescanned`](super::MapParser::push_prescanned) checks that, and
/// otherwise reads the chunk itself. So a wrong guess costs only time.
pub struct Prescan<'a> {
    pub(super) bytes: &'a [u8],
    /// The length of the *head*: the bytes up to and including the first blank. They may end a word
    /// that began in the chunk before, so they are not scanned ahead.
    pub(super) head_len: usize,
    /// The numbers that follow the head.
    pub(super) run: Run<'a>,
    /// Whether the scan guessed that the run begins a line.
    pub(super) begins_line: bool,
}

impl<'a> Prescan<'a> {
    /// Reads as much of `chunk` as `scratch` has space for. Two words of `scratch` for every three
    /// bytes of `chunk` are enough for all of it.
    pub fn new(chunk: &'a [u8], scratch: &'a mut [u64]) -> Self {
        let first_blank = chunk.iter().position(|byte| matches!(byte, b' ' | b'\n'));
        let split = first_blank.and_then(|at| chunk.split_at_checked(at + 1));
        let (head, rest) = split.unwrap_or((chunk, &[]));
        let previous = head.last().copied().unwrap_or(b' ');
        let from = Point { previous, gap: Gap::BLANK.with_byte(previous) };

        // A number takes eight bytes and its gap one, so the gaps get a ninth of the space.
        let (gaps, numbers) = scratch.split_at_mut_checked(scratch.len() / 9).unwrap_or_default();
        let gaps = bytemuck::must_cast_slice_mut(gaps);
        let run = Run::scan(rest, from, NO_SEPARATOR, numbers, gaps);
        Self { bytes: chunk, head_len: head.len(), run, begins_line: from.gap.has_break() }
    }
}

impl fmt::Debug for Prescan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prescan").field("numbers", &self.run.numbers.len()).finish_non_exhaustive()
    }
}
