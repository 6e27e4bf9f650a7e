//! A SIMD scan with bit masks: finds the numbers and line breaks in 64 bytes of text at once.
//!
//! A block costs a few vector comparisons, and each number in it a few instructions, whatever its
//! length. The byte scanner would mispredict a branch at the end of almost every number.
//!
//! A *blank* is a space, a tab, a CR, an LF or the separator, and a *gap* is the blanks between two
//! numbers. Each kind of byte gets a *mask*: a `u64` whose bit i is set if byte i is of that kind.
//! Here the first byte is on the left, so `mask << 1` moves the marks one byte to the right:
//!
//! ```text
//! text          12 345\n6 #7
//! digits        11.111. 1..1
//! blanks        ..1...1 .1..    only those before the first other byte, here #
//! starts        1..1... 1...    a digit after no digit
//! ends          ..1...1 .1..    a blank after a digit
//! line_starts   1...... 1...    the starts with a line break in the gap before them
//! ```

use super::digits;
use crate::base::cpu::bytes_within;

const LEN: usize = 64;
/// A number and the blank that ends it take two bytes at least.
pub(super) const MOST_NUMBERS: usize = LEN / 2;
/// A block, and enough more to load eight bytes from anywhere in it.
type Window = [u8; LEN + 8];

/// The plain beginning of 64 bytes: digits and blanks, ending in a blank. So no number in it is
/// cut. A block may be empty.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    window: &'a Window,
    /// The digits of all 64 bytes. The other masks stop at the block's end.
    digits: u64,
    blanks: u64,
    /// The line breaks: each CR, and each LF that does not follow a CR.
    breaks: u64,
    separators: u64,
}

/// Where a number stands in its block. `end` is the blank after it.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Whether `mask` marks the number's first digit.
    #[inline]
    pub(super) fn starts_in(self, mask: u64) -> bool {
        mask >> self.start & 1 == 1
    }
}

impl<'a> Block<'a> {
    /// `bytes` must not begin within a word or a comment, and `previous` is the byte before them.
    /// `separator` counts as a blank. Returns `None` if too few bytes are left.
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8], previous: u8, separator: u8) -> Option<Self> {
        let window: &Window = bytes.first_chunk()?;
        let block = window.first_chunk()?;
        let mask_of = |byte| bytes_within(block, byte, byte);
        let digits = bytes_within(block, b'0', b'9');
        let line_feeds = mask_of(b'\n');
        let mut blanks = mask_of(b' ') | line_feeds;
        let mut carriage_returns = 0;
        let mut separators = 0;
        // Most blocks hold only digits, spaces and LFs, and so skip three comparisons.
        if digits | blanks != u64::MAX {
            carriage_returns = mask_of(b'\r');
            separators = mask_of(separator) & !blanks;
            blanks |= carriage_returns | separators | mask_of(b'\t');
            let others = !(digits | blanks);
            blanks &= before_first(others);
            separators &= blanks;
        }
        let after_cr = carriage_returns << 1 | u64::from(previous == b'\r');
        let breaks = (carriage_returns | (line_feeds & !after_cr)) & blanks;
        Some(Self { window, digits, blanks, breaks, separators })
    }

    #[inline]
    pub(super) fn byte_len(&self) -> usize {
        (u64::BITS - self.blanks.leading_zeros()) as usize
    }

    #[inline]
    pub(super) fn breaks(&self) -> u64 {
        self.breaks
    }

    #[inline]
    pub(super) fn separators(&self) -> u64 {
        self.separators
    }

    /// A mask of the numbers whose gap holds one of the `marked` blanks. Only its bits for the
    /// numbers' first digits mean anything. The first gap may have begun before the block, and
    /// `was_marked` says whether that part of it held such a blank.
    #[inline]
    pub(super) fn starts_after(&self, marked: u64, was_marked: bool) -> u64 {
        // In `!digits` a gap is a row of ones. Adding any of its bits carries into the next digit.
        (!self.digits).wrapping_add(marked | u64::from(was_marked))
    }

    /// Whether the gap that the block ends in holds one of the `marked` blanks. If the block has no
    /// number, that gap may have begun before it, and `was_marked` says whether that part held one.
    #[inline]
    pub(super) fn last_gap_holds(&self, marked: u64, was_marked: bool) -> bool {
        // Of two masks with no byte in common, the greater has the later byte.
        let last_digits = self.ends() >> 1;
        marked | u64::from(was_marked) > last_digits
    }

    /// The blank after each number.
    #[inline]
    fn ends(&self) -> u64 {
        self.blanks & (self.digits << 1)
    }

    /// Where each number stands, in order.
    #[inline]
    pub(super) fn spans(&self) -> impl Iterator<Item = Span> + use<> {
        let mut starts = self.digits & !(self.digits << 1);
        positions(self.ends()).map(move |end| {
            let start = starts.trailing_zeros();
            starts = without_first(starts);
            Span { start, end }
        })
    }

    /// Whether every number is *short*, which means that it has at most eight digits.
    #[inline]
    pub(super) fn has_only_short_numbers(&self) -> bool {
        // Each mask marks where so many digits in a row begin.
        let two = self.digits & (self.digits >> 1);
        let four = two & (two >> 2);
        let eight = four & (four >> 4);
        let nine = eight & (eight >> 1);
        nine == 0
    }

    /// The digits of a short number, for [`digits::read_words`].
    #[inline]
    pub(super) fn short_digits(&self, Span { start, end }: Span) -> u64 {
        digits::word_without(self.eight_bytes(start), 8_u32.wrapping_sub(end - start))
    }

    #[inline]
    fn eight_bytes(&self, start: u32) -> [u8; 8] {
        // The remainder changes nothing, but lets the compiler drop the bounds check.
        let bytes = self.window.get(start as usize % LEN..).and_then(<[u8]>::first_chunk);
        bytes.copied().unwrap_or_default()
    }

    /// A number's value, or `None` if it is too large, or too long to be worth a fast path.
    #[inline]
    pub(super) fn value(&self, Span { start, end }: Span) -> Option<u64> {
        // Groups of eight digits are counted from the end, so the first may be shorter.
        let len = end - start;
        let missing_from_first = len.wrapping_neg() % 8;
        let first = digits::word_without(self.eight_bytes(start), missing_from_first);
        let group = |from_end: u32| u64::from_le_bytes(self.eight_bytes(end - 8 * from_end));
        let read_sixteen = |words| {
            let [high, low] = digits::read_pair(words);
            high * digits::GROUP + low
        };
        match len {
            ..=8 => Some(digits::read_word(first)),
            9..=16 => Some(read_sixteen([first, group(1)])),
            17..=24 => {
                let high = digits::read_word(first).checked_mul(digits::GROUP * digits::GROUP)?;
                high.checked_add(read_sixteen([group(2), group(1)]))
            }
            _ => None,
        }
    }
}

