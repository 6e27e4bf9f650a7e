//! What is wrong with a text, in its author's terms.

use core::fmt;

use super::excerpt::Excerpt;
use crate::base::{Error, Kind, Noun, Part};

const QUERY: Noun = Noun { one: "query", many: "queries" };
const HEADER: &str = "; a text begins with a header, the map's number of places and then the \
                      number of queries, and only # comments may come before that";

/// A fault in a text, and where it is. `Display` gives `line 4: `, the cause, and the option of
/// [`MapParser`](super::MapParser) that would let it pass.
///
/// ```
/// use farwalk_core::{Kind, text::MapParser};
///
/// let error = MapParser::new(Kind::Maze, &mut [0; 20]).push(b"2 1\n1 3\n").unwrap_err();
/// assert_eq!(error.line, 2);
/// assert_eq!(error.to_string(), "line 2: room 1 leads to room 3, but there are only 2 rooms");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct TextError {
    /// Counted from 1. For a fault of the map as a whole, it is the map's last line.
    pub line: u64,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Cause {
    /// The numbers were read, but a builder or a query refuses them.
    Refused(Error),
    /// A word was `found` that is not a number from 0 to 2^64 − 1.
    NotANumber { expected: Expected, found: Excerpt },
    /// The input ends within the header or the map.
    MapCut { expected: Expected },
    /// The input ends within a trip.
    TripCut { expected: Expected },
    /// The input ends after `given` whole queries, of those `announced`.
    QueriesCut { given: u64, announced: u64 },
    /// A number was `found` after all the queries `announced`.
    LeftOver { found: u64, announced: u64 },
    /// A line has `found` numbers, where its `record` has `needed`.
    NumbersOnLine { record: Record, found: u64, needed: u64 },
    /// A bare query has different separators between its numbers, so one may lie within a number.
    MixedSeparators,
    /// The caller failed to take a batch of queries, so those after it are out of step.
    Abandoned,
}

/// What should have come next in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Expected {
    /// The header's number of cities or rooms.
    PlaceCount(Kind),
    /// The header's number of queries.
    QueryCount,
    /// The period of `city`.
    Period { city: u32 },
    /// A target of `city`.
    Target { city: u32 },
    /// The number of exits of `room`.
    ExitCount { room: u32 },
    /// An exit of `room`.
    Exit { room: u32 },
    /// A trip's city.
    City,
    /// A trip's day.
    Day,
    /// A trip's number of moves.
    Moves,
    /// A maze query.
    Steps,
    /// Nothing more on the line.
    EndOfLine,
    /// Nothing.
    End,
}

/// What stands alone on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Record {
    /// The periods of all cities.
    Periods,
    /// The targets of `city`.
    Targets { city: u32 },
    /// The number of exits of `room`, and those.
    Room { room: u32 },
    /// A trip that a header has announced.
    Trip,
    /// A query in a text that has no header. No option frees its lines.
    BareQuery(Kind),
}

/// Why a [`Reader`](super::Reader) stopped. `R` is the input's error, and `W` the output's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StreamError<R, W = core::convert::Infallible> {
    /// The text is faulty.
    Text(TextError),
    /// The input failed.
    Read(R),
    /// The output failed.
    Write(W),
    /// The output took no bytes, and gave no error.
    WriteZero,
    /// The reader was lent a buffer of no bytes.
    EmptyBuffer,
}

impl<R, W> From<TextError> for StreamError<R, W> {
    fn from(error: TextError) -> Self {
        Self::Text(error)
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way_on = match self.cause {
            Cause::NumbersOnLine { record: Record::BareQuery(_), .. } => "",
            Cause::NumbersOnLine { .. } => "; any_layout reads the numbers whatever their lines",
            Cause::Refused(Error::Unbalanced { .. }) => "; if that is meant, one_way walks it",
            _ => "",
        };
        write!(f, "line {}: {}{way_on}", self.line, self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Refused(error @ Error::PlaceCount { .. }) => write!(f, "{error}{HEADER}"),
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

/// How to mend a word, where its looks tell.
fn advice(expected: Expected, word: &Excerpt) -> &'static str {
    let bytes = word.as_bytes();
    let digits_and = |others: &[u8]| {
        let is_other = |byte| others.iter().any(|other| other == byte);
        bytes.iter().any(u8::is_ascii_digit)
            && bytes.iter().all(|byte| byte.is_ascii_digit() || is_other(byte))
    };
    let has_sign = matches!(bytes, [b'+' | b'-', b'0'..=b'9', ..] | [0xe2, 0x88, 0x92, ..]);
    match expected {
        _ if bytes.contains(&0) => "; this is not text, or is UTF-16: save it as UTF-8",
        Expected::EndOfLine | Expected::End => "",
        _ if matches!(bytes, [b'"', b'0'..=b'9', ..]) => "; write it without quotes",
        _ if digits_and(b"") => "; the largest number is 18446744073709551615",
        _ if has_sign => "; numbers have no sign",
        _ if digits_and(b".") => "; write a whole number, in digits alone",
        _ if digits_and(b",;_'.") => "; write it without separators",
        _ if digits_and(b"eE^*+.,") => "; write it out in digits",
        Expected::PlaceCount(_) | Expected::QueryCount => HEADER,
        _ => "",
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

impl core::error::Error for TextError {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        if let Cause::Refused(error) = &self.cause { Some(error) } else { None }
    }
}

/// A stream's error may borrow, and so cannot be a source. Its message and its source stand for it.
impl<R: core::error::Error, W: core::error::Error> core::error::Error for StreamError<R, W> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Text(error) => Some(error),
            Self::Read(error) => error.source(),
            Self::Write(error) => error.source(),
            Self::WriteZero | Self::EmptyBuffer => None,
        }
    }
}
