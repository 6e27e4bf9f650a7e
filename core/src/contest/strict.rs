//! Reads numbers in the one layout that a contest allows.

use core::iter::Peekable;
use core::ops::RangeInclusive;

use super::violation::Flaw;
use crate::text::Expected;

pub(super) struct Strict<I: Iterator<Item = u8>> {
    bytes: Peekable<I>,
    line: u64,
    is_mid_line: bool,
}

impl<I: Iterator<Item = u8>> Strict<I> {
    pub(super) fn new(bytes: I) -> Self {
        Self { bytes: bytes.peekable(), line: 1, is_mid_line: false }
    }

    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// Reads the line's next number, and the space before it.
    pub(super) fn number(
        &mut self,
        what: Expected,
        range: RangeInclusive<u64>,
    ) -> Result<u64, Flaw> {
        if core::mem::replace(&mut self.is_mid_line, true) {
            self.expect(Some(b' '), |found| Flaw::NoSpace { before: what, found })?;
        }
        let (min, max) = range.into_inner();
        let Some(mut value) = self.digit() else {
            return Err(Flaw::NoNumber { what, found: self.bytes.next() });
        };
        while let Some(digit) = self.digit() {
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

    pub(super) fn count(
        &mut self,
        what: Expected,
        range: RangeInclusive<u32>,
    ) -> Result<u32, Flaw> {
        let (min, max) = range.into_inner();
        self.number(what, min.into()..=max.into()).map(|value| value as u32)
    }

    pub(super) fn end_line(&mut self) -> Result<(), Flaw> {
        self.expect(Some(b'\n'), |found| Flaw::NoLineFeed { found })?;
        (self.line, self.is_mid_line) = (self.line + 1, false);
        Ok(())
    }

    pub(super) fn end(&mut self) -> Result<(), Flaw> {
        self.expect(None, |found| Flaw::NoNumber { what: Expected::End, found })
    }

    fn digit(&mut self) -> Option<u64> {
        self.bytes.next_if(u8::is_ascii_digit).map(|digit| (digit - b'0').into())
    }

    fn expect(
        &mut self,
        byte: Option<u8>,
        flaw: impl FnOnce(Option<u8>) -> Flaw,
    ) -> Result<(), Flaw> {
        let found = self.bytes.next();
        if found == byte { Ok(()) } else { Err(flaw(found)) }
    }
}
