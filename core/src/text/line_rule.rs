//! The line rule: where a text may break its lines, and where it must.
//!
//! A missing or extra number would shift all the numbers after it, and could make another valid
//! map. Checking the line of each number turns that mistake into an error.

use super::gap::Gap;

/// How the numbers of a text must be laid out in lines. The header's line decides it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LineRule {
    /// The header's line has not ended yet.
    Undecided,
    /// Each [`Record`](super::Record) stands alone on its line.
    RecordPerLine,
    /// Each number stands alone on its line.
    NumberPerLine,
    /// Lines may break anywhere.
    Free,
}

impl LineRule {
    /// How many numbers a header has.
    pub(super) const HEADER_LEN: u64 = 2;

    /// The rule of a text whose header's line has this many numbers, and ends before the map does.
    pub(super) fn after_header_line(numbers: u64) -> Option<Self> {
        match numbers {
            1 => Some(Self::NumberPerLine),
            Self::HEADER_LEN => Some(Self::RecordPerLine),
            _ => None,
        }
    }

    /// Whether `gap` may stand before a number. `begins_record` says whether that number is the
    /// first of its record.
    #[inline]
    pub(super) fn allows(self, gap: Gap, begins_record: bool) -> bool {
        match self {
            Self::Undecided => !gap.has_break(),
            Self::RecordPerLine => gap.has_break() == begins_record,
            Self::NumberPerLine => gap.has_break(),
            Self::Free => true,
        }
    }
}
