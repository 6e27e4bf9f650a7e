//! Text in, answers out, over blocking streams: a loop that reads into a [`Solver`].

use core::ops::Range;
use core::{fmt, mem};

use embedded_io::{Read, Write};

use super::decimal;
use super::error::{StreamError, TextError};
use super::map::MapParser;
use super::scanner::Scanner;
use super::solver::Solver;
use crate::base::io::uninterrupted;
use crate::base::{Arena, Kind};

/// Solves contest inputs from a blocking stream.
///
/// Bytes read past the last query stay in the buffer, so one reader can solve input after input,
/// and the line numbers continue. An error leaves the reader somewhere in the faulty input, so make
/// a new reader then. To keep the stream for that, lend each reader `&mut input`. A read that is
/// interrupted is tried again.
///
/// ```
/// use farwalk_core::{Kind, text::Reader};
///
/// let maze = "3 1\n1 2\n2 1 3\n1 2\n2\n";
/// let portals = "2 1\n1 1\n2\n1\n1 0 7\n";
/// let input = [maze, portals].concat();
/// let mut buffer = [0; 64];
/// let mut reader = Reader::new(input.as_bytes(), &mut buffer);
///
/// let mut arena = [0; 100];
/// let mut answer = [0; 2];
/// reader.solve(Kind::Maze, &mut arena, &mut answer[..])?;
/// assert_eq!(&answer, b"3\n");
/// reader.solve(Kind::Portals, &mut arena, &mut answer[..])?;
/// assert_eq!(&answer, b"2\n");
/// reader.expect_end()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'b, R> {
    input: R,
    buffer: &'b mut [u8],
    /// The part of the buffer that has been read from the input, but not parsed.
    unread: Range<usize>,
    has_ended: bool,
    /// The scanner as the last input left it.
    scanner: Scanner,
    /// How many queries the last input had, for the message if more follow.
    last_query_count: u64,
}

impl<'b, R: Read> Reader<'b, R> {
    /// A `buffer` of one byte is enough for a UART, and 64 KiB suits a file. With an empty one,
    /// reading gives [`StreamError::EmptyBuffer`].
    pub fn new(input: R, buffer: &'b mut [u8]) -> Self {
        Self {
            input,
            buffer,
            unread: 0..0,
            has_ended: false,
            scanner: Scanner::bare(),
            last_query_count: 0,
        }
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
        self.drive(&mut Solver::new(kind, arena), output, |_, output| output)
    }

    /// Does as [`solve`](Self::solve), with the arena and the options of a parser.
    ///
    /// # Errors
    ///
    /// Those of [`solve`](Self::solve).
    pub fn solve_with<W: Write>(
        &mut self,
        parser: MapParser<'_, impl Arena + ?Sized>,
        output: W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        self.drive(&mut parser.into(), output, |_, output| output)
    }

    /// Does as [`solve`](Self::solve), but writes the answers to the input's own port. That suits a
    /// UART that cannot be split.
    ///
    /// # Errors
    ///
    /// Those of [`solve`](Self::solve).
    pub fn solve_duplex(
        &mut self,
        kind: Kind,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<(), StreamError<R::Error, R::Error>>
    where
        R: Write,
    {
        self.drive(&mut Solver::new(kind, arena), (), |port, ()| port)
    }

    /// Reads to the end of the input, which must hold nothing more but white space and comments.
    ///
    /// # Errors
    ///
    /// The first fault in the text or of the input.
    pub fn expect_end(&mut self) -> Result<(), StreamError<R::Error>> {
        loop {
            let has_more = self.fill()?;
            let bytes = if has_more {
                self.buffer.get(mem::take(&mut self.unread)).unwrap_or_default()
            } else {
                self.scanner.terminator()
            };
            let checked = self.scanner.expect_end(bytes, self.last_query_count);
            checked.map_err(|cause| TextError { line: self.scanner.line(), cause })?;
            if !has_more {
                return Ok(());
            }
        }
    }

    /// Reads into `solver` until its input is complete. `pick_output` chooses the stream for the
    /// answers: the input's own port, or the `other` stream.
    fn drive<O, W: Write>(
        &mut self,
        solver: &mut Solver<'_, impl Arena + ?Sized>,
        mut other: O,
        pick_output: impl for<'s> Fn(&'s mut R, &'s mut O) -> &'s mut W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        solver.continue_from(&self.scanner);
        loop {
            if let Some(queries) = solver.completed_queries() {
                self.scanner = queries.feeder.scanner.clone();
                self.last_query_count = queries.expected_count().unwrap_or(0);
                return Ok(());
            }
            let has_more = self.fill()?;
            let output = pick_output(&mut self.input, &mut other);
            let deliver = |answers: &[u32]| decimal::write(answers, output);
            let taken = if has_more {
                solver.push(self.buffer.get(self.unread.clone()).unwrap_or_default(), deliver)
            } else {
                solver.finish(deliver).map(|()| 0)
            };
            // The flush comes first, so that the answers before a fault go out too.
            let flushed = uninterrupted(|| output.flush());
            self.unread.start += taken?;
            flushed.map_err(StreamError::Write)?;
        }
    }

    /// Reads from the input if no bytes are unread. Returns `false` once the input has ended.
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
}

impl<R> fmt::Debug for Reader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("unread_bytes", &self.unread.len())
            .field("has_ended", &self.has_ended)
            .finish_non_exhaustive()
    }
}
