//! Bytes to numbers, one byte at a time. This defines the syntax; a [`Run`] only speeds it up.

use core::mem;

use super::error::{Cause, Expected};
use super::excerpt::Excerpt;
use super::gap::Gap;
use super::run::{Point, Run};
use super::spaces::Multibyte;
use crate::base::FAST;

#[derive(Clone, Debug)]
pub(super) struct Scanner {
    state: State,
    value: u64,
    word: Excerpt,
    /// The bytes so far of a character that may yet prove to be white space, or 0.
    wide: u32,
    separator: Separator,
    at: Point,
    line_breaks: u64,
    /// How many numbers the line of the latest one has so far.
    pub(super) on_line: u64,
    #[cfg(test)]
    pub(super) bytes_taken_singly: usize,
}

/// A number, and what stands before it.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub(super) value: u64,
    pub(super) gap: Gap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Between,
    Number,
    /// Gathering the rest of a word that is no number, for the message.
    Word,
    Comment,
}

/// Which of the comma and the semicolon separate numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Separator {
    Both,
    /// The header's first number has not begun. The first to come will be the only one.
    BeforeHeader,
    /// The same, until its second number begins.
    WithinHeader,
    Only(u8),
    Neither,
}

impl Scanner {
    /// For an input with no header, in which commas and semicolons both separate numbers.
    pub(super) fn bare() -> Self {
        Self {
            state: State::Between,
            value: 0,
            word: Excerpt::default(),
            wide: 0,
            separator: Separator::Both,
            at: Point { previous: 0, gap: Gap::BREAK },
            line_breaks: 0,
            on_line: 0,
            #[cfg(test)]
            bytes_taken_singly: 0,
        }
    }

    /// For an input whose header decides the separator.
    pub(super) fn with_header() -> Self {
        Self::bare().for_next_input()
    }

    /// Goes on with another input, from the same line and in the same comment.
    pub(super) fn for_next_input(&self) -> Self {
        Self { separator: Separator::BeforeHeader, ..self.clone() }
    }

    /// Does that with the end of `earlier`, unless this has begun.
    pub(super) fn follow(&mut self, earlier: &Self) {
        // A zero that was really taken is part of a word or a comment.
        if self.at.previous == 0 && self.state == State::Between {
            *self = earlier.for_next_input();
        }
    }

    /// The line of the last byte taken, counted from 1.
    pub(super) fn line(&self) -> u64 {
        self.line_breaks + u64::from(!is_line_break(self.at.previous))
    }

    /// Whether the line of the latest number has ended.
    pub(super) fn has_line_ended(&self) -> bool {
        self.at.gap.has_break()
    }

