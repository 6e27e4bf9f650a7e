//! The blocking driver over the parsers.

use core::fmt;
use core::ops::Range;

use embedded_io::{Read, Write};

use super::batch::BATCH;
use super::decimal;
use super::error::{StreamError, refused_on};
use super::map::MapParser;
use super::queries::QueryParser;
use super::scanner::Scanner;
use crate::ground::io::uninterrupted;
use crate::ground::{Arena, Kind};
use crate::map::{Index, Queries};

/// Reads a contest input, or bare queries, from a blocking stream.
///
/// [`solve`](Self::solve) is the whole job, and the other methods are its steps. Bytes read
/// past the last query stay in the buffer, so one reader can solve input after input, and lines
/// are counted on. An error leaves it somewhere in the faulty input: make a new reader then, which
/// is free if you lend each one `&mut input`. A read that is interrupted is tried again.
///
/// ```
/// use farwalk_core::Kind;
/// use farwalk_core::text::{MapParser, Reader};
///
/// let (mut buffer, mut arena, mut output) = ([0; 16], [0; 20], [0; 4]);
/// let mut reader = Reader::new("2 2  1 2  1 1  7 1000".as_bytes(), &mut buffer);
/// let index = reader.read_map(MapParser::new(Kind::Maze, &mut arena))?;
/// assert_eq!((index.places(), reader.expected_count()), (2, Some(2)));
/// reader.answer_all(&index, &mut output[..])?;
/// assert_eq!(&output, b"2\n1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'b, R> {
    input: R,
    buffer: &'b mut [u8],
    unread: Range<usize>,
    has_ended: bool,
    queries: QueryParser,
}

impl<'b, R: Read> Reader<'b, R> {
    /// A `buffer` of one byte does for a UART, and 64 KiB suits a file. With an empty one, reading
    /// gives [`StreamError::EmptyBuffer`].
    pub fn new(input: R, buffer: &'b mut [u8]) -> Self {
        let queries = QueryParser::announced(Scanner::with_header(), Kind::Maze, 0, 0);
        Self { input, buffer, unread: 0..0, has_ended: false, queries }
    }

    /// Reads a map, builds it in `arena`, and writes the answer to each query on a line.
    ///
    /// It flushes before it waits for input, and returns after the last answer, since a UART or
    /// a terminal never ends. [`expect_end`](Self::expect_end) checks the rest.
    ///
    /// # Errors
    ///
    /// The first fault in the text or of a stream. The answers before it have been written.
    pub fn solve<W: Write>(
        &mut self,
        kind: Kind,
        arena: &mut (impl Arena + ?Sized),
        output: W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        let index = self.build(MapParser::new(kind, arena))?;
        self.answer_all(&index, output)
    }

