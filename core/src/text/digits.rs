//! SWAR (SIMD within a register): converts eight decimal digits at once, with no loop over them.
//!
//! A *word* holds the digits in one `u64`, a byte each, with the first in the lowest byte.
//! Reading joins neighbours in three rounds, and writing splits them in three. Each round treats
//! all the parts of the word in one multiplication:
//!
//! ```text
//! singles   | 1| 2| 3| 4| 5| 6| 7| 8|
//! pairs     |   12|   34|   56|   78|
//! fours     |       1234|       5678|
//! number    |               12345678|
//! ```

use crate::base::FAST;

/// One more than the largest number of eight digits.
pub(super) const GROUP: u64 = 100_000_000;

/// A digit's character is its value with these bits set.
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The word of `text` without its last `dropped` bytes. The shift puts as many zeros in front.
#[inline]
pub(super) fn word_without(text: [u8; 8], dropped: u32) -> u64 {
    u64::from_le_bytes(text).wrapping_shl(dropped.wrapping_mul(8))
}

/// The numbers of two words of digits, at once if the processor can.
#[inline]
pub(super) fn read_pair(words: [u64; 2]) -> [u64; 2] {
    #[cfg(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2"))]
    return crate::base::cpu::decimal_pair(words);
    #[cfg(not(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2")))]
    words.map(read_word)
}

/// Replaces each word of digits with its number.
#[inline]
pub(super) fn read_words(words: &mut [u64]) {
    let (pairs, odd) = words.as_chunks_mut();
    for pair in pairs {
        *pair = read_pair(*pair);
    }
    for word in odd {
        *word = read_word(*word);
    }
}

/// The number that a word of digits spells.
#[inline]
pub(super) fn read_word(word: u64) -> u64 {
    let singles = word & 0x0f0f_0f0f_0f0f_0f0f;
    let pairs = join(singles, 8, 10) & 0x00ff_00ff_00ff_00ff;
    let fours = join(pairs, 16, 100) & 0x0000_ffff_0000_ffff;
    join(fours, 32, 10_000)
}

/// Replaces each part of `bits` bits with `base` times itself plus the next part. The caller keeps
/// every second result.
#[inline]
fn join(parts: u64, bits: u32, base: u64) -> u64 {
    parts.wrapping_mul(base << bits | 1) >> bits
}

/// The digits of a number below [`GROUP`], with leading zeros.
#[inline]
pub(super) fn write(number: u32) -> [u8; 8] {
    (singles(number) | ZEROS).to_le_bytes()
}

/// The digits of a number below [`GROUP`], without leading zeros, and how many they are.
#[inline]
pub(super) fn write_trimmed(number: u32) -> ([u8; 8], usize) {
    let singles = singles(number);
    // The last digit is kept even if it is 0.
    let last_digit = 1 << 56;
    let leading_zeros = (singles | last_digit).trailing_zeros() / 8;
    let trimmed = singles >> (8 * leading_zeros);
    ((trimmed | ZEROS).to_le_bytes(), 8 - leading_zeros as usize)
}

/// The values of a number's eight digits, a byte each. With the `fast` feature, each half is looked
/// up in a table of 40 KB.
#[inline]
fn singles(number: u32) -> u64 {
    static OF_FOUR_DIGITS: [u32; 10_000] = {
        let mut table = [0; 10_000];
        // Entry i gets the last four of the eight digits of i, which are the word's high half.
        // The slice pattern avoids indexing, which could panic.
        let mut rest = table.as_mut_slice();
        while let [before @ .., last] = rest {
            *last = (split(before.len() as u32) >> 32) as u32;
            rest = before;
        }
        table
    };
    if !FAST {
        return split(number);
    }
    let half = |four: u32| u64::from(OF_FOUR_DIGITS.get(four as usize).copied().unwrap_or(0));
    half(number / 10_000) | half(number % 10_000) << 32
}

/// Computes [`singles`]. Each division by 100 or 10 is a multiplication and a shift, which is exact
/// for parts as small as these.
#[inline]
const fn split(number: u32) -> u64 {
    let fours = (number / 10_000) as u64 | ((number % 10_000) as u64) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (pairs - tens * 10) << 8
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    /// The plain twin is the standard library. No half of a word affects the other.
    #[test]
    fn every_group_of_four_digits_is_read_and_written_in_both_halves() {
        for number in (0..10_000).flat_map(|four| [four, four * 10_000, four * 10_001]) {
            let (padded, trimmed) = (std::format!("{number:08}"), std::format!("{number}"));
            assert_eq!(write(number), padded.as_bytes());
            assert_eq!(split(number), singles(number));
            assert_eq!(read_word(word_without(write(number), 0)), number.into());
            let (text, len) = write_trimmed(number);
            assert_eq!(&text[..len], trimmed.as_bytes());
            assert_eq!(read_word(word_without(text, 8 - len as u32)), number.into());
        }
    }
}