    /// What to take when the input ends, so that its last word and line end too.
    pub(super) fn terminator(&self) -> &'static [u8] {
        if is_line_break(self.at.previous) { b"" } else { b"\n" }
    }

    /// Takes bytes until a number or a line ends, or they run out. The error is the beginning of a
    /// word that is not a number from 0 to 2^64 − 1.
    pub(super) fn next(&mut self, bytes: &mut &[u8]) -> Result<Option<Number>, Excerpt> {
        while let Some(&byte) = bytes.split_off_first() {
            let number = self.push(byte)?;
            if number.is_some() || is_line_break(byte) {
                return Ok(number);
            }
        }
        Ok(None)
    }

    /// Takes what follows the last of the `announced` queries, where no word may stand.
    pub(super) fn expect_end(&mut self, mut bytes: &[u8], announced: u64) -> Result<(), Cause> {
        while !bytes.is_empty() {
            let not_a_number = |found| Cause::NotANumber { expected: Expected::End, found };
            if let Some(number) = self.next(&mut bytes).map_err(not_a_number)? {
                return Err(Cause::LeftOver { found: number.value, announced });
            }
        }
        Ok(())
    }

    pub(super) fn is_within_a_word(&self) -> bool {
        matches!(self.state, State::Number | State::Word)
    }

    #[inline]
    fn push(&mut self, byte: u8) -> Result<Option<Number>, Excerpt> {
        #[cfg(test)]
        (self.bytes_taken_singly += 1);
        let ends_crlf = (mem::replace(&mut self.at.previous, byte), byte) == (b'\r', b'\n');
        self.line_breaks += u64::from(is_line_break(byte) && !ends_crlf);
        match (self.state, byte) {
            (State::Comment, _) if !is_line_break(byte) => {}
            (State::Word, _) => return self.push_to_word(byte),
            _ if self.wide != 0 || !byte.is_ascii() => return self.push_wide(byte),
            (_, b'0'..=b'9') => self.push_digit(byte),
            _ if byte == b'#' || self.separates(byte) => return Ok(self.push_blank(byte)),
            _ => return self.push_to_word(byte),
        }
        Ok(None)
    }

    #[inline]
    fn push_digit(&mut self, digit: u8) {
        if self.state == State::Between {
            self.state = State::Number;
            self.separator = match self.separator {
                Separator::BeforeHeader => Separator::WithinHeader,
                Separator::WithinHeader => Separator::Neither,
                decided => decided,
            };
        }
        // Leading zeros must not crowd the rest of a word out of a message.
        let is_leading_zero = self.value == 0 && digit == b'0';
        if !is_leading_zero || self.word.as_bytes().len() < 4 {
            self.word.push(digit);
        }
        match self.value.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into())) {
            Some(value) => self.value = value,
            None => self.state = State::Word,
        }
    }

    /// Gives the number that it ends, if any.
    #[inline]
    fn push_blank(&mut self, byte: u8) -> Option<Number> {
        let number = (self.state == State::Number).then(|| {
            let gap = mem::replace(&mut self.at.gap, Gap::BLANK);
            self.on_line = if gap.has_break() { 1 } else { self.on_line + 1 };
            Number { value: mem::take(&mut self.value), gap }
        });
        self.state = if byte == b'#' { State::Comment } else { State::Between };
        (self.word, self.at.gap) = (Excerpt::default(), self.at.gap.and(byte));
        number
    }

    /// Whether a byte separates numbers. The header's first comma or semicolon also fixes that here.
    fn separates(&mut self, byte: u8) -> bool {
        match (byte, self.separator) {
            (b' ' | b'\t'..=b'\r', _) | (b',' | b';', Separator::Both) => true,
            (b',' | b';', Separator::BeforeHeader | Separator::WithinHeader) => {
                self.separator = Separator::Only(byte);
                true
            }
            _ => self.separator == Separator::Only(byte),
        }
    }

    /// Reads a UTF-8 sequence for as long as it could be a space or a byte-order mark.
    fn push_wide(&mut self, byte: u8) -> Result<Option<Number>, Excerpt> {
        let wide = mem::take(&mut self.wide) << 8 | u32::from(byte);
        match (Multibyte::of(wide), self.state) {
            (Multibyte::Space, _) | (Multibyte::Mark, State::Between) => Ok(self.push_blank(b' ')),
            (Multibyte::Unfinished, _) => {
                self.wide = wide;
                self.word.push(byte);
                Ok(None)
            }
            _ => self.push_to_word(byte),
        }
    }

    #[cold]
    fn push_to_word(&mut self, byte: u8) -> Result<Option<Number>, Excerpt> {
        if !self.separates(byte) {
            self.word.push(byte);
            if !self.word.is_cut() {
                self.state = State::Word;
                return Ok(None);
            }
        }
        (self.state, self.value) = (State::Between, 0);
        Err(mem::take(&mut self.word))
    }

    /// Where the scanner stands, if a run may begin there.
    pub(super) fn point(&self) -> Option<Point> {
        (FAST && self.state == State::Between && self.wide == 0).then_some(self.at)
    }

    /// The run at the front of `bytes`, if there is one. The scanner stays where it is.
    #[inline]
    pub(super) fn peek<'a>(
        &self,
        bytes: &[u8],
        numbers: &'a mut [u64],
        gaps: &'a mut [Gap],
    ) -> Option<Run<'a>> {
        let separator = match self.separator {
            Separator::BeforeHeader | Separator::WithinHeader => return None,
            // Semicolons are left to the byte scanner.
            Separator::Both => b',',
            Separator::Only(separator) => separator,
            Separator::Neither => b' ',
        };
        Some(Run::scan(bytes, self.point()?, separator, numbers, gaps)).filter(|run| run.len > 0)
    }

    /// Takes the bytes of a run that begins here.
    pub(super) fn pass(&mut self, run: &Run<'_>, bytes: &mut &[u8]) {
        self.on_line = match run.gaps.iter().rev().position(|gap| gap.has_break()) {
            Some(after_the_first) => after_the_first as u64 + 1,
            None => self.on_line + run.gaps.len() as u64,
        };
        (self.at, self.line_breaks) = (run.end, self.line_breaks + run.line_breaks);
        *bytes = bytes.get(run.len..).unwrap_or_default();
    }
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
