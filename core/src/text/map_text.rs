//! The state machine that reads a header and a map, and then builds the index.
//!
//! It is a [`MapParser`](super::MapParser) without the arena, which each call lends to it. So a
//! [`Solver`](super::Solver) can keep one arena for input after input.

use super::error::{Cause, TextError};
use super::feeder::{Consumer, Feeder};
use super::line_rule::LineRule;
use super::map_consumer::PartialMap;
use super::prescan::Prescan;
use super::queries::QueryParser;
use super::run::RunBuffer;
use super::scanner::Scanner;
use crate::base::lifecycle::Lifecycle;
use crate::base::{Arena, Budget, FAST, Kind, Progress};
use crate::map::{BuildOptions, Draft, Layout};

/// The options that the methods of a [`MapParser`](super::MapParser) set.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    build: BuildOptions,
    is_any_layout: bool,
    is_for_answers_only: bool,
}

/// How far a header and a map have been read and built.
pub(super) struct MapText {
    pub(super) feeder: Feeder,
    pub(super) map: PartialMap,
    pub(super) options: Options,
    /// The first fault, which every later call gives again.
    failure: Option<TextError>,
}

impl MapText {
    pub(super) fn new(kind: Kind, options: Options, scanner: Scanner) -> Self {
        let rule = if options.is_any_layout { LineRule::Free } else { LineRule::Undecided };
        Self {
            feeder: Feeder::new(scanner, rule),
            map: PartialMap::new(kind),
            options,
            failure: None,
        }
    }

    pub(super) fn change_build_options(&mut self, change: impl FnOnce(&mut BuildOptions)) {
        change(&mut self.options.build);
        self.check_options();
    }

    pub(super) fn allow_any_layout(&mut self) {
        self.options.is_any_layout = true;
        self.feeder.rule = LineRule::Free;
        self.check_options();
    }

    pub(super) fn build_for_answers_only(&mut self) {
        self.options.is_for_answers_only = true;
        self.check_options();
    }

