//! The errors of reading a text. Their messages are in `message`.

use super::excerpt::Excerpt;
use crate::base::{Error, Kind};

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
    /// A word was `found` that is not a number from 0 to 2^64 − 1. A spreadsheet's error value,
    /// such as `#N/A`, is such a word.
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
    /// Nothing more in the input.
    End,
}

/// What stands alone on a line, under [the line rule](super#the-line-rule).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Record {
    /// The periods of all cities.
    Periods,
    /// The targets of `city`.
    Targets { city: u32 },
    /// The number of exits of `room`, and the rooms that they lead to.
    Room { room: u32 },
    /// A trip that a header has announced.
    Trip,
    /// A query in a text that has no header. No option frees its lines.
    BareQuery(Kind),
    /// The header's two numbers. Its line may hold more only if it holds the whole map.
    Header,
    /// Any one number, in a text whose first number stands alone on its line.
    Number,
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

impl core::error::Error for TextError {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        if let Cause::Refused(error) = &self.cause { Some(error) } else { None }
    }
}

/// A stream's error need not be `'static`, and so cannot be a source itself. Its message is part of
/// this error's, and its source is this error's source.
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
