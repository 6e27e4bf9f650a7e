//! Bytes to numbers, one byte at a time. This defines the syntax; `blocks` only speeds it up.

use core::mem;

use super::block::MOST_NUMBERS;
use super::blocks::Blocks;
use super::excerpt::Excerpt;
use super::spaces::Multibyte;
use crate::ground::FAST;

/// Turns bytes into the numbers that they spell, for text that is neither a map nor queries.
///
/// Commas and semicolons both count as white space.
///
/// ```
/// let mut scanner = farwalk_core::text::Scanner::new();
/// let mut numbers = "7, 011 # 13\n17 ".bytes().filter_map(|byte| scanner.push(byte).unwrap());
/// assert!(numbers.eq([7, 11, 17]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scanner {
    state: State,
    value: u64,
    word: Excerpt,
    /// The bytes so far of a character that may yet prove to be white space, or 0.
    wide: u32,
    separator: Separator,
    /// The last byte taken, or 0 before the first.
    previous: u8,
    line_breaks: u64,
    #[cfg(test)]
    pub(super) bytes_taken_singly: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Between,
    Number,
    /// Gathering the rest of a word that is no number, for the message.
    Word,
    Comment,
}

/// Which of the comma and the semicolon separate numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Separator {
    #[default]
    Both,
    /// The header's first number has not begun. The first to come will be the only one.
    BeforeHeader,
    /// The same, until its second number begins.
    WithinHeader,
    Only(u8),
    Neither,
}

/// What [`Scanner::scan`] found.
pub(super) struct Scanned<'a> {
    pub(super) count: usize,
    /// It comes after the numbers.
    pub(super) word: Option<Excerpt>,
    before: Scanner,
    bytes: &'a [u8],
}

impl Scanner {
    /// A scanner at the start of its input.
    pub fn new() -> Self {
        Self::default()
    }

    /// For an input whose header decides the separator.
    pub(super) fn with_header() -> Self {
        Self { separator: Separator::BeforeHeader, ..Self::default() }
    }

    /// For a scan ahead, from behind a space or a line feed somewhere after the header.
    pub(super) fn after_a_blank() -> Self {
        Self { separator: Separator::Neither, previous: b' ', ..Self::default() }
    }

