//! A file or standard input: as bytes, as text, and as a map with its queries.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;

use embedded_io_adapters::std::FromStd;
use encoding_rs_io::DecodeReaderBytes;
use farwalk_core::text::{MapParser, Reader, StreamError};
use farwalk_core::{Index, Kind, Queries};

use crate::args::Map;
use crate::failure::{Failure, Name, Outcome};
use crate::memory::Pages;
use crate::output::Output;

/// Large enough that system calls cost little, and small enough to stay in the cache.
const BUFFER_LEN: usize = 64 << 10;

/// `None` stands for standard input.
pub fn file_path(argument: Option<&Path>) -> Option<&Path> {
    argument.filter(|path| path.as_os_str() != "-")
}

pub struct Source {
    pub name: Name,
    pub bytes: Box<dyn BufRead + Send>,
    is_terminal: bool,
}

impl Source {
    pub fn open(argument: Option<&Path>) -> Outcome<Self> {
        let Some(path) = file_path(argument) else {
            return Ok(Self::new(Name::new("<stdin>"), io::stdin()));
        };
        let name = Name::new(path);
        let file = File::open(path).map_err(|error| name.unreadable(error))?;
        Ok(Self::new(name, file))
    }

    fn new(name: Name, stream: impl Read + IsTerminal + Send + 'static) -> Self {
        Self { name, is_terminal: stream.is_terminal(), bytes: Box::new(BufReader::new(stream)) }
    }

    /// Turns UTF-16 with a byte-order mark into UTF-8.
    pub fn into_text(mut self) -> Outcome<(Name, Box<dyn Read + Send>)> {
        // The decoder waits for three bytes, which would stall a first query such as "5\n".
        let text: Box<dyn Read + Send> = match self.bytes.fill_buf() {
            Ok([0xfe | 0xff, ..]) => Box::new(DecodeReaderBytes::new(self.bytes)),
            Ok([]) => Box::new(io::empty()),
            Ok(_) => self.bytes,
            Err(error) => return Err(self.name.unreadable(error)),
        };
        Ok((self.name, text))
    }
}

/// The core's reader, with its errors in the user's terms.
pub struct Input {
    pub name: Name,
    reader: Reader<'static, FromStd<Box<dyn Read + Send>>>,
    is_terminal: bool,
}

impl Input {
    pub fn open(argument: Option<&Path>) -> Outcome<Self> {
        let source = Source::open(argument)?;
        let is_terminal = source.is_terminal;
        let (name, text) = source.into_text()?;
        // A process has one input, until it exits.
        let buffer = vec![0; BUFFER_LEN].leak();
        Ok(Self { name, reader: Reader::new(FromStd::new(text), buffer), is_terminal })
    }

    /// Opens an input, and builds its map in `arena`.
    pub fn with_map<'a>(kind: Kind, map: &Map, arena: &'a mut Pages) -> Outcome<(Self, Index<'a>)> {
        let mut input = Self::open(map.text.file.as_deref())?;
        let parser = MapParser::new(kind, arena).start_at(map.start.unwrap_or(1));
        let index = input.reader.read_map(parser).map_err(|error| input.explain(error, never))?;
        Ok((input, index))
    }

    pub fn bare(argument: Option<&Path>, kind: Kind, places: u32) -> Outcome<Self> {
        let mut input = Self::open(argument)?;
        input.reader.expect_bare(kind, places);
        Ok(input)
    }

    pub fn expected_count(&self) -> Option<u64> {
        self.reader.expected_count()
    }

    /// Prints the answer to each query.
    pub fn answer_all(mut self, index: &Index<'_>, output: &mut Output) -> Outcome {
        let answered = self.reader.answer_all(index, FromStd::new(output));
        answered.map_err(|error| self.explain(error, Failure::of_output))?;
        self.expect_end()
    }

    /// Hands on each batch of queries, and flushes before it waits for more.
    pub fn for_each_batch(
        mut self,
        output: &mut Output,
        mut answer: impl FnMut(Queries<'_>, &mut Output) -> Outcome,
    ) -> Outcome {
        loop {
            let more = self.read_once(|queries| answer(queries, output))?;
            output.flush().map_err(Failure::of_output)?;
            if !more {
                return self.expect_end();
            }
        }
    }

    /// Hands on the queries that one read completes, and says whether more are to come.
    pub fn read_once(&mut self, answer: impl FnMut(Queries<'_>) -> Outcome) -> Outcome<bool> {
        self.reader.read_queries(answer).map_err(|error| self.explain(error, |failure| failure))
    }

    pub fn expect_end(mut self) -> Outcome {
        // Someone at a terminal is done when they have their last answer.
        if self.is_terminal {
            return Ok(());
        }
        self.reader.expect_end().map_err(|error| self.explain(error, never))
    }

    fn explain<W>(&self, error: StreamError<io::Error, W>, of_output: fn(W) -> Failure) -> Failure {
        match error {
            StreamError::Text(error) => self.name.failure_on(error.line, error.cause),
            StreamError::Read(error) => self.name.unreadable(error),
            StreamError::Write(error) => of_output(error),
            _ => Failure::of_output(io::ErrorKind::WriteZero.into()),
        }
    }
}

fn never(impossible: Infallible) -> Failure {
    match impossible {}
}
