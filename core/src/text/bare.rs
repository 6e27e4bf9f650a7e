//! Holds bare queries to one a line. With no header to count them, that is what keeps
//! `1,000,000` from becoming three queries.

use core::mem;

use super::error::{Cause, Expected};
use super::scanner::{Scanner, is_line_break};
use crate::ground::Kind;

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

impl Partial {
    /// What the query's next number is.
    pub(super) fn expected(&self, kind: Kind) -> Expected {
        match (kind, self.len) {
            (Kind::Maze, _) => Expected::Steps,
            (Kind::Portals, 0) => Expected::City,
            (Kind::Portals, 1) => Expected::Day,
            (Kind::Portals, _) => Expected::Moves,
        }
    }

    /// Takes a byte of bare queries, and gives the query whose line it ends, if any.
    pub(super) fn push(
        &mut self,
        scanner: &mut Scanner,
        kind: Kind,
        byte: u8,
    ) -> Result<Option<[u64; 3]>, Cause> {
        let not_a_number = |found| Cause::NotANumber { expected: self.expected(kind), found };
        if let Some(number) = scanner.push(byte).map_err(not_a_number)? {
            match self.len {
                0 => self.numbers[0] = number,
                1 => self.numbers[1] = number,
                _ => self.numbers[2] = number,
            }
            self.len += 1;
        }
        match (byte, self.len) {
            _ if is_line_break(byte) => return mem::take(self).end_line(kind),
            _ if scanner.is_in_comment() => {}
            (b',' | b';', 1) => self.separators[0] = byte,
            (b',' | b';', 2) => self.separators[1] = byte,
            _ => {}
        }
        Ok(None)
    }

    fn end_line(self, kind: Kind) -> Result<Option<[u64; 3]>, Cause> {
        match self {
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
