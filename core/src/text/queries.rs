//! The parser of a contest input's queries, or of bare queries, which have no header.

use super::error::{Cause, TextError};
use super::feeder::Feeder;
use super::line_rule::LineRule;
use super::query_consumer::{QueryBatch, QueryState};
use super::run::RunBuffer;
use super::scanner::Scanner;
use crate::base::Kind;
use crate::map::Queries;

/// Parses queries from chunks cut anywhere, checks them, and hands them on in batches.
///
/// [`MapParser::finish`](super::MapParser::finish) gives the parser for a contest input's queries.
/// This one answers bare queries from the index of a maze of three rooms in a row:
///
/// ```
/// use farwalk_core::Queries;
/// use farwalk_core::text::QueryParser;
/// # use farwalk_core::{Kind, Maze, text::MapParser};
/// # let mut arena = [0; Maze::arena_len(3, 4)];
/// # let mut map = MapParser::new(Kind::Maze, &mut arena);
/// # map.push(b"3 0\n1 2\n2 1 3\n1 2\n")?;
/// # let (index, _) = map.finish()?;
///
/// let mut rooms = Vec::new();
/// let mut answer = |queries: Queries<'_>| {
///     let mut answers = vec![0; queries.len()];
///     index.answer(queries, &mut answers)?;
///     rooms.extend(answers);
///     Ok::<(), Box<dyn std::error::Error>>(())
/// };
///
/// // The queries are 2 and 1000. The second is cut, and no line end follows it.
/// let mut parser = QueryParser::bare(index.kind(), index.places());
/// parser.push(b"2\n10", &mut answer)?;
/// parser.push(b"00", &mut answer)?;
/// parser.finish(&mut answer)?;
/// assert_eq!(rooms, [3, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct QueryParser {
    pub(super) feeder: Feeder,
    state: QueryState,
    /// The first fault, which every later call gives again.
    failure: Option<TextError>,
}

impl QueryParser {
    /// A parser of bare queries, exactly one a line and with no header, for a map of this many
    /// cities or rooms.
    pub fn bare(kind: Kind, places: u32) -> Self {
        let announced = None;
        // With no header to count them, only the lines keep `1,000,000` from being three queries.
        Self::new(Feeder::new(Scanner::bare(), LineRule::RecordPerLine), kind, places, announced)
    }

    pub(super) fn new(feeder: Feeder, kind: Kind, places: u32, announced: Option<u64>) -> Self {
        Self { feeder, state: QueryState::new(kind, places, announced), failure: None }
    }

    /// How many queries the header announced, or `None` for bare queries.
    pub fn expected_count(&self) -> Option<u64> {
        self.state.announced
    }

    /// Whether all the announced queries have arrived. That is never so for bare ones.
    pub fn is_complete(&self) -> bool {
        self.state.is_complete()
    }

    /// Takes bytes and says how many: all, unless the last query ends among them. `answer` gets
    /// the queries that they complete, in batches that are never empty.
    ///
    /// Pushing more once it [is complete](Self::is_complete) checks that nothing is left over.
    ///
    /// # Errors
    ///
    /// The first fault in the text, once the queries before it have been handed on. Every later
    /// call gives the same error.
    ///
    /// An error of `answer` is passed on, and every later call then gives [`Cause::Abandoned`].
    pub fn push<E: From<TextError>>(
        &mut self,
        bytes: &[u8],
        answer: impl FnMut(Queries<'_>) -> Result<(), E>,
    ) -> Result<usize, E> {
        if let Some(error) = self.failure {
            return Err(error.into());
        }
        if !self.is_complete() {
            return self.push_queries(bytes, answer);
        }
        match self.feeder.scanner.expect_end(bytes, self.state.given) {
            Ok(()) => Ok(bytes.len()),
            Err(cause) => Err(self.fail(cause).into()),
        }
    }

    /// Says that the input has ended, which may complete one more query.
    ///
    /// # Errors
    ///
    /// Those of [`push`](Self::push), and [`Cause::TripCut`] or [`Cause::QueriesCut`].
    pub fn finish<E: From<TextError>>(
        &mut self,
        answer: impl FnMut(Queries<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.push(self.feeder.scanner.terminator(), answer)?;
        let cause = if self.state.is_within_a_query() {
            Cause::TripCut { expected: self.state.expected() }
        } else if let Some(announced) = self.state.announced
            && !self.is_complete()
        {
            Cause::QueriesCut { given: self.state.given, announced }
        } else {
            return Ok(());
        };
        Err(self.feeder.error(cause).into())
    }

    /// Fills batch after batch, until the bytes or the announced queries end, or a fault comes.
    fn push_queries<E: From<TextError>>(
        &mut self,
        bytes: &[u8],
        mut answer: impl FnMut(Queries<'_>) -> Result<(), E>,
    ) -> Result<usize, E> {
        let mut rest = bytes;
        let mut buffer = RunBuffer::new();
        let mut batch = QueryBatch::new(&mut self.state);
        while !rest.is_empty() && !batch.state.is_complete() {
            let fed = self.feeder.feed(&mut rest, &mut buffer, &mut batch);
            let is_last = fed.is_err() || rest.is_empty() || batch.state.is_complete();
            if (is_last || batch.is_full())
                && let Err(error) = batch.hand_on(&mut answer)
            {
                self.fail(Cause::Abandoned);
                return Err(error);
            }
            if let Err(cause) = fed {
                return Err(self.fail(cause).into());
            }
        }
        Ok(bytes.len() - rest.len())
    }

    /// Stores a fault on the current line as the parser's failure, and returns it.
    fn fail(&mut self, cause: Cause) -> TextError {
        *self.failure.insert(self.feeder.error(cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::FAST;

    #[test]
    fn plain_queries_are_scanned_in_blocks_if_that_is_switched_on() {
        for (kind, line) in [
            (Kind::Maze, "123456789012\n"),
            (Kind::Maze, "7\r\n"),
            (Kind::Portals, "5 1000000000000000000\t18446744073709551615\n"),
            (Kind::Portals, "1, 2, 3\n"),
        ] {
            let free =
                QueryParser::new(Feeder::new(Scanner::bare(), LineRule::Free), kind, 5, Some(5000));
            for mut parser in [QueryParser::bare(kind, 5), free] {
                let text = line.repeat(5000);
                parser.push(text.as_bytes(), |_| Ok::<(), TextError>(())).unwrap();
                assert_eq!(parser.state.given, 5000);
                let is_mostly_in_blocks =
                    parser.feeder.scanner.bytes_taken_singly < text.len() / 20;
                assert_eq!(is_mostly_in_blocks, FAST, "{line:?}");
            }
        }
    }
}
