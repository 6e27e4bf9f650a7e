//! Reads numbers in the one layout that a contest allows: single spaces, line feeds, and no
//! leading zeros.

use core::iter::Peekable;
use core::ops::RangeInclusive;

use super::violation::Flaw;
use crate::text::Expected;

pub(super) struct StrictReader<I: Iterator<Item = u8>> {
    bytes: Peekable<I>,
    line: u64,
    is_at_line_start: bool,
}

impl<I: Iterator<Item = u8>> StrictReader<I> {
    pub(super) fn new(bytes: I) -> Self {
        Self { bytes: bytes.peekable(), line: 1, is_at_line_start: true }
    }

    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// Reads the line's next number, and the space before it.
    pub(super) fn read_u64(
        &mut self,
        what: Expected,
        range: RangeInclusive<u64>,
    ) -> Result<u64, Flaw> {
        if !self.is_at_line_start {
            match self.bytes.next() {
                Some(b' ') => {}
                found => return Err(Flaw::NoSpace { before: what, found }),
            }
        }
        self.is_at_line_start = false;

        let (min, max) = range.into_inner();
        let Some(mut value) = self.next_digit() else {
            return Err(Flaw::NoNumber { what, found: self.bytes.next() });
        };
        while let Some(digit) = self.next_digit() {
            if value == 0 {
                return Err(Flaw::LeadingZero { what });
            }
            let longer = value.checked_mul(10).and_then(|tens| tens.checked_add(digit));
            value = longer.ok_or(Flaw::OutOfRange { what, min, max, value: None })?;
        }
        if !(min..=max).contains(&value) {
            return Err(Flaw::OutOfRange { what, min, max, value: Some(value) });
        }
        Ok(value)
    }

    pub(super) fn read_u32(
        &mut self,
        what: Expected,
        range: RangeInclusive<u32>,
    ) -> Result<u32, Flaw> {
        let (min, max) = range.into_inner();
        self.read_u64(what, min.into()..=max.into()).map(|value| value as u32)
    }

    pub(super) fn end_line(&mut self) -> Result<(), Flaw> {
        match self.bytes.next() {
            Some(b'\n') => {
                self.line += 1;
                self.is_at_line_start = true;
                Ok(())
            }
            found => Err(Flaw::NoLineFeed { found }),
        }
    }

    pub(super) fn end_input(&mut self) -> Result<(), Flaw> {
        match self.bytes.next() {
            None => Ok(()),
            found => Err(Flaw::NoNumber { what: Expected::End, found }),
        }
    }

    fn next_digit(&mut self) -> Option<u64> {
        self.bytes.next_if(u8::is_ascii_digit).map(|digit| (digit - b'0').into())
    }
}
