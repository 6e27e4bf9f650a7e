//! Bytes to numbers, one byte at a time. This defines the syntax; `blocks` only speeds it up.

use core::mem;

use super::Excerpt;
use super::blocks;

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
    /// The bytes so far of a character that may yet prove to be white space.
    wide: u32,
    separator: Separator,
    previous: u8,
    line_breaks: u64,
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
    /// The first to come, if it does before this many more numbers have begun.
    Undecided(u8),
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
        Self { separator: Separator::Undecided(2), ..Self::default() }
    }

    /// Unless it has begun, goes on where `earlier` stopped: on its line, and in its comment.
    pub(super) fn follow(&mut self, earlier: &Self) {
        if self.previous == 0 {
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
        let previous = mem::replace(&mut self.previous, byte);
        self.line_breaks += u64::from(is_line_break(byte) && (previous, byte) != (b'\r', b'\n'));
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
                Separator::Undecided(1) => Separator::Neither,
                Separator::Undecided(numbers) => Separator::Undecided(numbers - 1),
                decided => decided,
            };
        }
        // Leading zeros must not crowd the rest of a word out of a message.
        if (self.value, digit) != (0, b'0') || self.word.as_bytes().len() < 4 {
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
        (mem::replace(&mut self.state, next) == State::Number).then(|| mem::take(&mut self.value))
    }

    fn separates(&mut self, byte: u8) -> bool {
        match (byte, self.separator) {
            (b' ' | b'\t'..=b'\r', _) | (b',' | b';', Separator::Both) => true,
            (b',' | b';', Separator::Undecided(_)) => {
                self.separator = Separator::Only(byte);
                true
            }
            _ => self.separator == Separator::Only(byte),
        }
    }

    /// Reads a UTF-8 sequence for as long as it could be a space or a byte-order mark.
    fn push_wide(&mut self, byte: u8) -> Result<Option<u64>, Excerpt> {
        match (mem::take(&mut self.wide) << 8 | u32::from(byte), self.state) {
            // U+00A0; U+2000 to U+200A and U+202F; U+3000; the mark.
            (0xc2a0 | 0xe2_8080..=0xe2_808a | 0xe2_80af | 0xe3_8080, _)
            | (0xef_bbbf, State::Between) => Ok(self.end_number(State::Between)),
            (wide @ (0xc2 | 0xe2 | 0xe280 | 0xe3 | 0xe380 | 0xef | 0xefbb), _) => {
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
            if cfg!(feature = "fast") {
                let free = numbers.get_mut(scanned.count..).unwrap_or_default();
                scanned.count += self.scan_blocks(bytes, free);
                if scanned.count > 0 && numbers.len() - scanned.count < blocks::MOST_NUMBERS {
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

    fn scan_blocks(&mut self, bytes: &mut &[u8], numbers: &mut [u64]) -> usize {
        let separator = match (self.state, self.wide, self.separator) {
            (State::Between, 0, Separator::Neither) => b' ',
            (State::Between, 0, Separator::Only(separator)) => separator,
            _ => return 0,
        };
        let scanned = blocks::scan(bytes, numbers, separator, self.previous);
        if let Some([.., last]) = bytes.split_off(..scanned.bytes) {
            self.previous = *last;
        }
        self.line_breaks += scanned.line_breaks;
        scanned.numbers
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
