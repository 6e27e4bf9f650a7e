//! Drives the two parsers: bytes → `MapParser` → index, and bytes → `QueryParser` → batches.

use std::path::Path;

use farwalk_core::text::{Cause, MapParser, QueryParser, Record, TextError};
use farwalk_core::{Error, Index, Kind, MAX_LINKS, Queries};

use super::batch::Batch;
use super::memory::{self, Pages};
use super::source::Source;
use super::{chunks, cores};
use crate::args::Map;
use crate::failure::{Failure, Name, Outcome};

/// A map that takes no more reads than this is not worth a thread.
const READS_ALONE: u64 = 4;

/// The queries of a text.
pub struct Input {
    pub source: Source,
    parser: QueryParser,
}

/// What an index is built for.
#[derive(PartialEq)]
pub enum Purpose {
    /// It may then be that of a faster map with the same answers.
    Answers,
    Showing,
}

impl Input {
    /// Builds the map of a contest input. Its queries come next.
    pub fn contest(kind: Kind, map: &Map, purpose: Purpose) -> Outcome<(Index<'static>, Self)> {
        let mut source = text(Source::open(map.text.file.as_deref())?)?;
        let parser = read_map(&mut source, kind, map, purpose)?;
        Self::after(parser, source, map)
    }

    /// Builds a map, and gives the lengths of its lists in the text too. Nothing may follow it, or
    /// exactly the announced queries.
    pub fn map_alone(source: Source, kind: Kind, map: &Map) -> Outcome<(Index<'static>, Vec<u32>)> {
        let mut source = text(source)?;
        let mut parser = read_map(&mut source, kind, map, Purpose::Showing)?;
        let may_widen = kind == Kind::Portals || map.maze.one_way;
        let lens = if may_widen { memory::collect(parser.list_lens())? } else { Vec::new() };
        let (index, mut input) = Self::after(parser, source, map)?;
        loop {
            match input.push(|_| ())? {
                Ok(true) => {}
                Ok(false) | Err(TextError { cause: Cause::QueriesCut { given: 0, .. }, .. }) => {
                    return Ok((index, lens));
                }
                Err(error) => return Err(explain(&input.source.name, error)),
            }
        }
    }

    pub fn bare(argument: Option<&Path>, kind: Kind, places: u32) -> Outcome<Self> {
        Ok(Self { source: text(Source::open(argument)?)?, parser: QueryParser::bare(kind, places) })
    }

    fn after(parser: Parser, source: Source, map: &Map) -> Outcome<(Index<'static>, Self)> {
        let (index, parser) = parser.finish().map_err(|error| refuse(&source.name, error, map))?;
        Ok((index, Self { source, parser }))
    }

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
        self.push(|queries| batch.extend(queries))?
            .map_err(|error| explain(&self.source.name, error))
    }

    /// The outer error is the source's, and the inner one the text's.
    fn push(&mut self, mut take: impl FnMut(Queries<'_>)) -> Outcome<Result<bool, TextError>> {
        let take = |queries: Queries<'_>| {
            take(queries);
            Ok(())
        };
        Ok(match self.source.fill()? {
            [] => self.parser.finish(take).map(|()| false),
            bytes => self.parser.push(bytes, take).map(|taken| {
                self.source.bytes.consume(taken);
                true
            }),
        })
    }
}

pub type Parser = MapParser<'static, Pages>;

fn text(mut source: Source) -> Outcome<Source> {
    if source.is_image()? {
        let why = "this is an image, not text; `farwalk query IMAGE` answers from one";
        return Err(source.name.failure(why));
    }
    source.decoded()
}

/// Reads to the end of the map, or of the text.
fn read_map(source: &mut Source, kind: Kind, map: &Map, purpose: Purpose) -> Outcome<Parser> {
    let mut parser = MapParser::new(kind, Pages::for_good())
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
    // A portal map is read too soon for other cores to help.
    let may_share = kind == Kind::Maze && source.is_file;
    // This goes on to the first query, so that no chunking changes which of two faults is met first.
    for reads in 0.. {
        if reads == READS_ALONE && may_share && cores::spare() > 0 {
            chunks::push_map(source, &mut parser)?;
        }
        let bytes = source.fill()?;
        let (len, pushed) = (bytes.len(), parser.push(bytes));
        let taken = pushed.map_err(|error| refuse(&source.name, error, map))?;
        source.bytes.consume(taken);
        if taken < len || len == 0 || source.is_terminal && parser.is_complete() {
            break;
        }
    }
    Ok(parser)
}

/// A fault of a map, with the limit that it would pass.
fn refuse(name: &Name, error: TextError, map: &Map) -> Failure {
    let allowed = map.reading.max_slots();
    let limit = match error.cause {
        Cause::Refused(Error::TooWide { slots, .. }) if slots <= MAX_LINKS.into() => {
            format!(", but --max-slots allows {allowed}")
        }
        Cause::Refused(Error::TooUneven { .. }) if allowed < MAX_LINKS => {
            ", which is all that --max-slots allows".to_owned()
        }
        Cause::Refused(Error::TooWide { .. } | Error::TooUneven { .. }) => {
            format!(", but no map may have more than {MAX_LINKS}, whatever --max-slots says")
        }
        _ => return explain(name, error),
    };
    name.failure_on(error.line, format_args!("{}{limit}", error.cause))
}

/// A fault of a text, with the option that would let it pass.
fn explain(name: &Name, TextError { line, cause, .. }: TextError) -> Failure {
    let way_on = match cause {
        Cause::NumbersOnLine { record: Record::BareQuery(_), .. } => "",
        Cause::NumbersOnLine { .. } => "; --any-layout reads the numbers whatever their lines",
        Cause::Refused(Error::Unbalanced { .. }) => "; if that is meant, --one-way walks it",
        _ => "",
    };
    name.failure_on(line, format_args!("{cause}{way_on}"))
}
