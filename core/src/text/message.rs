//! The messages of a text's errors, in the terms of the text's author.

use core::fmt;

use super::error::{Cause, Expected, Record, StreamError, TextError};
use super::excerpt::Excerpt;
use super::spreadsheet;
use crate::base::{Error, Kind, Noun, Part};

const QUERY: Noun = Noun { one: "query", many: "queries" };
/// The advice for a text that seems to be of another format.
const HEADER_ADVICE: &str = "; a text begins with a header, the map's number of places and then \
                             the number of queries, and only # comments and titles with no digit \
                             may come before that";

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The remedies name methods of `MapParser`. The message of `Cause` leaves them out, so that
        // a program can name its own options instead.
        let remedy = match self.cause {
            Cause::NumbersOnLine { record: Record::BareQuery(_), .. } => "",
            Cause::NumbersOnLine { .. } => "; any_layout reads the numbers whatever their lines",
            Cause::Refused(Error::Unbalanced { .. }) => "; if that is meant, one_way walks it",
            _ => "",
        };
        write!(f, "line {}: {}{remedy}", self.line, self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Refused(error @ Error::PlaceCount { .. }) => write!(f, "{error}{HEADER_ADVICE}"),
            Self::Refused(error) => error.fmt(f),
            Self::NotANumber { expected, found } => {
                write!(f, "expected {expected}, found {found}{}", advice(expected, &found))
            }
            Self::MapCut { expected } | Self::TripCut { expected } => {
                write!(f, "expected {expected}, but the input ends")
            }
            Self::QueriesCut { given, announced } => {
                write!(f, "the input ends after {given} of {}", QUERY.counted(announced))
            }
            Self::LeftOver { found, announced } => write!(
                f,
                "expected the end of the input after {}, but the number {found} is left over",
                QUERY.counted(announced),
            ),
            Self::NumbersOnLine { record, found, needed } => write!(
                f,
                "this line has {}, but needs {needed}: {record}",
                Part::Numbers.noun().counted(found),
            ),
            Self::MixedSeparators => f.write_str(
                "expected the same separator between all three numbers; write each without one",
            ),
            Self::Abandoned => f.write_str("an earlier query went unanswered"),
        }
    }
}

/// How to mend a word that is no number, if its characters show what was meant.
fn advice(expected: Expected, word: &Excerpt) -> &'static str {
    let bytes = word.as_bytes();
    let is_digits_and = |others: &[u8]| {
        let is_other = |byte| others.iter().any(|other| other == byte);
        bytes.iter().any(u8::is_ascii_digit)
            && bytes.iter().all(|byte| byte.is_ascii_digit() || is_other(byte))
    };
    // The three bytes are Unicode's minus sign, U+2212.
    let has_sign = matches!(bytes, [b'+' | b'-', b'0'..=b'9', ..] | [0xe2, 0x88, 0x92, ..]);
    if bytes.contains(&0) {
        "; this is not text, or is UTF-16: save it as UTF-8"
    } else if spreadsheet::is_error_value(bytes) {
        "; this is a spreadsheet's error: mend the cell, or put a space after # for a comment"
    } else if matches!(expected, Expected::EndOfLine | Expected::End) {
        ""
    } else if matches!(bytes, [b'"', b'0'..=b'9', ..]) {
        "; write it without quotes"
    } else if is_digits_and(b"") {
        // A word of digits alone is refused only if it overflows.
        "; the largest number is 18446744073709551615"
    } else if has_sign {
        "; numbers have no sign"
    } else if is_digits_and(b".") {
        "; write a whole number, in digits alone"
    } else if is_digits_and(b",;_'.") {
        "; write it without separators"
    } else if is_digits_and(b"eE^*+.,") {
        "; write it out in digits"
    } else if matches!(expected, Expected::PlaceCount(_) | Expected::QueryCount) {
        HEADER_ADVICE
    } else {
        ""
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PlaceCount(kind) => write!(f, "the number of {}", kind.place().many),
            Self::QueryCount => f.write_str("the number of queries"),
            Self::Period { city } => write!(f, "the period of city {city}"),
            Self::Target { city } => write!(f, "a target of city {city}"),
            Self::ExitCount { room } => write!(f, "the number of exits of room {room}"),
            Self::Exit { room } => write!(f, "an exit of room {room}"),
            Self::City => f.write_str("a city"),
            Self::Day => f.write_str("a day"),
            Self::Moves => f.write_str("a move count"),
            Self::Steps => f.write_str("a step count"),
            Self::EndOfLine => f.write_str("the end of the line"),
            Self::End => f.write_str("the end of the input"),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Periods => f.write_str("a period for each city"),
            Self::Targets { city } => write!(f, "the targets of city {city}"),
            Self::Room { room } => write!(f, "how many exits room {room} has, and where they lead"),
            Self::Trip | Self::BareQuery(Kind::Portals) => {
                f.write_str("a city, a day and a move count")
            }
            Self::BareQuery(Kind::Maze) => f.write_str("a step count, without separators"),
            Self::Header => f.write_str(
                "the number of places and the number of queries, unless it holds the whole map",
            ),
            Self::Number => f.write_str("one number a line, since the first number stands alone"),
        }
    }
}

impl<R: fmt::Display, W: fmt::Display> fmt::Display for StreamError<R, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(error) => error.fmt(f),
            Self::Read(error) => write!(f, "cannot read the input: {error}"),
            Self::Write(error) => write!(f, "cannot write the answers: {error}"),
            Self::WriteZero => f.write_str("cannot write the answers: the output takes no more"),
            Self::EmptyBuffer => f.write_str("cannot read the input: the buffer for it is empty"),
        }
    }
}
