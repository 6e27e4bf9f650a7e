//! Writes numbers in decimal, eight digits at a time. `core::fmt` is slower, and takes more flash.

use core::convert::Infallible;

use embedded_io::Write;

use super::digits::{self, GROUP};
use super::error::StreamError;
use crate::base::{LANES, io};

/// The longest line of an answer: ten digits and a line feed.
const LINE_LEN: usize = 11;

/// Writes a number's digits at the front of `buffer`, and says how many they are. It may change the
/// bytes after them.
#[inline(always)]
pub fn write_decimal(number: u64, buffer: &mut [u8; 20]) -> usize {
    let mut text = Text { buffer, len: 0 };
    if number < GROUP {
        text.push_first_group(number as u32);
    } else if number < GROUP * GROUP {
        text.push_first_group((number / GROUP) as u32);
        text.push_group((number % GROUP) as u32);
    } else {
        text.push_first_group((number / GROUP / GROUP) as u32);
        text.push_group((number / GROUP % GROUP) as u32);
        text.push_group((number % GROUP) as u32);
    }
    text.len
}

/// Writes each answer on a line of its own, as a [`Reader`](super::Reader) does, with none of
/// `core::fmt`. It does not flush.
///
/// # Errors
///
/// [`StreamError::Write`] or [`StreamError::WriteZero`].
pub fn write_answers<W: Write>(
    answers: &[u32],
    mut output: W,
) -> Result<(), StreamError<Infallible, W::Error>> {
    write(answers, &mut output)
}

/// Does as [`write_answers`], with an error type that can also hold an input's error `R`.
pub(super) fn write<R, W: Write>(
    answers: &[u32],
    output: &mut W,
) -> Result<(), StreamError<R, W::Error>> {
    let mut buffer = [0; (LANES + 1) * LINE_LEN];
    for answers in answers.chunks(LANES) {
        let text = lines(answers, &mut buffer);
        let is_written = io::write_all(output, text).map_err(StreamError::Write)?;
        if !is_written {
            return Err(StreamError::WriteZero);
        }
    }
    Ok(())
}

/// Writes each answer on a line, and returns the text. `buffer` needs [`LINE_LEN`] bytes for each
/// answer and for one more, since [`write_decimal`] asks for 20.
fn lines<'a>(answers: &[u32], buffer: &'a mut [u8]) -> &'a [u8] {
    let mut len = 0;
    for &answer in answers {
        let Some(free) = buffer.get_mut(len..).and_then(<[u8]>::first_chunk_mut) else { break };
        let digits = write_decimal(answer.into(), free);
        if let Some(end) = free.get_mut(digits) {
            *end = b'\n';
        }
        len += digits + 1;
    }
    buffer.get(..len).unwrap_or_default()
}

/// A buffer whose first `len` bytes have been written.
struct Text<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl Text<'_> {
    /// A number's first group of up to eight digits has no leading zeros.
    #[inline]
    fn push_first_group(&mut self, group: u32) {
        let (digits, len) = digits::write_trimmed(group);
        self.push(digits, len);
    }

    #[inline]
    fn push_group(&mut self, group: u32) {
        self.push(digits::write(group), 8);
    }

    /// Writes all the bytes, since that is one store, and keeps `len` of them.
    #[inline]
    fn push(&mut self, bytes: [u8; 8], len: usize) {
        if let Some(next) = self.buffer.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut) {
            *next = bytes;
        }
        self.len += len;
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    fn agrees_with_the_standard_formatter() {
        let round_powers = (0..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
        let spread = (0..100_000_u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (n % 64));
        for number in round_powers.chain(spread).chain([u64::MAX]) {
            let mut buffer = [0; 20];
            let len = write_decimal(number, &mut buffer);
            assert_eq!(&buffer[..len], std::format!("{number}").as_bytes());

            let answer = number as u32;
            let expected = std::format!("{answer}\n{}\n", !answer);
            assert_eq!(lines(&[answer, !answer], &mut [0; 3 * LINE_LEN]), expected.as_bytes());
        }
    }
}
