//! Holds bare queries to one a line. With no header to count them, that is what keeps
//! `1,000,000` from becoming three queries.

use super::scanner::is_line_break;
use super::{Cause, Expected, Scanner};
use crate::Kind;

/// The numbers of a query that is still arriving.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Partial {
    pub(super) numbers: [u64; 3],
    /// On a bare line, this may run past a query's length.
    pub(super) len: u64,
    /// The comma or semicolon, or 0, after each of the first two numbers of a bare line.
    separators: [u8; 2],
}

/// How many numbers make a query.
pub(super) const fn query_len(kind: Kind) -> usize {
    match kind {
        Kind::Portals => 3,
        Kind::Maze => 1,
    }
}

/// What a query's number at this offset is.
pub(super) fn field(kind: Kind, offset: u64) -> Expected {
    match (kind, offset) {
        (Kind::Maze, _) => Expected::Steps,
        (Kind::Portals, 0) => Expected::City,
        (Kind::Portals, 1) => Expected::Day,
        (Kind::Portals, _) => Expected::Moves,
    }
}

impl Partial {
    /// Takes a byte of bare queries, and gives the query whose line it ends, if any.
    pub(super) fn push(
        &mut self,
        scanner: &mut Scanner,
        kind: Kind,
        byte: u8,
    ) -> Result<Option<[u64; 3]>, Cause> {
        let not_a_number = |found| Cause::NotANumber { expected: field(kind, self.len), found };
        if let Some(number) = scanner.push(byte).map_err(not_a_number)? {
            if let Some(next) = self.numbers.get_mut(self.len.min(3) as usize) {
                *next = number;
            }
            self.len += 1;
        }
        if matches!(byte, b',' | b';')
            && !scanner.is_in_comment()
            && let Some(separator) =
                self.separators.get_mut(self.len.wrapping_sub(1).min(2) as usize)
        {
            *separator = byte;
        }
        if !is_line_break(byte) {
            return Ok(None);
        }
        match core::mem::take(self) {
            Self { len: 0, .. } => Ok(None),
            Self { len, .. } if len != query_len(kind) as u64 => {
                Err(Cause::NumbersOnLine { kind, found: len })
            }
            Self { len: 3, separators: [first, second], .. } if first != second => {
                Err(Cause::MixedSeparators)
            }
            Self { numbers, .. } => Ok(Some(numbers)),
        }
    }
}