    /// Passes the options to the draft, if it has begun. An option that cannot be met, or that is
    /// set after the build has begun, fails the parser.
    fn check_options(&mut self) {
        if !matches!(self.map.lifecycle, Lifecycle::Empty)
            && let Err(error) = self.map.configure(&self.options.build)
        {
            self.fail(Cause::Refused(error));
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.map.wanted() == 0 && self.feeder.is_confirmed()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Takes bytes up to the end of the map, and says how many.
    pub(super) fn push(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        bytes: &[u8],
    ) -> Result<usize, TextError> {
        self.repeat_failure()?;
        let mut rest = bytes;
        let mut buffer = RunBuffer::new();
        while !rest.is_empty() && !self.is_complete() {
            let mut consumer = self.map.consumer(arena, &self.options.build);
            let fed = self.feeder.feed(&mut rest, &mut buffer, &mut consumer);
            fed.map_err(|cause| self.fail(cause))?;
        }
        Ok(bytes.len() - rest.len())
    }

    /// Pushes a chunk in three parts: its head, the run that was scanned ahead, and what is left.
    pub(super) fn push_prescanned(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        chunk: &Prescan<'_>,
    ) -> Result<usize, TextError> {
        let (head, tail) = chunk.bytes.split_at_checked(chunk.head_len).unwrap_or_default();
        let taken_of_head = self.push(arena, head)?;

        let mut rest = tail;
        let mut consumer = self.map.consumer(arena, &self.options.build);
        let fed = self.feeder.feed_prescanned(chunk, &mut rest, &mut consumer);
        fed.map_err(|cause| self.fail(cause))?;
        let taken_of_run = tail.len() - rest.len();

        Ok(taken_of_head + taken_of_run + self.push(arena, rest)?)
    }

    /// Takes the bytes after a complete map that announces no queries, and says how many. They may
    /// hold only white space and comments. After any other map, it takes none.
    pub(super) fn push_trailer(&mut self, bytes: &[u8]) -> Result<usize, TextError> {
        if self.map.query_count != Some(0) || !self.is_complete() {
            return Ok(0);
        }
        self.feeder.scanner.expect_end(bytes, 0).map_err(|cause| self.fail(cause))?;
        Ok(bytes.len())
    }

    /// Takes a step of the build. The first step ends the map's text.
    pub(super) fn step(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: u32,
    ) -> Result<Progress, TextError> {
        self.repeat_failure()?;
        if matches!(self.map.lifecycle, Lifecycle::Empty | Lifecycle::Receiving(_)) {
            self.end_text(arena)?;
        }
        self.map.lifecycle.step(arena, budget).map_err(|error| self.fail(Cause::Refused(error)))
    }

    /// Takes all the steps of the build that are left.
    pub(super) fn finish(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<Layout, TextError> {
        let _ = self.step(arena, Budget::UNLIMITED)?;
        self.map.lifecycle.finish(arena).map_err(|error| self.fail(Cause::Refused(error)))
    }

    /// The parser of the queries that follow the map, which has this many places.
    pub(super) fn query_parser(&self, places: u32) -> QueryParser {
        let rule = match (self.feeder.rule, self.map.kind) {
            // Step counts may share lines: each is a whole query, and the header has counted them.
            (LineRule::RecordPerLine, Kind::Maze) => LineRule::Free,
            (rule, _) => rule,
        };
        let feeder = Feeder::new(self.feeder.scanner.clone(), rule);
        QueryParser::new(feeder, self.map.kind, places, self.map.query_count)
    }

    /// Ends the last word and line, checks that the map is whole, and readies it for the build.
    fn end_text(&mut self, arena: &mut (impl Arena + ?Sized)) -> Result<(), TextError> {
        self.push(arena, self.feeder.scanner.terminator())?;
        // `push` takes nothing after a complete map, so a word that follows the map is ended here.
        if self.feeder.scanner.is_within_a_word() {
            self.push_trailer(b" ")?;
        }
        if !self.is_complete() {
            let expected = self.map.consumer(arena, &self.options.build).expected();
            return Err(self.fail(Cause::MapCut { expected }));
        }
        if FAST
            && self.options.is_for_answers_only
            && let Ok(Draft::Portals(draft)) = self.map.lifecycle.draft()
        {
            draft.shorten_chain_for(self.map.query_count.unwrap_or(0), arena);
        }
        Ok(())
    }

    fn repeat_failure(&self) -> Result<(), TextError> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Stores a fault on the current line, unless one is stored already. Returns the stored one.
    fn fail(&mut self, cause: Cause) -> TextError {
        *self.failure.get_or_insert(self.feeder.error(cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_chunk_is_not_scanned_twice() {
        let mut text = MapText::new(Kind::Maze, Options::default(), Scanner::with_header());
        let (mut arena, mut scratch, chunk) = ([0; 400], [0; 600], "1 7\r\n".repeat(200));
        text.push(&mut arena, b"500 0\n").unwrap();
        let mut prescan = Prescan::new(chunk.as_bytes(), &mut scratch);
        // Scanning this instead would fail.
        let spoilt = chunk.replacen("7", "x", 100);
        prescan.bytes = spoilt.as_bytes();
        assert_eq!(text.push_prescanned(&mut arena, &prescan).is_ok(), FAST);
        assert_eq!(text.map.wanted() == 600, FAST);
    }

    #[test]
    fn a_plain_map_is_scanned_in_blocks_in_every_layout() {
        for (header, room) in [("5000 0\n", "1 7\n"), ("5000\n0\n", "1\n7\n"), ("5000 0 ", "1 7 ")]
        {
            let mut text = MapText::new(Kind::Maze, Options::default(), Scanner::with_header());
            let (mut arena, rooms) = ([0; 5000], room.repeat(5000));
            text.push(&mut arena, header.as_bytes()).unwrap();
            assert_eq!(text.push(&mut arena, rooms.as_bytes()), Ok(rooms.len()));
            assert!(text.is_complete());
            assert_eq!(text.feeder.scanner.bytes_taken_singly < rooms.len() / 20, FAST, "{room:?}");
        }
    }
}
