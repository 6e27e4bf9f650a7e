//! The byte scanner: a lexer that turns bytes into numbers, in constant time for each byte.
//!
//! This state machine defines the syntax: white space, separators, comments and titles. A [`Run`]
//! reads the plain parts of a text faster, and the scanner then skips them.

use core::mem;

use super::error::{Cause, Expected};
use super::excerpt::Excerpt;
use super::gap::Gap;
use super::run::{Point, Run, RunBuffer};
use super::separator::Separator;
use super::spaces::Multibyte;
use super::spreadsheet;
use crate::base::FAST;

/// The most leading zeros that a message shows, so that they leave space for the rest of a word.
const SHOWN_LEADING_ZEROS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Scanner {
    state: State,
    /// The value of the current number's digits so far.
    value: u64,
    /// The current word so far, for the message if it proves to be no number.
    word: Excerpt,
    /// The bytes so far of a multibyte character that may yet prove to be white space, or 0.
    partial_char: u32,
    separator: Separator,
    at: Point,
    line_breaks: u64,
    numbers_on_line: u64,
    #[cfg(test)]
    pub(super) bytes_taken_singly: usize,
}

/// A number, and the gap before it.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub(super) value: u64,
    pub(super) gap: Gap,
}

/// The number that a byte ends, if any. The error is a word that is no number from 0 to 2^64 − 1.
type Scanned = Result<Option<Number>, Excerpt>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// Between words.
    Between,
    Number,
    /// In a word that is no number. The rest of it is gathered for the message.
    BadWord,
    /// In a line of words above the header. `word` keeps the first of them for the message, since
    /// a digit would make the line an error.
    Title,
    /// In a comment's first word, which may yet prove to be a spreadsheet's error value.
    CommentStart,
    /// After an error value. If words follow it, as in `#N/A means none`, it began a comment.
    AfterErrorValue,
    Comment,
}

impl Scanner {
    /// A scanner for queries with no header.
    pub(super) fn bare() -> Self {
        Self {
            state: State::Between,
            value: 0,
            word: Excerpt::default(),
            partial_char: 0,
            separator: Separator::Both,
            at: Point { previous: 0, gap: Gap::BREAK },
            line_breaks: 0,
            numbers_on_line: 0,
            #[cfg(test)]
            bytes_taken_singly: 0,
        }
    }

    /// A scanner for an input that begins with a header.
    pub(super) fn with_header() -> Self {
        Self::bare().for_next_input()
    }

    /// A scanner for an input that begins here, on the same line and in the same comment.
    pub(super) fn for_next_input(&self) -> Self {
        Self { separator: Separator::BeforeHeader, numbers_on_line: 0, ..self.clone() }
    }

    /// Whether the scanner has taken any byte.
    pub(super) fn has_begun(&self) -> bool {
        // `previous` is 0 at the start and after a NUL byte, but a NUL also changes the state.
        self.at.previous != 0 || self.state != State::Between
    }

    /// The line of the last byte taken, counted from 1.
    pub(super) fn line(&self) -> u64 {
        self.line_breaks + u64::from(!is_line_break(self.at.previous))
    }

    /// How many of this input's numbers stand on the line of the latest one.
    pub(super) fn numbers_on_line(&self) -> u64 {
        self.numbers_on_line
    }

    /// Whether the line of the latest number has ended.
    pub(super) fn has_line_ended(&self) -> bool {
        self.at.gap.has_break()
    }

    pub(super) fn is_within_a_word(&self) -> bool {
        matches!(self.state, State::Number | State::BadWord)
    }

