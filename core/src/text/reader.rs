//! The blocking loop over a [`Solver`].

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
/// Bytes read past the last query stay in the buffer, so one reader can solve input after input, and
/// lines are counted on. An error leaves it somewhere in the faulty input: make a new reader then,
/// which is free if you lend each one `&mut input`. A read that is interrupted is tried again.
pub struct Reader<'b, R> {
    input: R,
    buffer: &'b mut [u8],
    unread: Range<usize>,
    has_ended: bool,
    /// Where the last input ended, and how many queries it had.
    end: Scanner,
    queries: u64,
}

impl<'b, R: Read> Reader<'b, R> {
    /// A `buffer` of one byte does for a UART, and 64 KiB suits a file. With an empty one, reading
    /// gives [`StreamError::EmptyBuffer`].
    pub fn new(input: R, buffer: &'b mut [u8]) -> Self {
        Self { input, buffer, unread: 0..0, has_ended: false, end: Scanner::bare(), queries: 0 }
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

    /// [`solve`](Self::solve), with the arena and the options of a parser.
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve).
    pub fn solve_with<W: Write>(
        &mut self,
        parser: MapParser<'_, impl Arena + ?Sized>,
        output: W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        self.drive(&mut parser.into(), output, |_, output| output)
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
        self.drive(&mut Solver::new(kind, arena), (), |port, ()| port)
    }

    /// Reads to the end of the input, which must hold nothing more but white space and comments.
    ///
    /// # Errors
    ///
    /// The first fault in the text or of the input.
    pub fn expect_end(&mut self) -> Result<(), StreamError<R::Error>> {
        loop {
            let goes_on = self.fill()?;
            let unread = self.buffer.get(mem::take(&mut self.unread)).filter(|_| goes_on);
            let checked =
                self.end.expect_end(unread.unwrap_or(self.end.terminator()), self.queries);
            checked.map_err(|cause| TextError { line: self.end.line(), cause })?;
            if !goes_on {
                return Ok(());
            }
        }
    }

    /// `output` picks the stream to write to: the input itself, or the `other`.
    fn drive<O, W: Write>(
        &mut self,
        solver: &mut Solver<'_, impl Arena + ?Sized>,
        mut other: O,
        output: impl for<'s> Fn(&'s mut R, &'s mut O) -> &'s mut W,
    ) -> Result<(), StreamError<R::Error, W::Error>> {
        solver.follow(&self.end);
        loop {
            if let Some(rest) = solver.rest() {
                (self.end, self.queries) =
                    (rest.scanner.clone(), rest.expected_count().unwrap_or(0));
                return Ok(());
            }
            let goes_on = self.fill()?;
            let output = output(&mut self.input, &mut other);
            let deliver = |answers: &[u32]| decimal::write(answers, output);
            let pushed = match self.buffer.get(self.unread.clone()) {
                Some(unread) if goes_on => solver.push(unread, deliver),
                _ => solver.finish(deliver).map(|()| 0),
            };
            // The answers before a fault go out too.
            let flushed = uninterrupted(|| output.flush());
            self.unread.start += pushed?;
            flushed.map_err(StreamError::Write)?;
        }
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
}

impl<R> fmt::Debug for Reader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("unread_bytes", &self.unread.len())
            .field("has_ended", &self.has_ended)
            .finish_non_exhaustive()
    }
}
