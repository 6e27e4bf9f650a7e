//! Scans plain digits and white space 64 bytes at a time. It stops short of anything else, and
//! leaves that to the byte scanner.

use crate::cpu::bytes_within;

const BLOCK: usize = 64;
/// The most numbers that end in a block. Scanning stops when there is room for fewer.
pub(super) const MOST_NUMBERS: usize = BLOCK / 2;
/// A block, and room to load eight bytes from anywhere in it.
type Window = [u8; BLOCK + 8];

/// How much was scanned. The last byte of it, if any, is no digit.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) bytes: usize,
    pub(super) numbers: usize,
    pub(super) line_breaks: u64,
}

/// `bytes` must not begin within a word or a comment. `previous` is the byte before them.
pub(super) fn scan(bytes: &[u8], numbers: &mut [u64], separator: u8, previous: u8) -> Progress {
    let mut progress = Progress::default();
    let mut after_return = u64::from(previous == b'\r');
    while let Some(free) =
        numbers.get_mut(progress.numbers..).and_then(<[u64]>::first_chunk_mut::<MOST_NUMBERS>)
        && let Some(window) = bytes.get(progress.bytes..).and_then(<[u8]>::first_chunk)
        && let Some(block) = <[u8]>::first_chunk::<BLOCK>(window as &Window)
    {
        let each = |byte| bytes_within(block, byte, byte);
        let (digits, feeds) = (bytes_within(block, b'0', b'9'), each(b'\n'));
        let (mut blanks, mut returns) = (each(b' ') | feeds, 0);
        if digits | blanks != u64::MAX {
            returns = each(b'\r');
            blanks |= returns | each(b'\t') | each(separator);
            let others = !(digits | blanks);
            blanks &= !others & others.wrapping_sub(1);
        }

        let mut len = u64::BITS - blanks.leading_zeros();
        let (mut starts, mut ends) = (digits & !(digits << 1), blanks & (digits << 1));
        let mut free = free.iter_mut();
        while ends != 0 {
            let (start, end) = (starts.trailing_zeros(), ends.trailing_zeros());
            let Some((value, next)) =
                value(window, start, end).and_then(|value| Some((value, free.next()?)))
            else {
                len = start;
                break;
            };
            *next = value;
            (starts, ends) = (starts & starts.wrapping_sub(1), ends & (ends - 1));
        }
        progress.numbers += MOST_NUMBERS - free.len();
        if len == 0 {
            break;
        }

        let breaks = returns | (feeds & !(returns << 1 | after_return));
        progress.line_breaks += u64::from((breaks << (u64::BITS - len)).count_ones());
        after_return = returns >> (len - 1) & 1;
        progress.bytes += len as usize;
    }
    progress
}

/// The number at `start..end`, unless it is too long or too large.
#[inline]
fn value(window: &Window, start: u32, end: u32) -> Option<u64> {
    let load = |at: u32| {
        let bytes = window.get(at as usize % BLOCK..).and_then(<[u8]>::first_chunk);
        bytes.copied().map_or(0, u64::from_le_bytes)
    };
    // The shift drops what follows the first digits, and leaves zeros before them.
    let len = end - start;
    let first = eight_digits(load(start) << (len.wrapping_neg() % 8 * 8));
    match len {
        ..=8 => Some(first),
        9..=16 => Some(first * 100_000_000 + eight_digits(load(end - 8))),
        17..=24 => {
            let rest = eight_digits(load(end - 16)) * 100_000_000 + eight_digits(load(end - 8));
            first.checked_mul(10_000_000_000_000_000)?.checked_add(rest)
        }
        _ => None,
    }
}

/// Each multiplication joins neighbours: digits into pairs, pairs into fours, and those two.
#[inline]
fn eight_digits(ascii: u64) -> u64 {
    let pairs = (ascii & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (pairs & 0x00ff_00ff_00ff_00ff).wrapping_mul(100 << 16 | 1) >> 16;
    (fours & 0x0000_ffff_0000_ffff).wrapping_mul(10_000 << 32 | 1) >> 32
}