/// The bytes that a mask marks, in order.
#[inline]
fn positions(mut mask: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let first = (mask != 0).then(|| mask.trailing_zeros());
        mask = without_first(mask);
        first
    })
}

/// Marks the bytes before the first that `mask` marks, or all if there is none.
#[inline]
fn before_first(mask: u64) -> u64 {
    !u64::MAX.unbounded_shl(mask.trailing_zeros())
}

/// Clears the lowest bit that is set.
#[inline]
fn without_first(mask: u64) -> u64 {
    mask & mask.wrapping_sub(1)
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;

    /// Every text of seven of these bytes, at the beginning and at the end of a block.
    fn windows() -> impl Iterator<Item = Window> {
        const BYTES: &[u8; 6] = b"7 ,\n\r#";
        (0..6_usize.pow(7)).flat_map(|text| {
            let text = [0, 1, 2, 3, 4, 5, 6].map(|place| BYTES[text / 6_usize.pow(place) % 6]);
            [0, LEN - 6].map(|at| {
                let mut window = [b' '; LEN + 8];
                window[at..at + 7].copy_from_slice(&text);
                window
            })
        })
    }

    /// The plain twin: the same masks, a byte at a time.
    #[test]
    fn the_masks_are_what_their_names_say() {
        for window in windows() {
            let plain = window[..LEN].split(|&byte| byte == b'#').next().unwrap();
            let len = plain.iter().rposition(|&byte| byte != b'7').map_or(0, |last| last + 1);
            let (mut starts, mut line_starts, mut separated, mut breaks) = (0, 0, 0, 0);
            let (mut previous, mut is_new_line, mut is_separated) = (b' ', true, false);
            for (at, &byte) in plain[..len].iter().enumerate() {
                match (previous, byte) {
                    (b'7', b'7') | (b'\r', b'\n') | (_, b' ') => {}
                    (_, b',') => is_separated = true,
                    (_, b'\r' | b'\n') => (breaks, is_new_line) = (breaks | 1 << at, true),
                    _ => {
                        starts |= 1 << at;
                        line_starts |= u64::from(core::mem::take(&mut is_new_line)) << at;
                        separated |= u64::from(core::mem::take(&mut is_separated)) << at;
                    }
                }
                previous = byte;
            }

            let block = Block::new(&window, b' ', b',').unwrap();
            assert_eq!((block.byte_len(), block.breaks()), (len, breaks));
            assert_eq!(block.starts_after(block.breaks(), true) & starts, line_starts);
            assert_eq!(block.starts_after(block.separators(), false) & starts, separated);
            assert_eq!(block.last_gap_holds(block.breaks(), true), is_new_line);
            assert_eq!(block.last_gap_holds(block.separators(), false), is_separated);
            let words = plain[..len].split(|&byte| byte != b'7').filter(|word| !word.is_empty());
            let values: Vec<_> =
                words.map(|word| str::from_utf8(word).unwrap().parse().ok()).collect();
            assert!(block.spans().map(|span| block.value(span)).eq(values));
        }
    }
}
