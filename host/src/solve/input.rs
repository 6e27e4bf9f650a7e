//! Reads a text with the core's two parsers: first its map into an index, then its queries into
//! batches.

use std::path::Path;

use farwalk_core::text::{Cause, MapParser, QueryParser, TextError};
use farwalk_core::{Index, Kind, Queries};

use super::batch::Batch;
use super::memory::{self, Pages};
use super::source::Source;
use super::{chunks, cores, explain};
use crate::args::Map;
use crate::failure::{Failure, Outcome};

/// A map that takes no more reads than this, which is 1 MiB, is not worth another thread.
const READS_ON_ONE_CORE: u64 = 16;

/// The queries of a text, which are still to be read.
pub struct Input {
    pub source: Source,
    parser: QueryParser,
}

/// What an index is built for.
#[derive(PartialEq)]
pub enum Purpose {
    /// Only for answers, so the index may be that of a faster map with the same walks.
    Answers,
    /// For showing or packing too, so the index must be that of the map as it was given.
    AnyUse,
}

impl Input {
    /// Reads a contest input, which is a header, a map and then queries. Returns the map's index,
    /// and the queries.
    pub fn contest(kind: Kind, map: &Map, purpose: Purpose) -> Outcome<(Index<'static>, Self)> {
        let mut source = as_text(Source::open(map.text.file.as_deref())?)?;
        let parser = read_map(&mut source, kind, map, purpose)?;
        Self::build(parser, source, map)
    }

    /// Builds a map that is followed by nothing, or by exactly the announced queries.
    ///
    /// If the build may widen the map's lists, this also returns their lengths in the text.
    /// Otherwise that list is empty.
    pub fn map_alone(source: Source, kind: Kind, map: &Map) -> Outcome<(Index<'static>, Vec<u32>)> {
        let mut source = as_text(source)?;
        let mut parser = read_map(&mut source, kind, map, Purpose::AnyUse)?;
        let may_widen = kind == Kind::Portals || map.maze.one_way;
        let lens = if may_widen { memory::collect(parser.list_lens())? } else { Vec::new() };
        let (index, input) = Self::build(parser, source, map)?;
        input.skip_queries()?;
        Ok((index, lens))
    }

    /// Queries with no header, for a map of this kind and this many places.
    pub fn bare(argument: Option<&Path>, kind: Kind, places: u32) -> Outcome<Self> {
        let source = as_text(Source::open(argument)?)?;
        Ok(Self { source, parser: QueryParser::bare(kind, places) })
    }

    /// How many queries the header announced, or `None` for bare queries.
    pub fn expected_count(&self) -> Option<u64> {
        self.parser.expected_count()
    }

    /// Fills `batch` with the queries that one read completes, and says whether to read again. If
    /// it fails, the batch holds the queries before the fault.
    pub fn read(&mut self, batch: &mut Batch) -> Outcome<bool> {
        batch.clear();
        // Someone at a terminal is done when they have their last answer.
        if self.source.is_terminal && self.parser.is_complete() {
            return Ok(false);
        }
        self.parse_next_read(|queries| batch.extend(queries))?.map_err(|error| self.failure(error))
    }

    /// Builds the index of a map that has been read. The rest of `source` holds its queries.
    fn build(parser: Parser, source: Source, map: &Map) -> Outcome<(Index<'static>, Self)> {
        match parser.finish() {
            Ok((index, parser)) => Ok((index, Self { source, parser })),
            Err(error) => Err(explain::map_fault(&source.name, error, map.reading.max_slots())),
        }
    }

    /// Checks that the rest of the text holds all the announced queries, or none.
    fn skip_queries(mut self) -> Outcome {
        loop {
            match self.parse_next_read(|_| ())? {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(TextError { cause: Cause::QueriesCut { given: 0, .. }, .. }) => return Ok(()),
                Err(error) => return Err(self.failure(error)),
            }
        }
    }

    /// Gives `take` the queries that one read completes, and says whether to read again. The outer
    /// error is the source's, and the inner one is the text's.
    fn parse_next_read(
        &mut self,
        mut take: impl FnMut(Queries<'_>),
    ) -> Outcome<Result<bool, TextError>> {
        let take = |queries: Queries<'_>| {
            take(queries);
            Ok(())
        };
        let bytes = self.source.fill()?;
        if bytes.is_empty() {
            return Ok(self.parser.finish(take).map(|()| false));
        }
        Ok(self.parser.push(bytes, take).map(|taken| {
            self.source.bytes.consume(taken);
            true
        }))
    }

    fn failure(&self, error: TextError) -> Failure {
        match self.expected_count() {
            Some(_) => explain::text_fault(&self.source.name, error),
            None => explain::bare_query_fault(&self.source.name, error),
        }
    }
}

type Parser = MapParser<'static, Pages>;

/// The source as UTF-8 text. An image is refused.
fn as_text(mut source: Source) -> Outcome<Source> {
    if source.is_image()? {
        let why = "this is an image, not text; `farwalk query IMAGE` answers from one";
        return Err(source.name.failure(why));
    }
    source.decoded()
}

/// A parser with the options of the command line.
fn new_parser(kind: Kind, map: &Map, purpose: Purpose) -> Parser {
    let mut parser = MapParser::new(kind, Pages::leaked())
        .start_at(map.maze.start.unwrap_or(1))
        .any_periods(map.reading.max_slots())
        .on_cores(cores::on_each);
    if map.maze.one_way {
        parser = parser.one_way(map.reading.max_slots());
    }
    if map.reading.any_layout {
        parser = parser.any_layout();
    }
    if purpose == Purpose::Answers {
        parser = parser.for_answers_only();
    }
    parser
}

/// Reads to the end of the map, or of the text.
fn read_map(source: &mut Source, kind: Kind, map: &Map, purpose: Purpose) -> Outcome<Parser> {
    let mut parser = new_parser(kind, map, purpose);
    for reads in 0.. {
        if reads == READS_ON_ONE_CORE && source.is_file && cores::spare() > 0 {
            chunks::push_map(source, &mut parser)?;
        }
        let bytes = source.fill()?;
        let len = bytes.len();
        let taken = parser
            .push(bytes)
            .map_err(|error| explain::map_fault(&source.name, error, map.reading.max_slots()))?;
        source.bytes.consume(taken);
        // The loop goes past a complete map to the first query or the text's end. Otherwise the
        // sizes of the reads would decide which of two faults is met first. On a terminal it stops
        // at the map's end, because another read would wait for the user.
        let is_past_map = taken < len || len == 0;
        if is_past_map || (source.is_terminal && parser.is_complete()) {
            break;
        }
    }
    Ok(parser)
}
