//! The beginning of a word, kept for a message.

use core::fmt::{self, Write};

/// The first bytes of a word that is not a number.
///
/// `Display` puts it in quotes, and escapes whatever a terminal would not show as it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Excerpt {
    bytes: [u8; Self::CAPACITY],
    len: u8,
    is_cut: bool,
}

impl Excerpt {
    const CAPACITY: usize = 30;

    /// The bytes, as they stood in the input, less some of any long run of leading zeros.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.get(..self.len.into()).unwrap_or_default()
    }

    /// Whether the word is longer than the excerpt.
    pub(super) fn is_cut(&self) -> bool {
        self.is_cut
    }

    #[inline]
    pub(super) fn push(&mut self, byte: u8) {
        match self.bytes.get_mut(usize::from(self.len)) {
            Some(next) => {
                *next = byte;
                self.len += 1;
            }
            None => self.is_cut = true,
        }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for chunk in self.as_bytes().utf8_chunks() {
            for character in chunk.valid().chars() {
                if is_plain(character) {
                    f.write_char(character)?;
                } else if character.is_ascii_graphic() {
                    write!(f, "\\{character}")?;
                } else {
                    write!(f, "\\u{{{:x}}}", u32::from(character))?;
                }
            }
            chunk.invalid().iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))?;
        }
        f.write_str(if self.is_cut { "\"..." } else { "\"" })
    }
}

/// Whether a character is shown as it is. These ranges hold the letters of the common scripts, and
/// nothing that is invisible or steers a terminal. `char::escape_debug` knows more, but its tables
/// would double the size of a small firmware.
fn is_plain(character: char) -> bool {
    matches!(
        character,
        '!' | '#'..='[' | ']'..='~' | '¡'..='¬' | '®'..='ʯ' | 'Ͱ'..='ҁ' | 'ぁ'..='ヿ' | '一'..='鿿'
    )
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Excerpt {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=[u8]:a}", self.as_bytes());
    }
}