    /// The bytes to take when the input ends, so that its last word and its last line end too.
    pub(super) fn terminator(&self) -> &'static [u8] {
        if is_line_break(self.at.previous) { b"" } else { b"\n" }
    }

    /// Takes bytes until a number or a line ends, or until they run out.
    pub(super) fn next(&mut self, bytes: &mut &[u8]) -> Scanned {
        while let Some(&byte) = bytes.split_off_first() {
            let number = self.push(byte)?;
            if number.is_some() || is_line_break(byte) {
                return Ok(number);
            }
        }
        Ok(None)
    }

    /// Takes bytes that follow the last of the `announced` queries, where no word may stand.
    pub(super) fn expect_end(&mut self, mut bytes: &[u8], announced: u64) -> Result<(), Cause> {
        while !bytes.is_empty() {
            let not_a_number = |found| Cause::NotANumber { expected: Expected::End, found };
            if let Some(number) = self.next(&mut bytes).map_err(not_a_number)? {
                return Err(Cause::LeftOver { found: number.value, announced });
            }
        }
        Ok(())
    }
}

/// The transitions of the state machine.
impl Scanner {
    #[inline]
    fn push(&mut self, byte: u8) -> Scanned {
        #[cfg(test)]
        (self.bytes_taken_singly += 1);
        let ends_crlf = self.at.previous == b'\r' && byte == b'\n';
        self.line_breaks += u64::from(is_line_break(byte) && !ends_crlf);
        self.at.previous = byte;
        match self.state {
            State::Between | State::Number => self.push_to_numbers(byte),
            State::BadWord => self.push_to_bad_word(byte),
            State::Title => self.push_to_title(byte),
            State::CommentStart => self.push_to_comment_start(byte),
            State::AfterErrorValue => self.push_after_error_value(byte),
            State::Comment => self.push_to_comment(byte),
        }
    }

    #[inline]
    fn push_to_numbers(&mut self, byte: u8) -> Scanned {
        if self.partial_char != 0 || !byte.is_ascii() {
            self.push_multibyte(byte)
        } else if byte.is_ascii_digit() {
            self.push_digit(byte);
            Ok(None)
        } else if byte == b'#' {
            let number = self.push_blank(b' ');
            self.state = State::CommentStart;
            self.word.push(byte);
            Ok(number)
        } else if self.separator.accept(byte) {
            Ok(self.push_blank(byte))
        } else {
            self.push_to_bad_word(byte)
        }
    }

