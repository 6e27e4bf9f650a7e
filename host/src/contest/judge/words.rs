//! Splits a program's output at white space, in constant memory.

use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader, Read};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Words {
    text: BufReader<Box<dyn Read + Send>>,
    line: u64,
    line_of_last_word: u64,
    /// Whether the last byte was a carriage return. A line feed after it ends the same line.
    is_after_return: bool,
    has_stopped: bool,
}

impl Words {
    pub fn new(text: Box<dyn Read + Send>) -> Self {
        Self {
            text: BufReader::with_capacity(64 << 10, text),
            line: 1,
            line_of_last_word: 1,
            is_after_return: false,
            has_stopped: false,
        }
    }

    pub fn line_of_last_word(&self) -> u64 {
        self.line_of_last_word
    }

    /// Whether a word was too long to hold. It may be endless, so nothing is read after it.
    pub fn has_stopped(&self) -> bool {
        self.has_stopped
    }

    /// Skips the whole lines that come next and equal the start of `lines` byte for byte, and
    /// takes them off `lines`. Returns their number. It may stop early, and never waits for input.
    pub fn skip_equal_lines(&mut self, lines: &mut &str) -> u64 {
        const CHUNK_LEN: usize = 64;
        self.skip_blanks();
        let received = self.text.buffer().chunks_exact(CHUNK_LEN);
        let expected = lines.as_bytes().chunks(CHUNK_LEN);
        let equal_chunks = received.zip(expected).take_while(|(a, b)| a == b).count();
        let equal = &lines[..CHUNK_LEN * equal_chunks];
        let Some(last_line_feed) = equal.rfind('\n') else { return 0 };
        let count = equal.bytes().filter(|&byte| byte == b'\n').count() as u64;

        self.text.consume(last_line_feed + 1);
        *lines = &lines[last_line_feed + 1..];
        self.line += count;
        self.line_of_last_word = self.line - 1;
        self.is_after_return = false;
        count
    }

    /// Skips `words` if exactly they come next and have arrived whole, and says whether it did.
    pub fn skip_if_next(&mut self, words: &str) -> bool {
        self.skip_blanks();
        let after = self.text.buffer().strip_prefix(words.as_bytes()).and_then(<[u8]>::first);
        let is_next = after.is_some_and(u8::is_ascii_whitespace);
        if is_next {
            self.text.consume(words.len());
            self.line_of_last_word = self.line;
            self.is_after_return = false;
        }
        is_next
    }

    pub fn next_word(&mut self) -> io::Result<Option<Word>> {
        let mut word = Word::default();
        let mut line = self.line;
        while !word.is_full() {
            let Some(byte) = self.text.by_ref().bytes().next().transpose()? else { break };
            self.count_line(byte);
            word.push(byte);
            if word.pop_blank() {
                if word.len > 0 {
                    break;
                }
                // The blank came before the word, so the word may begin on a later line.
                line = self.line;
            }
        }
        if word.len == 0 {
            return Ok(None);
        }
        if word.is_full() {
            self.text = BufReader::new(Box::new(io::empty()));
            self.has_stopped = true;
        }
        self.line_of_last_word = line;
        Ok(Some(word))
    }

    /// Skips the ASCII white space that has already arrived.
    fn skip_blanks(&mut self) {
        while let Some(&byte) = self.text.buffer().first()
            && byte.is_ascii_whitespace()
        {
            self.count_line(byte);
            self.text.consume(1);
        }
    }

    fn count_line(&mut self, byte: u8) {
        if byte == b'\r' || (byte == b'\n' && !self.is_after_return) {
            self.line += 1;
        }
        self.is_after_return = byte == b'\r';
    }
}

/// A word, or the beginning of one that is longer than any right answer's.
#[derive(Default)]
pub struct Word {
    bytes: [u8; 32],
    len: usize,
}

impl Word {
    pub fn is(&self, text: &str) -> bool {
        self.bytes() == text.as_bytes()
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    fn is_full(&self) -> bool {
        self.len == self.bytes.len()
    }

    fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    /// Takes off the last character if it is white space, and says whether it was.
    fn pop_blank(&mut self) -> bool {
        match self.last_char() {
            Some(last) if last.is_whitespace() || last == BYTE_ORDER_MARK => {
                self.len -= last.len_utf8();
                true
            }
            _ => false,
        }
    }

    /// The last character, if the word ends in a whole one.
    fn last_char(&self) -> Option<char> {
        let last_byte = *self.bytes().last()?;
        if last_byte.is_ascii() {
            return Some(last_byte.into());
        }
        let chunk = self.bytes().utf8_chunks().last()?;
        if chunk.invalid().is_empty() { chunk.valid().chars().next_back() } else { None }
    }
}

/// Displays a number in its usual form without quotes. Any other word is quoted and escaped.
impl Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = String::from_utf8_lossy(self.bytes());
        match text.parse::<u64>() {
            Ok(number) if number.to_string() == text => write!(f, "{number}"),
            _ => write!(f, "{text:?}{}", if self.is_full() { "..." } else { "" }),
        }
    }
}
