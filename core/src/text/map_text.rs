//! How far a header and a map have been read and built. The map is in an arena, which this does
//! not borrow.

use super::error::{Cause, Expected, Record, TextError};
use super::gap::Gap;
use super::prescan::Prescan;
use super::queries::QueryParser;
use super::run::{BATCH, Run};
use super::scanner::{Number, Scanner};
use crate::base::lifecycle::Lifecycle;
use crate::base::{Arena, Error, FAST, Kind, Progress};
use crate::map::{BuildOptions, Draft, Layout};

/// What the methods of a [`MapParser`](super::MapParser) ask for.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub(super) build: BuildOptions,
    pub(super) is_layout_free: bool,
    pub(super) is_for_answers_only: bool,
}

pub(super) struct MapText {
    kind: Kind,
    pub(super) options: Options,
    pub(super) scanner: Scanner,
    /// The draft begins with the header's first number.
    pub(super) lifecycle: Lifecycle<Draft>,
    /// The header's second number.
    queries: Option<u64>,
    /// Whether the header stands alone on its line, once that is known.
    is_header_alone: Option<bool>,
    /// The numbers that the line has beyond its record. They are counted for the message.
    surplus: u64,
    failure: Option<TextError>,
}

impl MapText {
    pub(super) fn new(kind: Kind, options: Options, scanner: Scanner) -> Self {
        let (lifecycle, queries, is_header_alone) = (Lifecycle::Empty, None, None);
        Self {
            kind,
            options,
            scanner,
            lifecycle,
            queries,
            is_header_alone,
            surplus: 0,
            failure: None,
        }
    }

    /// An option that cannot be met, or that comes too late, is a fault of the text.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Options)) {
        change(&mut self.options);
        if !matches!(self.lifecycle, Lifecycle::Empty) && self.failure.is_none() {
            let outcome = self.apply_options().map_err(Cause::Refused);
            self.note(outcome);
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        let is_line_whole =
            self.surplus == 0 && (self.scanner.has_line_ended() || !self.has_lines());
        self.wanted() == 0 && is_line_whole
    }

    pub(super) fn check(&self) -> Result<(), TextError> {
        self.failure.map_or(Ok(()), Err)
    }

    pub(super) fn push(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        bytes: &[u8],
    ) -> Result<usize, TextError> {
        let (mut rest, mut numbers, mut gaps) = (bytes, [0; BATCH], [Gap::BLANK; BATCH]);
        while self.failure.is_none() && !rest.is_empty() && !self.is_complete() {
            let numbers = numbers.get_mut(..BATCH.min(self.longest_run())).unwrap_or_default();
            let is_taken = (self.scanner.peek(rest, numbers, &mut gaps))
                .is_some_and(|run| self.take_run(arena, &run, &mut rest));
            if !is_taken && self.failure.is_none() {
                let outcome = self.take_next(arena, &mut rest);
                self.note(outcome);
            }
        }
        self.check().map(|()| bytes.len() - rest.len())
    }

    /// As [`push`](Self::push), which it falls back on wherever the scan ahead is of no use.
    pub(super) fn push_prescanned(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        chunk: &Prescan<'_>,
    ) -> Result<usize, TextError> {
        let (head, mut rest) = chunk.bytes.split_at_checked(chunk.head_len).unwrap_or_default();
        let (taken, rest_len) = (self.push(arena, head)?, rest.len());
        if (1..=self.longest_run()).contains(&chunk.run.numbers.len())
            && self.scanner.point().is_some_and(|at| at.gap.has_break() == chunk.begins_line)
        {
            self.take_run(arena, &chunk.run, &mut rest);
        }
        Ok(taken + (rest_len - rest.len()) + self.push(arena, rest)?)
    }

    /// Follows a push that has taken `taken` of `bytes`. If the map is all there is to be, it takes
    /// the others too, and checks that they are blank.
    pub(super) fn push_rest(&mut self, bytes: &[u8], taken: usize) -> Result<usize, TextError> {
        if self.queries != Some(0) || !self.is_complete() {
            return Ok(taken);
        }
        let outcome = self.scanner.expect_end(bytes.get(taken..).unwrap_or_default(), 0);
        self.note(outcome);
        self.check().map(|()| bytes.len())
    }

    /// Takes a step of the build. The first says that the map's text has ended.
    pub(super) fn step(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: u32,
    ) -> Result<Progress, TextError> {
        if matches!(self.lifecycle, Lifecycle::Empty | Lifecycle::Receiving(_)) {
            self.end(arena)?;
        }
        self.check()?;
        let progress = self.lifecycle.step(arena, budget).map_err(|error| self.refused(error));
        progress.inspect_err(|&error| self.failure = Some(error))
    }