    #[inline]
    fn push_digit(&mut self, digit: u8) {
        if self.state == State::Between {
            self.state = State::Number;
            self.separator.begin_number();
        }
        let is_leading_zero = self.value == 0 && digit == b'0';
        if !is_leading_zero || self.word.as_bytes().len() < SHOWN_LEADING_ZEROS {
            self.word.push(digit);
        }
        match self.value.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into())) {
            Some(value) => self.value = value,
            None => self.state = State::BadWord,
        }
    }

    /// Takes white space or a separator, and returns the number that it ends, if any.
    #[inline]
    fn push_blank(&mut self, byte: u8) -> Option<Number> {
        let number = (self.state == State::Number).then(|| {
            let gap = mem::replace(&mut self.at.gap, Gap::BLANK);
            self.numbers_on_line = if gap.has_break() { 1 } else { self.numbers_on_line + 1 };
            Number { value: mem::take(&mut self.value), gap }
        });
        self.state = State::Between;
        self.word = Excerpt::default();
        self.at.gap = self.at.gap.with_byte(byte);
        number
    }

    /// Reads a UTF-8 sequence for as long as it could be a space or a byte-order mark.
    fn push_multibyte(&mut self, byte: u8) -> Scanned {
        let bytes = mem::take(&mut self.partial_char) << 8 | u32::from(byte);
        match Multibyte::of(bytes) {
            Multibyte::Space => Ok(self.push_blank(b' ')),
            Multibyte::ByteOrderMark if self.state == State::Between => Ok(self.push_blank(b' ')),
            Multibyte::Unfinished => {
                self.partial_char = bytes;
                self.word.push(byte);
                Ok(None)
            }
            Multibyte::ByteOrderMark | Multibyte::Other => self.push_to_bad_word(byte),
        }
    }

    #[cold]
    fn push_to_bad_word(&mut self, byte: u8) -> Scanned {
        if !self.separator.accept(byte) {
            self.word.push(byte);
            if !self.word.is_cut() {
                self.state = State::BadWord;
                return Ok(None);
            }
        }
        // The word has ended, or is as long as a message can show.
        let is_above_header = self.separator == Separator::BeforeHeader && self.has_line_ended();
        if is_above_header && self.word.as_bytes().iter().all(|&byte| may_be_in_title(byte)) {
            self.state = State::Title;
            return self.push_to_title(byte);
        }
        self.refuse_word()
    }

    fn push_to_title(&mut self, byte: u8) -> Scanned {
        if is_line_break(byte) || byte == b'#' {
            self.push_to_comment(byte)
        } else if may_be_in_title(byte) {
            Ok(None)
        } else {
            self.refuse_word()
        }
    }

    fn push_to_comment_start(&mut self, byte: u8) -> Scanned {
        self.word.push(byte);
        if spreadsheet::is_error_value(self.word.as_bytes()) {
            self.state = State::AfterErrorValue;
        } else if !spreadsheet::may_be_in_name(byte) || self.word.is_cut() {
            return self.push_to_comment(byte);
        }
        Ok(None)
    }

    fn push_after_error_value(&mut self, byte: u8) -> Scanned {
        match byte {
            b' ' | b'\t' | b',' | b';' => Ok(None),
            // The row ends, or its next cell begins.
            b'\n' | b'\r' | b'0'..=b'9' | b'#' => self.refuse_word(),
            _ => self.push_to_comment(byte),
        }
    }

    fn push_to_comment(&mut self, byte: u8) -> Scanned {
        self.state = State::Comment;
        Ok(if is_line_break(byte) { self.push_blank(byte) } else { None })
    }

    fn refuse_word(&mut self) -> Scanned {
        self.state = State::Between;
        self.value = 0;
        Err(mem::take(&mut self.word))
    }
}

/// The scanner's part in the fast path.
impl Scanner {
    /// Where the scanner stands, if a run may begin there.
    pub(super) fn run_start(&self) -> Option<Point> {
        (FAST && self.state == State::Between && self.partial_char == 0).then_some(self.at)
    }

    /// The run of up to `most` numbers at the front of `bytes`, if there is one. The scanner stays
    /// where it is.
    #[inline]
    pub(super) fn peek_run<'a>(
        &self,
        bytes: &[u8],
        buffer: &'a mut RunBuffer,
        most: usize,
    ) -> Option<Run<'a>> {
        let run = buffer.scan(bytes, self.run_start()?, self.separator.for_runs()?, most);
        (run.byte_len > 0).then_some(run)
    }

    /// Moves past a run that begins here.
    pub(super) fn skip_run(&mut self, run: &Run<'_>, bytes: &mut &[u8]) {
        self.numbers_on_line = match run.gaps.iter().rposition(|gap| gap.has_break()) {
            Some(first_on_line) => (run.gaps.len() - first_on_line) as u64,
            None => self.numbers_on_line + run.gaps.len() as u64,
        };
        self.at = run.end;
        self.line_breaks += run.line_breaks;
        *bytes = bytes.get(run.byte_len..).unwrap_or_default();
    }

    /// Moves past the first `count` numbers of a run that begins here. A run does not record where
    /// its numbers end, so they are read again.
    pub(super) fn skip_numbers(&mut self, count: usize, bytes: &mut &[u8]) {
        let mut skipped = 0;
        while skipped < count && !bytes.is_empty() {
            if let Ok(Some(_)) = self.next(bytes) {
                skipped += 1;
            }
        }
    }
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// A line with a digit may be a mistyped header, and one with a NUL byte is no UTF-8 text.
fn may_be_in_title(byte: u8) -> bool {
    !byte.is_ascii_digit() && byte != 0
}
