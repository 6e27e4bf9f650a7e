//! The fast path of the scan: reads hundreds of numbers of plain text, a [`Block`] at a time.
//!
//! Plain text is digits, ASCII blanks and one separator. A run stops before anything else, such as
//! a comment or a number that is too large, and leaves that to the byte scanner.

use super::block::{Block, MOST_NUMBERS, Span};
use super::digits;
use super::gap::Gap;
use crate::base::LANES;

/// How many numbers are scanned at a time. A trip has 3, so this fits whole queries of either kind.
pub(super) const BATCH: usize = 3 * LANES;

/// A point in a text, between words and outside any comment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// The byte before the point, or 0 at the start of the input.
    pub(super) previous: u8,
    /// What has come since the last number.
    pub(super) gap: Gap,
}

/// The numbers of a stretch of plain text.
pub(super) struct Run<'a> {
    pub(super) numbers: &'a [u64],
    /// The gap before each number.
    pub(super) gaps: &'a [Gap],
    pub(super) byte_len: usize,
    pub(super) line_breaks: u64,
    pub(super) end: Point,
}

impl<'a> Run<'a> {
    /// Reads from the front of `bytes`, for as long as `numbers` and `gaps` have room for another
    /// block's numbers. `separator` counts as a blank.
    pub(super) fn scan(
        bytes: &[u8],
        from: Point,
        separator: u8,
        numbers: &'a mut [u64],
        gaps: &'a mut [Gap],
    ) -> Self {
        let mut cursor = Cursor { rest: bytes, at: from, line_breaks: 0, separator, count: 0 };

        // Most numbers of a map are short. Their digits are gathered first and converted later, so
        // that the mispredicted branch at the end of each block does not wait for a conversion.
        let gather_digits = |block: &Block<'_>, span| Some(block.short_digits(span));
        cursor.read_blocks(numbers, gaps, Block::has_only_short_numbers, gather_digits);
        digits::read_words(numbers.get_mut(..cursor.count).unwrap_or_default());

        // From the first block that has a long number on, each number is converted at once.
        cursor.read_blocks(numbers, gaps, |_| true, Block::value);

        Self {
            numbers: numbers.get(..cursor.count).unwrap_or_default(),
            gaps: gaps.get(..cursor.count).unwrap_or_default(),
            byte_len: bytes.len() - cursor.rest.len(),
            line_breaks: cursor.line_breaks,
            end: cursor.at,
        }
    }
}

/// Space for one run.
pub(super) struct RunBuffer {
    numbers: [u64; BATCH],
    gaps: [Gap; BATCH],
}

impl RunBuffer {
    #[inline]
    pub(super) fn new() -> Self {
        Self { numbers: [0; BATCH], gaps: [Gap::BLANK; BATCH] }
    }

    /// Scans a run of at most `most` numbers into the buffer.
    #[inline]
    pub(super) fn scan(
        &mut self,
        bytes: &[u8],
        from: Point,
        separator: u8,
        most: usize,
    ) -> Run<'_> {
        let numbers = self.numbers.get_mut(..most.min(BATCH)).unwrap_or_default();
        Run::scan(bytes, from, separator, numbers, &mut self.gaps)
    }
}

/// How far the scan of a run has got.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a [u8],
    at: Point,
    line_breaks: u64,
    separator: u8,
    /// How many numbers have been read.
    count: usize,
}

impl<'a> Cursor<'a> {
    /// Reads block after block. It stops before a block that `accepts` refuses, or in which `value`
    /// returns `None` for a number.
    #[inline(always)]
    fn read_blocks(
        &mut self,
        numbers: &mut [u64],
        gaps: &mut [Gap],
        accepts: impl Fn(&Block<'a>) -> bool,
        value: impl Fn(&Block<'a>, Span) -> Option<u64>,
    ) {
        while let Some(numbers) = room_for_block(numbers, self.count)
            && let Some(gaps) = room_for_block(gaps, self.count)
            && let Some(block) = Block::new(self.rest, self.at.previous, self.separator)
            && accepts(&block)
        {
            let before = *self;
            let first_gap = self.at.gap;

            // The cursor moves first, so that the next block can load while the processor recovers
            // from mispredicting the end of the loop below.
            let Some(&[.., previous]) = self.rest.split_off(..block.byte_len()) else { return };
            let ends_line = block.last_gap_holds(block.breaks(), first_gap.has_break());
            self.at = Point { previous, gap: Gap::break_if(ends_line) };
            self.line_breaks += u64::from(block.breaks().count_ones());

            let line_starts = block.starts_after(block.breaks(), first_gap.has_break());
            let mut count = 0;
            for span in block.spans() {
                let Some(value) = value(&block, span) else {
                    *self = before;
                    return;
                };
                // The remainder changes nothing, but lets the compiler drop the bounds checks.
                let at = count % MOST_NUMBERS;
                if let Some((number, gap)) = numbers.get_mut(at).zip(gaps.get_mut(at)) {
                    *number = value;
                    *gap = Gap::break_if(span.starts_in(line_starts));
                }
                count += 1;
            }
            self.count += count;

            if block.separators() != 0 || first_gap.has_comma() {
                let ends_in_comma = mark_commas(&block, first_gap.has_comma(), gaps);
                self.at.gap = Gap::break_if(ends_line).with_comma_if(ends_in_comma);
            }
        }
    }
}

/// Adds the block's separators to its gaps, and says whether one comes after its last number. They
/// all count as commas: only bare queries check the kind, and their runs take only commas.
fn mark_commas(block: &Block<'_>, had_comma: bool, gaps: &mut [Gap]) -> bool {
    let separated = block.starts_after(block.separators(), had_comma);
    for (span, gap) in block.spans().zip(gaps) {
        *gap = gap.with_comma_if(span.starts_in(separated));
    }
    block.last_gap_holds(block.separators(), had_comma)
}

/// The items after the first `used`, if they are enough for any block.
#[inline(always)]
fn room_for_block<T>(items: &mut [T], used: usize) -> Option<&mut [T; MOST_NUMBERS]> {
    items.get_mut(used..)?.first_chunk_mut()
}
