//! Which ASCII characters separate numbers.

/// The separator for a run in which only white space separates numbers. A space is a blank anyway.
pub(super) const NO_SEPARATOR: u8 = b' ';

/// Which of the comma and the semicolon separate numbers, as white space always does.
///
/// A header decides it by what stands between its two numbers. So in a text that is separated by
/// spaces, `1,000` is an error and not two numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    /// Both do, since the text has no header.
    Both,
    /// Both do so far, since the header's first number has not begun.
    BeforeHeader,
    /// Whichever comes before the header's second number will be the only one.
    WithinHeader,
    Only(u8),
    Neither,
}

impl Separator {
    /// Notes that a number begins.
    #[inline]
    pub(super) fn begin_number(&mut self) {
        *self = match *self {
            Self::BeforeHeader => Self::WithinHeader,
            Self::WithinHeader => Self::Neither,
            decided => decided,
        };
    }

    /// Whether `byte` separates numbers. Within the header, a comma or a semicolon becomes the
    /// text's separator.
    pub(super) fn accept(&mut self, byte: u8) -> bool {
        match (byte, *self) {
            (b' ' | b'\t'..=b'\r', _) | (b',' | b';', Self::Both | Self::BeforeHeader) => true,
            (b',' | b';', Self::WithinHeader) => {
                *self = Self::Only(byte);
                true
            }
            _ => *self == Self::Only(byte),
        }
    }

    /// The one byte that a run takes as a blank besides white space. It is `None` until the header
    /// has decided, and no run may begin before then.
    #[inline]
    pub(super) fn for_runs(self) -> Option<u8> {
        match self {
            Self::BeforeHeader | Self::WithinHeader => None,
            // Semicolons between bare queries' numbers are left to the byte scanner.
            Self::Both => Some(b','),
            Self::Only(byte) => Some(byte),
            Self::Neither => Some(NO_SEPARATOR),
        }
    }
}
