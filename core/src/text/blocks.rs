//! Scans plain text a [`Block`] at a time. Each scan stops short of anything unusual or wrong, and
//! leaves that to the byte scanner.

use core::mem;

use super::block::{Block, MOST_NUMBERS, before, positions};
use super::digits;

/// A run of blocks. It begins between words and outside any comment, and so it ends.
pub(super) struct Blocks<'a> {
    /// What has not been scanned.
    pub(super) rest: &'a [u8],
    /// The byte before that.
    pub(super) previous: u8,
    /// From the start of the input.
    pub(super) line_breaks: u64,
    /// A byte that counts as a blank.
    pub(super) separator: u8,
}

/// The numbers on a line, so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LineCount {
    pub(super) numbers: u64,
    pub(super) first: u64,
}

impl<'a> Blocks<'a> {
    /// Reads numbers, however they are laid out, while a block's worth fits. Says how many.
    pub(super) fn numbers(&mut self, numbers: &mut [u64]) -> usize {
        let mut len = self.short_numbers(numbers);
        while let Some(free) = free_after(numbers, len)
            && let Some(block) = self.peek()
        {
            let (block, count) = read(block, free);
            if !self.take(block) {
                break;
            }
            len += count;
        }
        len
    }

    /// The same, for as long as no number has more than eight digits, as in a map. It first gathers
    /// their digits and then reads them all, so that no mispredicted end of a block waits for that.
    #[inline]
    fn short_numbers(&mut self, numbers: &mut [u64]) -> usize {
        let mut len = 0;
        while let Some(free) = free_after(numbers, len)
            && let Some(block) = self.peek().filter(Block::has_only_short_numbers)
            && self.take(block)
        {
            for (span, next) in block.spans().zip(free) {
                *next = block.word(span);
                len += 1;
            }
        }
        digits::read_words(numbers.get_mut(..len).unwrap_or_default());
        len
    }

    /// As [`numbers`](Self::numbers), from the beginning of a line, and only whole lines of `width` numbers. `accept`
    /// sees some at a time, and may stop the scan before them.
    pub(super) fn rows(
        &mut self,
        numbers: &mut [u64],
        width: usize,
        accept: impl Fn(&[u64]) -> bool,
    ) -> usize {
        let mut len = 0;
        while let Some(free) = free_after(numbers, len)
            && let Some(lines) = self.peek().map(Block::whole_lines)
        {
            let (block, count) = read(lines, free);
            let is_good = block.len() == lines.len()
                && has_width(block, width)
                && free.get(..count).is_some_and(&accept);
            if !(is_good && self.take(block)) {
                break;
            }
            len += count;
        }
        len
    }

    /// Counts each line's numbers and reads only the first. It takes and gives the count of the
    /// unfinished line. For each line that ends, it calls `end_line(line_number, count)`.
    #[inline]
    pub(super) fn lines(
        &mut self,
        mut count: LineCount,
        mut end_line: impl FnMut(u64, LineCount),
    ) -> LineCount {
        while let Some(block) = self.peek().filter(|block| block.len() > 0) {
            let (mut starts, mut ends) = (block.starts(), positions(block.breaks()));
            let mut line = self.line_breaks;
            loop {
                let end = ends.next();
                let on_line = end.map_or(starts, |end| starts & before(end));
                if !count.add(block, on_line) {
                    self.take(block.cut_at(starts.trailing_zeros()));
                    return count;
                }
                if end.is_none() {
                    break;
                }
                (starts, line) = (starts ^ on_line, line + 1);
                end_line(line, mem::take(&mut count));
            }
            self.take(block);
        }
        count
    }

    #[inline(always)]
    fn peek(&self) -> Option<Block<'a>> {
        Block::new(self.rest, self.previous, self.separator)
    }

    /// Moves past a block, and says whether that was any move at all.
    #[inline(always)]
    fn take(&mut self, block: Block<'_>) -> bool {
        let Some([.., last]) = self.rest.split_off(..block.len() as usize) else { return false };
        self.previous = *last;
        self.line_breaks += u64::from(block.breaks().count_ones());
        true
    }
}

impl LineCount {
    /// Adds the numbers at `starts`, unless the line's first is among them and hard to read.
    #[inline(always)]
    fn add(&mut self, block: Block<'_>, starts: u64) -> bool {
        if self.numbers == 0 && starts != 0 {
            let Some(first) = block.value_from(starts.trailing_zeros()) else {
                return false;
            };
            self.first = first;
        }
        self.numbers += u64::from(starts.count_ones());
        true
    }
}

#[inline]
fn free_after(numbers: &mut [u64], len: usize) -> Option<&mut [u64; MOST_NUMBERS]> {
    numbers.get_mut(len..)?.first_chunk_mut()
}

/// Reads a block up to the first number that is hard to read. Gives that part, and its count.
#[inline(always)]
fn read<'a>(block: Block<'a>, numbers: &mut [u64; MOST_NUMBERS]) -> (Block<'a>, usize) {
    let mut free = numbers.iter_mut();
    let mut taken = block;
    for span in block.spans() {
        let Some((value, next)) = block.value(span).and_then(|value| Some((value, free.next()?)))
        else {
            taken = block.cut_at(span.start);
            break;
        };
        *next = value;
    }
    (taken, MOST_NUMBERS - free.len())
}

/// Whether each line that has numbers has `width` of them, and the separator stands between all
/// of those or none.
#[inline(always)]
fn has_width(lines: Block<'_>, width: usize) -> bool {
    let (firsts, later) = (lines.line_starts(), lines.starts() & !lines.line_starts());
    if width == 1 {
        return later == 0;
    }
    let mut column = 0;
    for start in positions(lines.starts()) {
        if (firsts >> start & 1 == 1) != (column == 0) {
            return false;
        }
        column = if column + 1 == width { 0 } else { column + 1 };
    }
    let separated = lines.separated_starts() & later;
    column == 0 && (separated == 0 || separated == later)
}
