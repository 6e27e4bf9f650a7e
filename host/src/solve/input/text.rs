//! A text as a map and its queries, with its faults in the user's terms.

use std::convert::Infallible;
use std::io;
use std::path::Path;

use embedded_io_adapters::std::FromStd;
use farwalk_core::text::{Cause, Expected, MapParser, OffLine, Reader, StreamError, TextError};
use farwalk_core::{Error, Index, Kind, MAX_LINKS, Queries};

use super::ahead::{Ahead, MANY_QUERIES};
use super::proofreader::{Proofreader, Purpose};
use super::source::Source;
use super::{chunks, foreign};
use crate::args::Map;
use crate::failure::{Failure, Name, Outcome};
use crate::solve::cores;
use crate::solve::memory::{self, Pages};

/// Large enough that system calls cost little, and small enough to stay in the cache.
const BUFFER_LEN: usize = 64 << 10;

pub struct Input {
    name: Name,
    kind: Kind,
    /// Bare queries have none.
    purpose: Option<Purpose>,
    reader: Reader<'static, FromStd<Proofreader>>,
    is_terminal: bool,
    is_file: bool,
    ahead: Ahead,
    /// For the message about a map that needs more.
    max_slots: u32,
}

impl Input {
    /// Opens a contest input, and builds its map in `arena`. The queries come next. Unless the index
    /// `is_shown` to someone, it may be that of a faster map with the same answers.
    pub fn contest<'a>(
        kind: Kind,
        map: &Map,
        arena: &'a mut Pages,
        is_shown: bool,
    ) -> Outcome<(Self, Index<'a>)> {
        let source = Source::open(map.text.file.as_deref())?;
        let mut input = Self::new(source, kind, Some(Purpose::MapAndQueries))?;
        let parser = input.parser(map, arena);
        let mut parser = if is_shown { parser } else { parser.for_answers_only() };
        input.receive_map(&mut parser)?;
        if !input.reader.expect_queries(&parser) {
            let index = input.read_map(parser)?;
            return Ok((input, index));
        }
        let built;
        if input.expected_count() >= Some(MANY_QUERIES) && input.is_worth_more_cores() {
            (built, input.ahead) =
                Ahead::during(|| parser.finish(), &mut |take| input.read_once(take));
        } else {
            built = parser.finish();
        }
        let (index, _) = built.map_err(|error| input.explain(error.into()))?;
        Ok((input, index))
    }

    /// Builds a map in `arena`, and also gives the periods in its text. What follows the map is read
    /// only if its lines leave a doubt.
    pub fn map_alone<'a>(
        source: Source,
        kind: Kind,
        map: &Map,
        arena: &'a mut Pages,
    ) -> Outcome<(Index<'a>, Vec<u32>)> {
        let mut input = Self::new(source, kind, Some(Purpose::MapAlone))?;
        let mut parser = input.parser(map, arena);
        input.receive_map(&mut parser)?;
        let periods = parser.periods().collect();
        let index = input.read_map(parser)?;
        input.confirm_map().map(|()| (index, periods))
    }

    pub fn bare(argument: Option<&Path>, kind: Kind, places: u32) -> Outcome<Self> {
        let mut input = Self::new(Source::open(argument)?, kind, None)?;
        input.reader.expect_bare(kind, places);
        Ok(input)
    }

    fn new(source: Source, kind: Kind, purpose: Option<Purpose>) -> Outcome<Self> {
        let Source { is_terminal, is_file, .. } = source;
        let (name, text) = source.into_text()?;
        let text = Proofreader::new(text, purpose.map(|purpose| (kind, purpose)));
        // A process has one input, until it exits.
        let reader = Reader::new(FromStd::new(text), vec![0; BUFFER_LEN].leak());
        Ok(Self {
            name,
            kind,
            purpose,
            reader,
            is_terminal,
            is_file,
            ahead: Ahead::default(),
            max_slots: 0,
        })
    }

    fn parser<'a>(&mut self, map: &Map, arena: &'a mut Pages) -> MapParser<'a, Pages> {
        self.max_slots = map.widening.max_slots();
        MapParser::new(self.kind, arena)
            .start_at(map.start.room.unwrap_or(1))
            .any_periods(self.max_slots)
            .on_cores(cores::on_each)
    }

    fn receive_map(&mut self, parser: &mut MapParser<'_, Pages>) -> Outcome {
        if self.is_worth_more_cores() {
            let beyond = chunks::push_map(self.proofreader(), parser);
            let beyond = beyond.map_err(|error| self.name.unreadable(error))?;
            self.proofreader().put_back(beyond);
        }
        self.reader.receive_map(parser).map_err(|error| self.explain(error))
    }

    /// A portal map is read and built too soon for them. Under a limit, a thread could take memory
    /// that the build needs.
    fn is_worth_more_cores(&self) -> bool {
        self.kind == Kind::Maze && self.is_file && memory::is_unlimited() && cores::spare() > 0
    }

    fn read_map<'a>(&mut self, parser: MapParser<'a, Pages>) -> Outcome<Index<'a>> {
        self.reader.read_map(parser).map_err(|error| self.explain(error))
    }

    /// A map whose lines are off is the one meant only if nothing follows it, or its queries do.
    fn confirm_map(&mut self) -> Outcome {
        let rest = self.reader.expect_end();
        if self.proofreader().map_agrees() {
            return Ok(());
        }
        let has_queries = self.reader.queries().has_begun();
        match (rest, self.proofreader().first_off()) {
            (Ok(()), _) => {}
            (Err(StreamError::Text(TextError { cause: Cause::QueriesCut { .. }, .. })), _)
                if !has_queries => {}
            (Err(StreamError::Text(error)), Some(off)) if self.edge_list(error.cause).is_none() => {
                let why = format_args!("this line has {off}, and the rest does not fit: {error}");
                return Err(self.name.failure_on(off.line, why));
            }
            (Err(error), _) => return Err(self.explain(error)),
        }
        self.warn_of_typo();
        Ok(())
    }

    pub fn expected_count(&self) -> Option<u64> {
        self.reader.expected_count()
    }

    /// Hands on the queries that one read completes, and says whether more are to come.
    pub fn read_once(&mut self, mut take: impl FnMut(Queries<'_>)) -> Outcome<bool> {
        if let Some(more) = self.ahead.hand_on(&mut take) {
            return more;
        }
        let more = self.reader.read_queries(|queries| {
            take(queries);
            Ok(())
        });
        more.map_err(|error| self.explain(error))
    }

    /// Call it after the last answer is out, since it waits for the input to end.
    pub fn finish(mut self) -> Outcome {
        // Someone at a terminal is done when they have their last answer.
        if !self.is_terminal {
            self.reader.expect_end().map_err(|error| self.explain(error))?;
        }
        self.warn_of_typo();
        Ok(())
    }

    fn proofreader(&mut self) -> &mut Proofreader {
        self.reader.input_mut().inner_mut()
    }

    fn typo(&mut self) -> Option<OffLine> {
        let has_queries = self.reader.queries().has_begun();
        self.proofreader().typo(has_queries)
    }

    fn warn_of_typo(&mut self) {
        if let Some(off) = self.typo() {
            let what = format_args!(
                "this line has {off}; the numbers are read in order, whatever their lines"
            );
            self.name.warn_on(off.line, what);
        }
    }

    fn explain(&mut self, error: StreamError<io::Error, Infallible>) -> Failure {
        let error = match error {
            StreamError::Text(error) => error,
            StreamError::Read(error) => return self.name.unreadable(error),
            other => return self.name.failure(other),
        };
        let TextError { line, cause, .. } = error;
        if let Some(what) = foreign::describe(self.proofreader().head()) {
            return self.name.failure_on(line, what);
        }
        if let Cause::Refused(Error::TooWide { slots, .. }) = cause {
            let limit = match slots <= MAX_LINKS.into() {
                true => format!("--max-slots allows {}", self.max_slots),
                false => {
                    format!("no map may have more than {MAX_LINKS}, whatever --max-slots says")
                }
            };
            return self.name.failure_on(line, format_args!("{cause}, but {limit}"));
        }
        let hint = self
            .edge_list(cause)
            .or_else(|| self.likely_typo(error).map(|off| format!("line {} has {off}", off.line)));
        match hint {
            Some(hint) => self.name.failure_on(line, format_args!("{cause}; {hint}")),
            None => self.name.failure_on(line, cause),
        }
    }

    fn edge_list(&mut self, cause: Cause) -> Option<String> {
        // A maze with one exit a room has two numbers a line too, but those lines agree.
        let is_no_maze = self.proofreader().first_off().is_some()
            || matches!(
                cause,
                Cause::Refused(Error::PlaceCount { .. })
                    | Cause::NotANumber { expected: Expected::PlaceCount(_), .. }
            );
        let is_maze_wanted = self.kind == Kind::Maze && self.purpose.is_some();
        foreign::describe_edge_list(self.proofreader().head())
            .filter(|_| is_maze_wanted && is_no_maze)
    }

    /// The line that may have put the numbers out of step, and so led to this error.
    fn likely_typo(&mut self, error: TextError) -> Option<OffLine> {
        let is_of_numbers = match error.cause {
            Cause::Refused(Error::OutOfMemory { .. }) => false,
            Cause::Refused(_) | Cause::MapCut { .. } => true,
            Cause::QueriesCut { .. } | Cause::LeftOver { .. } => true,
            _ => false,
        };
        let off = match self.purpose? {
            Purpose::MapAndQueries => self.typo(),
            Purpose::MapAlone => self.proofreader().first_off(),
        };
        off.filter(|off| is_of_numbers && off.line <= error.line)
    }
}
