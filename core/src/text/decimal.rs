//! Answers to text, eight digits at a time.

use core::convert::Infallible;

use embedded_io::Write;

use super::StreamError;
use crate::io;
use crate::lanes::LANES;

/// The longest line: ten digits and a line feed.
const LINE_LEN: usize = 11;

/// Writes each answer on a line of its own, as a [`Reader`](super::Reader) does, with none of
/// `core::fmt`. It does not flush.
///
/// ```
/// let mut text = [0; 5];
/// farwalk_core::text::write_answers(&[4, 30], &mut text[..]).unwrap();
/// assert_eq!(&text, b"4\n30\n");
/// ```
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

/// [`write_answers`], for a caller that also has an input to report on.
pub(super) fn write<R, W: Write>(
    answers: &[u32],
    output: &mut W,
) -> Result<(), StreamError<R, W::Error>> {
    let mut buffer = [0; LANES * LINE_LEN];
    answers.chunks(LANES).try_for_each(|answers| {
        let written = io::write_all(output, lines(answers, &mut buffer));
        written.map_err(StreamError::Write)?.then_some(()).ok_or(StreamError::WriteZero)
    })
}

/// `buffer` needs [`LINE_LEN`] bytes an answer.
fn lines<'a>(answers: &[u32], buffer: &'a mut [u8]) -> &'a [u8] {
    let mut text = Text { buffer, len: 0 };
    for &answer in answers {
        if answer < 100_000_000 {
            text.append_trimmed(digits(answer));
        } else {
            text.append_trimmed(digits(answer / 100_000_000));
            text.append(digits(answer % 100_000_000), 8);
        }
        if let Some(next) = text.buffer.get_mut(text.len) {
            *next = b'\n';
        }
        text.len += 1;
    }
    text.buffer.get(..text.len).unwrap_or_default()
}

struct Text<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl Text<'_> {
    #[inline]
    fn append_trimmed(&mut self, digits: u64) {
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        self.append(digits >> (8 * zeros), 8 - zeros as usize);
    }

    /// Writes all eight bytes, since that is one store, and keeps `len` of them.
    #[inline]
    fn append(&mut self, digits: u64, len: usize) {
        if let Some(next) = self.buffer.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut) {
            *next = (digits | u64::from_le_bytes([b'0'; 8])).to_le_bytes();
        }
        self.len += len;
    }
}

/// The eight digits of a number below 10^8, a byte each, the first lowest. Each line splits all
/// the groups at once, dividing by a multiplication that is exact in their range.
#[inline]
fn digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let high = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = high | (fours - high * 100) << 16;
    let high = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    high | (pairs - high * 10) << 8
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    fn agrees_with_the_standard_formatter() {
        let round_powers = (0..10).flat_map(|power| [10_u32.pow(power) - 1, 10_u32.pow(power)]);
        let every_group = (0..10_000).map(|group| group * 10_001);
        for number in round_powers.chain(every_group).chain((0..u32::MAX).step_by(65_521)) {
            let expected = std::format!("{number}\n{}\n", !number);
            assert_eq!(lines(&[number, !number], &mut [0; 2 * LINE_LEN]), expected.as_bytes());
        }
    }
}