    /// [`solve`](Self::solve) on a port that goes both ways, such as a UART that cannot be split.
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve).
    pub fn solve_duplex(
        &mut self,
        kind: Kind,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<(), StreamError<R::Error, R::Error>>
    where
        R: Write,
    {
        let index = self.build(MapParser::new(kind, arena))?;
        self.answer_to(&index, (), |port, ()| port)
    }

    /// Reads a header and a map with `parser`, and builds the index.
    ///
    /// # Errors
    ///
    /// The first fault in the text or of the input.
    pub fn read_map<'a, A: Arena + ?Sized>(
        &mut self,
        parser: MapParser<'a, A>,
    ) -> Result<Index<'a>, StreamError<R::Error>> {
        self.build(parser)
    }

    /// The first half of [`read_map`](Self::read_map), for a caller who wants to look at `parser`
    /// or to build in steps. Call that afterwards.
    ///
    /// # Errors
    ///
    /// As [`read_map`](Self::read_map).
    pub fn receive_map<A: Arena + ?Sized>(
        &mut self,
        parser: &mut MapParser<'_, A>,
    ) -> Result<(), StreamError<R::Error>> {
        self.receive(parser)
    }

    /// Goes on to the queries behind a map that `parser` has [received](Self::receive_map), and
    /// leaves the build to the caller. So another thread can read them meanwhile. It says whether
    /// it did, which needs a complete map whose build has not begun.
    pub fn expect_queries<A: Arena + ?Sized>(&mut self, parser: &MapParser<'_, A>) -> bool {
        parser.text.early_queries().map(|queries| self.queries = queries).is_some()
    }

    /// Takes what follows for bare queries, to a map of this many cities or rooms.
    pub fn expect_bare(&mut self, kind: Kind, places: u32) {
        self.queries = QueryParser::bare(kind, places);
    }

    /// How many queries the header announced. Bare queries have none.
    pub fn expected_count(&self) -> Option<u64> {
        self.queries.expected_count()
    }

    /// The parser of the queries, which knows how far they have come.
    pub fn queries(&self) -> &QueryParser {
        &self.queries
    }

    /// The input. Bytes that are read from it here are lost to the reader.
    pub fn input_mut(&mut self) -> &mut R {
        &mut self.input
    }

    /// Reads at most once, hands the queries that this completes to `answer`, and says whether
    /// more are to come. Flush between calls, and no answer waits for later input.
    ///
    /// # Errors
    ///
    /// The first fault in the text or of the input, or the error from `answer` as
    /// [`StreamError::Write`].
    pub fn read_queries<W>(
        &mut self,
        mut answer: impl FnMut(Queries<'_>) -> Result<(), W>,
    ) -> Result<bool, StreamError<R::Error, W>> {
        self.step(|_, queries| answer(queries).map_err(StreamError::Write))
    }

    /// Reads the queries, and writes the answer to each on a line. There are none before
    /// [`read_map`](Self::read_map) or [`expect_bare`](Self::expect_bare).
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve).
    pub fn answer_all<W: Write>(
        &mut self,
        index: &Index<'_>,
        output: W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        self.answer_to(index, output, |_, output| output)
    }

    /// Reads to the end of the input, which must hold nothing more but white space and comments.
    /// Queries that are still unread are checked, and dropped.
    ///
    /// # Errors
    ///
    /// The first fault in the text or of the input.
    pub fn expect_end(&mut self) -> Result<(), StreamError<R::Error>> {
        while self.push_once(|_, _| Ok(()))? {}
        Ok(())
    }

    #[inline]
    fn receive<A: Arena + ?Sized, W>(
        &mut self,
        parser: &mut MapParser<'_, A>,
    ) -> Result<(), StreamError<R::Error, W>> {
        parser.text.scanner.follow(self.queries.scanner());
        while !parser.is_complete() && self.fill()? {
            self.unread.start += parser.push(self.unread_bytes())?;
        }
        Ok(())
    }

    fn build<'a, A: Arena + ?Sized, W>(
        &mut self,
        mut parser: MapParser<'a, A>,
    ) -> Result<Index<'a>, StreamError<R::Error, W>> {
        self.receive(&mut parser)?;
        let layout = parser.build()?;
        let index;
        (index, self.queries) = parser.into_parts(layout)?;
        Ok(index)
    }

    /// `output` picks the stream to write to: the input itself, or the `other`.
    fn answer_to<O, W: Write>(
        &mut self,
        index: &Index<'_>,
        mut other: O,
        output: impl for<'s> Fn(&'s mut R, &'s mut O) -> &'s mut W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        let mut answers = [0; BATCH];
        loop {
            let line = self.queries.line();
            let more = self.step(|input, queries| {
                let answers = answers.get_mut(..queries.len()).unwrap_or_default();
                index.answer(queries, answers).map_err(refused_on(line))?;
                decimal::write(answers, output(input, &mut other))
            });
            let flushed = uninterrupted(|| output(&mut self.input, &mut other).flush());
            let more = more?;
            flushed.map_err(StreamError::Write)?;
            if !more {
                return Ok(());
            }
        }
    }

    /// [`push_once`](Self::push_once), unless the last query has come. Says whether more are to.
    fn step<W>(
        &mut self,
        answer: impl FnMut(&mut R, Queries<'_>) -> Result<(), StreamError<R::Error, W>>,
    ) -> Result<bool, StreamError<R::Error, W>> {
        Ok(!self.queries.is_complete() && self.push_once(answer)? && !self.queries.is_complete())
    }

    /// Gives the query parser what is unread, or the end. Says whether the input goes on.
    fn push_once<W>(
        &mut self,
        mut answer: impl FnMut(&mut R, Queries<'_>) -> Result<(), StreamError<R::Error, W>>,
    ) -> Result<bool, StreamError<R::Error, W>> {
        let goes_on = self.fill()?;
        let answer = |queries: Queries<'_>| answer(&mut self.input, queries);
        if !goes_on {
            return self.queries.finish(answer).map(|()| false);
        }
        let bytes = self.buffer.get(self.unread.clone()).unwrap_or_default();
        self.unread.start += self.queries.push(bytes, answer)?;
        Ok(true)
    }

    /// Says whether there are unread bytes, after reading if there were none.
    fn fill<W>(&mut self) -> Result<bool, StreamError<R::Error, W>> {
        if self.unread.is_empty() && !self.has_ended {
            if self.buffer.is_empty() {
                return Err(StreamError::EmptyBuffer);
            }
            let len = uninterrupted(|| self.input.read(self.buffer)).map_err(StreamError::Read)?;
            self.unread = 0..len.min(self.buffer.len());
            self.has_ended = self.unread.is_empty();
        }
        Ok(!self.has_ended)
    }

    fn unread_bytes(&self) -> &[u8] {
        self.buffer.get(self.unread.clone()).unwrap_or_default()
    }
}

impl<R> fmt::Debug for Reader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("unread_bytes", &self.unread.len())
            .field("has_ended", &self.has_ended)
            .finish_non_exhaustive()
    }
}
