//! Recognises Unicode's white space beyond ASCII, from its UTF-8 bytes as they arrive.

/// What a multibyte character is, judged by its bytes so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Multibyte {
    /// A character with Unicode's property White_Space.
    Space,
    /// The byte-order mark, U+FEFF.
    ByteOrderMark,
    /// The beginning of a space or of the mark.
    Unfinished,
    Other,
}

impl Multibyte {
    /// `bytes` holds the character's bytes so far, with the latest in its lowest byte.
    pub(super) fn of(bytes: u32) -> Self {
        match bytes {
            0xc285 | 0xc2a0 // U+0085, U+00A0
            | 0xe1_9a80 // U+1680
            | 0xe2_8080..=0xe2_808a // U+2000 to U+200A
            | 0xe2_80a8 | 0xe2_80a9 | 0xe2_80af | 0xe2_819f // U+2028, U+2029, U+202F, U+205F
            | 0xe3_8080 => Self::Space, // U+3000
            0xef_bbbf => Self::ByteOrderMark,
            0xc2 | 0xe1..=0xe3 | 0xef | 0xe19a | 0xe280 | 0xe281 | 0xe380 | 0xefbb => {
                Self::Unfinished
            }
            _ => Self::Other,
        }
    }
}