    /// Passes over `bytes`, in which a scan ahead found `count` numbers and ended as `ahead`. It
    /// refuses unless it stands where that scan took it to.
    pub(super) fn catch_up<'a>(
        &mut self,
        ahead: &Self,
        bytes: &'a [u8],
        count: usize,
    ) -> Option<Scanned<'a>> {
        // What was the beginning of a word to that scan may hold a separator of this one.
        (self.state == State::Between && ahead.state != State::Word).then(|| {
            let line_breaks = self.line_breaks + ahead.line_breaks;
            let after = Self { separator: self.separator, line_breaks, ..ahead.clone() };
            Scanned { count, word: None, before: mem::replace(self, after), bytes }
        })
    }

    /// Unless it has begun, goes on where `earlier` stopped: on its line, and in its comment.
    pub(super) fn follow(&mut self, earlier: &Self) {
        // A zero that was really pushed is part of a word or a comment.
        if self.previous == 0 && self.state == State::Between {
            self.state = if earlier.is_in_comment() { State::Comment } else { State::Between };
            (self.previous, self.line_breaks) = (earlier.previous, earlier.line_breaks);
        }
    }

    /// The line of the last byte pushed, counted from 1.
    pub fn line(&self) -> u64 {
        self.line_breaks + u64::from(!is_line_break(self.previous))
    }

    /// What to push when the input ends, so that its last word ends too: a space, or nothing.
    pub fn terminator(&self) -> Option<u8> {
        (matches!(self.state, State::Number | State::Word) || self.wide != 0).then_some(b' ')
    }

    pub(super) fn is_in_comment(&self) -> bool {
        self.state == State::Comment
    }

    /// Takes a byte, and gives the number that it ends, if any.
    ///
    /// # Errors
    ///
    /// The beginning of a word that is not a number from 0 to 2^64 − 1.
    #[inline]
    pub fn push(&mut self, byte: u8) -> Result<Option<u64>, Excerpt> {
        #[cfg(test)]
        (self.bytes_taken_singly += 1);
        let ends_crlf = (mem::replace(&mut self.previous, byte), byte) == (b'\r', b'\n');
        self.line_breaks += u64::from(is_line_break(byte) && !ends_crlf);
        match (self.state, byte) {
            (State::Comment, b'\n' | b'\r') => self.state = State::Between,
            (State::Comment, _) => {}
            (State::Word, _) => return self.push_to_word(byte),
            _ if self.wide != 0 || !byte.is_ascii() => return self.push_wide(byte),
            (_, b'0'..=b'9') => self.push_digit(byte),
            (_, b'#') => return Ok(self.end_number(State::Comment)),
            _ if self.separates(byte) => return Ok(self.end_number(State::Between)),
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

    #[inline]
    fn end_number(&mut self, next: State) -> Option<u64> {
        self.word = Excerpt::default();
        let was_in_number = mem::replace(&mut self.state, next) == State::Number;
        was_in_number.then(|| mem::take(&mut self.value))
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
    fn push_wide(&mut self, byte: u8) -> Result<Option<u64>, Excerpt> {
        let wide = mem::take(&mut self.wide) << 8 | u32::from(byte);
        match (Multibyte::of(wide), self.state) {
            (Multibyte::Space, _) | (Multibyte::Mark, State::Between) => {
                Ok(self.end_number(State::Between))
            }
            (Multibyte::Unfinished, _) => {
                self.wide = wide;
                self.word.push(byte);
                Ok(None)
            }
            _ => self.push_to_word(byte),
        }
    }

    #[cold]
    fn push_to_word(&mut self, byte: u8) -> Result<Option<u64>, Excerpt> {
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

    /// Takes bytes off the front of `bytes` until `numbers` is full or nearly so, they run out,
    /// or a word is no number.
    pub(super) fn scan<'a>(&mut self, bytes: &mut &'a [u8], numbers: &mut [u64]) -> Scanned<'a> {
        let mut scanned = Scanned { count: 0, word: None, before: self.clone(), bytes };
        while !bytes.is_empty() && scanned.word.is_none() {
            let free = numbers.get_mut(scanned.count..).unwrap_or_default();
            if let Some(count) = self.in_blocks(bytes, |blocks| blocks.numbers(free)) {
                scanned.count += count;
                // The caller's next batch is a faster way on than single bytes.
                if scanned.count > 0 && numbers.len() - scanned.count < MOST_NUMBERS {
                    break;
                }
            }
            let Some(free) = numbers.get_mut(scanned.count) else { break };
            match self.next_number(bytes) {
                Ok(Some(number)) => (*free, scanned.count) = (number, scanned.count + 1),
                Ok(None) => {}
                Err(word) => scanned.word = Some(word),
            }
        }
        scanned
    }

    /// Has `scan` take blocks off the front of `bytes`, if a run of blocks may begin here.
    #[inline]
    pub(super) fn in_blocks<T>(
        &mut self,
        bytes: &mut &[u8],
        scan: impl FnOnce(&mut Blocks<'_>) -> T,
    ) -> Option<T> {
        if !FAST || self.state != State::Between || self.wide != 0 {
            return None;
        }
        let separator = match self.separator {
            Separator::BeforeHeader | Separator::WithinHeader => return None,
            // Semicolons are left to the byte scanner.
            Separator::Both => b',',
            Separator::Only(separator) => separator,
            // A space stands for none.
            Separator::Neither => b' ',
        };
        let Self { previous, line_breaks, .. } = *self;
        let mut blocks = Blocks { rest: bytes, previous, line_breaks, separator };
        let result = scan(&mut blocks);
        (*bytes, self.previous, self.line_breaks) =
            (blocks.rest, blocks.previous, blocks.line_breaks);
        Some(result)
    }

    pub(super) fn next_number(&mut self, bytes: &mut &[u8]) -> Result<Option<u64>, Excerpt> {
        while let Some(&byte) = bytes.split_off_first() {
            if let Some(number) = self.push(byte)? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }
}

impl Scanned<'_> {
    /// The line of one of the numbers. Only an error needs it, so it is found by scanning again.
    #[cold]
    pub(super) fn line_of(&self, offset: usize) -> u64 {
        let (mut scanner, mut bytes) = (self.before.clone(), self.bytes);
        for _ in 0..=offset {
            let _ = scanner.next_number(&mut bytes);
        }
        scanner.line()
    }
}

pub(super) fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
