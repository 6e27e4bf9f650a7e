//! The gap between two numbers: its white space, separators and comments, summed up in a byte.

use bytemuck::{Pod, Zeroable};

/// A set of flags: whether a gap holds a line break, a comma and a semicolon.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Gap(u8);

impl Gap {
    pub(super) const BLANK: Self = Self(0);
    pub(super) const BREAK: Self = Self(1);
    const COMMA: Self = Self(2);
    const SEMICOLON: Self = Self(4);

    /// The gap with one more byte in it.
    #[inline]
    pub(super) fn with_byte(self, byte: u8) -> Self {
        let Self(more) = match byte {
            b'\n' | b'\r' => Self::BREAK,
            b',' => Self::COMMA,
            b';' => Self::SEMICOLON,
            _ => Self::BLANK,
        };
        Self(self.0 | more)
    }

    #[inline(always)]
    pub(super) fn break_if(has_break: bool) -> Self {
        if has_break { Self::BREAK } else { Self::BLANK }
    }

    #[inline(always)]
    pub(super) fn with_comma_if(self, has_comma: bool) -> Self {
        if has_comma { self.with_byte(b',') } else { self }
    }

    /// Whether the number after the gap begins a line.
    #[inline(always)]
    pub(super) fn has_break(self) -> bool {
        self.0 & Self::BREAK.0 != 0
    }

    #[inline(always)]
    pub(super) fn has_comma(self) -> bool {
        self.0 & Self::COMMA.0 != 0
    }
}
