//! Scans plain text a [`Block`] at a time. It stops short of anything unusual or wrong, and leaves
//! that to the byte scanner.

use super::block::{Block, MOST_NUMBERS, Span};
use super::digits;
use super::gap::Gap;
use crate::base::LANES;

/// How many numbers are scanned at a time: a whole number of queries of either kind.
pub(super) const BATCH: usize = 3 * LANES;

/// A point in a text, between words and outside any comment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// The byte before it, or 0 at the start of the input.
    pub(super) previous: u8,
    /// What has come since the last number.
    pub(super) gap: Gap,
}

/// The numbers of a stretch of plain text.
pub(super) struct Run<'a> {
    pub(super) numbers: &'a [u64],
    /// What stands before each.
    pub(super) gaps: &'a [Gap],
    /// In bytes.
    pub(super) len: usize,
    pub(super) line_breaks: u64,
    pub(super) end: Point,
}

impl<'a> Run<'a> {
    /// Reads from the front of `bytes` while a block's worth of numbers fits. `separator` counts
    /// as a blank.
    pub(super) fn scan(
        bytes: &[u8],
        from: Point,
        separator: u8,
        numbers: &'a mut [u64],
        gaps: &'a mut [Gap],
    ) -> Self {
        let mut blocks = Blocks { rest: bytes, at: from, line_breaks: 0, separator, count: 0 };
        // A map has only short numbers. Their digits are first gathered and then all read, so that
        // no mispredicted end of a block waits for that.
        blocks.read(numbers, gaps, Block::has_only_short_numbers, |block, span| {
            Some(block.word(span))
        });
        digits::read_words(numbers.get_mut(..blocks.count).unwrap_or_default());
        blocks.read(numbers, gaps, |_| true, Block::value);
        Self {
            numbers: numbers.get(..blocks.count).unwrap_or_default(),
            gaps: gaps.get(..blocks.count).unwrap_or_default(),
            len: bytes.len() - blocks.rest.len(),
            line_breaks: blocks.line_breaks,
            end: blocks.at,
        }
    }
}

/// A run under way.
#[derive(Clone, Copy)]
struct Blocks<'a> {
    rest: &'a [u8],
    at: Point,
    line_breaks: u64,
    separator: u8,
    count: usize,
}

impl<'a> Blocks<'a> {
    /// Takes blocks for as long as they suit, and each of their numbers has a `value`.
    #[inline(always)]
    fn read(
        &mut self,
        numbers: &mut [u64],
        gaps: &mut [Gap],
        suits: impl Fn(&Block<'a>) -> bool,
        value: impl Fn(&Block<'a>, Span) -> Option<u64>,
    ) {
        while let Some(numbers) = free_after(numbers, self.count)
            && let Some(gaps) = free_after(gaps, self.count)
            && let Some(block) = Block::new(self.rest, self.at.previous, self.separator)
            && suits(&block)
        {
            // Moving on first lets the next block load while the end of this one is mispredicted.
            let before @ Self { at: Point { gap: first_gap, .. }, .. } = *self;
            let Some(&[.., previous]) = self.rest.split_off(..block.len() as usize) else { return };
            let gap = Gap::break_if(block.ends_after(block.breaks(), first_gap.has_break()));
            self.at = Point { previous, gap };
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
                    (*number, *gap) = (value, Gap::break_if(line_starts >> span.start & 1 == 1));
                }
                count += 1;
            }
            self.count += count;
            if block.separators() != 0 || first_gap.has_comma() {
                self.at.gap = gap.with_comma_if(mark_commas(&block, first_gap.has_comma(), gaps));
            }
        }
    }
}

/// Adds the block's separators to its gaps, and says whether one comes after its last number.
fn mark_commas(block: &Block<'_>, had_comma: bool, gaps: &mut [Gap]) -> bool {
    let separated = block.starts_after(block.separators(), had_comma);
    for (span, gap) in block.spans().zip(gaps) {
        *gap = gap.with_comma_if(separated >> span.start & 1 == 1);
    }
    block.ends_after(block.separators(), had_comma)
}

#[inline(always)]
fn free_after<T>(items: &mut [T], len: usize) -> Option<&mut [T; MOST_NUMBERS]> {
    items.get_mut(len..)?.first_chunk_mut()
}
