//! The characters beyond ASCII that separate numbers, told from their UTF-8 bytes.

/// What the bytes so far of a character are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Multibyte {
    /// It has Unicode's property White_Space.
    Space,
    /// The byte-order mark, U+FEFF.
    Mark,
    /// The beginning of either.
    Unfinished,
    Other,
}

impl Multibyte {
    /// The last byte is the lowest of `bytes`.
    pub(super) fn of(bytes: u32) -> Self {
        match bytes {
            0xc285 | 0xc2a0 // U+0085, U+00A0
            | 0xe1_9a80 // U+1680
            | 0xe2_8080..=0xe2_808a // U+2000 to U+200A
            | 0xe2_80a8 | 0xe2_80a9 | 0xe2_80af | 0xe2_819f // U+2028, U+2029, U+202F, U+205F
            | 0xe3_8080 => Self::Space, // U+3000
            0xef_bbbf => Self::Mark,
            0xc2 | 0xe1..=0xe3 | 0xef | 0xe19a | 0xe280 | 0xe281 | 0xe380 | 0xefbb => {
                Self::Unfinished
            }
            _ => Self::Other,
        }
    }
}
