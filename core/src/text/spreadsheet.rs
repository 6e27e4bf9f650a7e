//! Recognises a spreadsheet's error values, such as `#N/A` and `#DIV/0!`.
//!
//! They begin with `#`, as comments do. Taken for a comment, one would drop its row, and each later
//! answer would stand beside the wrong query.

/// The error values that end in no `!` or `?`, in several languages, without their `#`.
const UNMARKED: [&str; 9] =
    ["N/A", "N/B", "N/D", "NV", "I/T", "Н/Д", "PUUTTUU", "NENÍ_K_DISPOZICI", "GETTING_DATA"];

/// Whether `word` is an error value. Spreadsheets translate these, so most are known by their
/// shape: `#`, a name in capitals, and `!` or `?`.
pub(super) fn is_error_value(word: &[u8]) -> bool {
    match word {
        [b'#', name @ .., b'!' | b'?'] => {
            name.len() >= 3 && name.iter().all(|&byte| may_be_in_name(byte))
        }
        [b'#', name @ ..] => UNMARKED.iter().any(|known| known.bytes().eq(name.iter().copied())),
        _ => false,
    }
}

/// Whether the name of an error value may hold this byte. The `0` is for `#DIV/0!`. The bytes above
/// ASCII are those of UTF-8's two-byte characters, such as accented, Greek and Cyrillic letters.
pub(super) fn may_be_in_name(byte: u8) -> bool {
    matches!(byte, b'A'..=b'Z' | b'0' | b'/' | b'_' | b'.' | 0x80..=0xdf)
}