    /// Takes all the steps that are left.
    pub(super) fn finish(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<Layout, TextError> {
        let _ = self.step(arena, u32::MAX)?;
        self.lifecycle.finish(arena).map_err(|error| self.refused(error))
    }

    /// The parser for what follows a map of this many places.
    #[inline]
    pub(super) fn queries(&self, places: u32) -> QueryParser {
        let record = (self.has_lines() && self.kind == Kind::Portals).then_some(Record::Trip);
        QueryParser::new(self.scanner.clone(), self.kind, places, self.queries, record)
    }

    /// Whether the line rule holds.
    fn has_lines(&self) -> bool {
        self.is_header_alone == Some(true) && !self.options.is_layout_free
    }

    /// At least this many numbers are still to come.
    fn wanted(&self) -> usize {
        match (&self.lifecycle, self.queries) {
            (_, None) => 1,
            (Lifecycle::Receiving(draft), Some(_)) => draft.wanted() as usize,
            _ => 0,
        }
    }

    /// The most numbers that may be taken at once. Both ends of a map are read byte by byte.
    fn longest_run(&self) -> usize {
        let may_run = FAST && self.is_header_alone.is_some() && self.surplus == 0;
        if may_run { self.wanted().saturating_sub(1) } else { 0 }
    }

    /// Takes a run from the front of `bytes`, up to its first fault. Says whether that was all.
    fn take_run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        run: &Run<'_>,
        bytes: &mut &[u8],
    ) -> bool {
        let has_lines = self.has_lines();
        let Ok(draft) = self.lifecycle.draft() else { return false };
        let gaps = if has_lines { run.gaps } else { &[] };
        // The line rule: a number begins a line exactly when it begins a record.
        let taken = draft.take_many(arena, run.numbers, |offset, begins_record| {
            gaps.get(offset).is_none_or(|gap| gap.has_break() == begins_record)
        });
        let is_last_line_short =
            has_lines && run.end.gap.has_break() && draft.left_of_record(arena.words()) > 0;
        if taken == run.numbers.len() && !is_last_line_short {
            self.scanner.pass(run, bytes);
            return true;
        }
        // The byte scanner catches up with the draft, to find the fault for itself.
        let mut passed = 0;
        while passed < taken && !bytes.is_empty() {
            passed += usize::from(matches!(self.scanner.next(bytes), Ok(Some(_))));
        }
        let outcome = self.check_line(arena.words());
        self.note(outcome);
        false
    }

    /// Takes bytes up to the end of a number or a line.
    fn take_next(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        bytes: &mut &[u8],
    ) -> Result<(), Cause> {
        match self.scanner.next(bytes) {
            Ok(Some(number)) => self.take(arena, number).map_err(Cause::Refused)?,
            Ok(None) => {}
            Err(found) => {
                return Err(Cause::NotANumber { expected: self.expected(arena.words()), found });
            }
        }
        self.check_line(arena.words())
    }

    fn take(&mut self, arena: &mut (impl Arena + ?Sized), number: Number) -> Result<(), Error> {
        let is_mid_line = self.has_lines() && !number.gap.has_break();
        let Lifecycle::Receiving(draft) = &mut self.lifecycle else {
            return self.begin(number.value);
        };
        if self.queries.is_none() {
            self.queries = Some(number.value);
        } else if is_mid_line && draft.left_of_record(arena.words()) == 0 {
            self.surplus += 1;
        } else {
            self.is_header_alone.get_or_insert(false);
            draft.take(arena, number.value)?;
        }
        Ok(())
    }

    /// If a line has ended, checks that a record has too.
    fn check_line(&mut self, words: &[u32]) -> Result<(), Cause> {
        let (Lifecycle::Receiving(draft), true) = (&self.lifecycle, self.scanner.has_line_ended())
        else {
            return Ok(());
        };
        let found = self.scanner.on_line;
        self.is_header_alone.get_or_insert(self.queries.is_some() && found == 2);
        let missing = if self.has_lines() { draft.left_of_record(words) } else { 0 };
        if missing == 0 && self.surplus == 0 {
            return Ok(());
        }
        let place = draft.complete_lists() + u32::from(missing > 0);
        let record = match draft {
            Draft::Portals(draft) if !draft.has_targets() => Record::Periods,
            Draft::Portals(_) => Record::Targets { city: place },
            Draft::Maze(_) => Record::Room { room: place },
        };
        Err(Cause::NumbersOnLine {
            record,
            found,
            needed: found + u64::from(missing) - self.surplus,
        })
    }

    #[inline(never)] // Its copy of the draft leaves the stack with it.
    fn begin(&mut self, places: u64) -> Result<(), Error> {
        self.lifecycle = Lifecycle::Receiving(Draft::new(self.kind, places)?);
        self.apply_options()
    }

    fn apply_options(&mut self) -> Result<(), Error> {
        self.lifecycle.draft()?.configure(&self.options.build)
    }

    #[inline(never)] // Its errors are not on the stack during the build.
    fn end(&mut self, arena: &mut (impl Arena + ?Sized)) -> Result<(), TextError> {
        self.push(arena, self.scanner.terminator())?;
        if self.scanner.is_within_a_word() {
            self.push_rest(b" ", 0)?;
        }
        if !self.is_complete() {
            self.note(Err(Cause::MapCut { expected: self.expected(arena.words()) }));
        } else if FAST
            && self.options.is_for_answers_only
            && let Ok(Draft::Portals(draft)) = self.lifecycle.draft()
        {
            draft.shorten_chain_for(self.queries.unwrap_or(0), arena);
        }
        self.check()
    }

    fn expected(&self, words: &[u32]) -> Expected {
        let Lifecycle::Receiving(draft) = &self.lifecycle else {
            return Expected::PlaceCount(self.kind);
        };
        let (place, is_mid_record) = (draft.complete_lists() + 1, draft.left_of_record(words) > 0);
        match draft {
            _ if self.queries.is_none() => Expected::QueryCount,
            _ if self.has_lines() && !self.scanner.has_line_ended() && !is_mid_record => {
                Expected::EndOfLine
            }
            Draft::Portals(draft) => match draft.awaited_period() {
                Some(city) => Expected::Period { city },
                None => Expected::Target { city: place },
            },
            Draft::Maze(_) if is_mid_record => Expected::Exit { room: place },
            Draft::Maze(_) => Expected::ExitCount { room: place },
        }
    }

    fn refused(&self, error: Error) -> TextError {
        TextError { line: self.scanner.line(), cause: Cause::Refused(error) }
    }

    fn note(&mut self, outcome: Result<(), Cause>) {
        self.failure = outcome.err().map(|cause| TextError { line: self.scanner.line(), cause });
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
        assert_eq!(text.wanted() == 600, FAST);
    }
}
