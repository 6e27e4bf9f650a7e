//! Text whose numbers are read before its turn.

use core::fmt;

use super::gap::Gap;
use super::run::{Point, Run};

/// A chunk of a map's text with its numbers read ahead, so that several cores can each scan one.
///
/// The scan guesses that the chunk begins in no comment, and that only white space separates its
/// numbers. [`MapParser::push_prescanned`](super::MapParser::push_prescanned) checks that, and
/// otherwise reads the chunk itself. So a wrong guess costs only time.
pub struct Prescan<'a> {
    pub(super) bytes: &'a [u8],
    /// Up to its first blank, which may end a word that began before it.
    pub(super) head_len: usize,
    /// From the front of the rest, and whether it takes that to begin a line.
    pub(super) run: Run<'a>,
    pub(super) begins_line: bool,
}

impl<'a> Prescan<'a> {
    /// Reads as much of `chunk` as `scratch` has space for. Two thirds of its length are enough.
    pub fn new(chunk: &'a [u8], scratch: &'a mut [u64]) -> Self {
        let head_len = chunk.iter().position(|byte| matches!(byte, b' ' | b'\n'));
        let split = head_len.and_then(|len| chunk.split_at_checked(len + 1));
        let (head, rest) = split.unwrap_or((chunk, &[]));
        let previous = head.last().copied().unwrap_or(b' ');
        let from = Point { previous, gap: Gap::BLANK.and(previous) };

        // A number takes a word, and its gap a byte.
        let (gaps, numbers) = scratch.split_at_mut_checked(scratch.len() / 9).unwrap_or_default();
        let run = Run::scan(rest, from, b' ', numbers, bytemuck::must_cast_slice_mut(gaps));
        Self { bytes: chunk, head_len: head.len(), run, begins_line: from.gap.has_break() }
    }
}

impl fmt::Debug for Prescan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prescan").field("numbers", &self.run.numbers.len()).finish_non_exhaustive()
    }
}
