//! How far a header and a map have been read and built. The map is in an arena, which this does
//! not borrow.

use super::batch::BATCH;
use super::error::{Cause, Expected, TextError, refused_on};
use super::prescan::Prescan;
use super::queries::QueryParser;
use super::scanner::{Scanned, Scanner};
use crate::ground::life::Life;
use crate::ground::{Arena, Cores, Error, FAST, Kind, Progress};
use crate::map::{Draft, Layout};
use crate::portals::AnyPeriods;

pub(super) struct MapText {
    kind: Kind,
    /// These wait here for the draft, which begins with the header's first number.
    start: u32,
    any_periods: Option<AnyPeriods>,
    /// Whether the index is for nothing but the announced queries.
    pub(super) is_for_answers_only: bool,
    pub(super) cores: Cores,
    pub(super) scanner: Scanner,
    pub(super) life: Life<Draft>,
    /// The header's second number.
    queries: Option<u64>,
    failure: Option<TextError>,
}

impl MapText {
    pub(super) fn new(kind: Kind) -> Self {
        Self {
            kind,
            start: 1,
            any_periods: None,
            is_for_answers_only: false,
            cores: Cores::default(),
            scanner: Scanner::with_header(),
            life: Life::Empty,
            queries: None,
            failure: None,
        }
    }

    /// A room that does not exist, or that comes too late, is a fault of the text.
    pub(super) fn start_at(&mut self, room: u32) {
        self.start = room;
        if self.kind == Kind::Maze && !matches!(self.life, Life::Empty) && self.failure.is_none() {
            let started = self.life.draft().and_then(|draft| draft.start_at(room));
            self.failure = started.map_err(self.refused_here()).err();
        }
    }

    pub(super) fn allow(&mut self, any_periods: AnyPeriods) {
        self.any_periods = Some(any_periods);
        if let Ok(draft) = self.life.draft() {
            draft.allow(any_periods);
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.wanted() == 0
    }

    pub(super) fn check(&self) -> Result<(), TextError> {
        self.failure.map_or(Ok(()), Err)
    }

    pub(super) fn refused_here(&self) -> impl Fn(Error) -> TextError + use<> {
        refused_on(self.scanner.line())
    }

    pub(super) fn push(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        bytes: &[u8],
    ) -> Result<usize, TextError> {
        let mut rest = bytes;
        let mut numbers = [0; BATCH];
        while self.failure.is_none() && !rest.is_empty() && !self.is_complete() {
            let numbers = numbers.get_mut(..BATCH.min(self.wanted())).unwrap_or_default();
            let scanned = self.scanner.scan(&mut rest, numbers);
            self.failure = self.take_numbers(arena, &scanned, numbers).err();
        }
        self.check().map(|()| bytes.len() - rest.len())
    }

    /// As [`push`](Self::push), which it falls back on wherever the scan ahead is of no use.
    pub(super) fn push_prescanned(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        Prescan { head, body, tail, numbers, scanner }: &Prescan<'_>,
    ) -> Result<usize, TextError> {
        let mut taken = self.push(arena, head)?;
        // Within the header, only one number is wanted.
        if (1..self.wanted()).contains(&numbers.len())
            && let Some(scanned) = self.scanner.catch_up(scanner, body, numbers.len())
        {
            self.failure = self.take_numbers(arena, &scanned, numbers).err();
            taken += body.len();
        } else {
            taken += self.push(arena, body)?;
        }
        Ok(taken + self.push(arena, tail)?)
    }

    /// Takes a step of the build. The first says that the map's text has ended.
    pub(super) fn step(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: u32,
    ) -> Result<Progress, TextError> {
        if matches!(self.life, Life::Empty | Life::Receiving(_)) {
            self.end(arena)?;
        }
        self.check()?;
        let progress = self.life.step(arena, budget).map_err(self.refused_here());
        progress.inspect_err(|&error| self.failure = Some(error))
    }

    /// Takes all the steps that are left.
    pub(super) fn finish(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<Layout, TextError> {
        let _ = self.step(arena, u32::MAX)?;
        self.life.finish(arena).map_err(self.refused_here())
    }

    /// The parser for what follows a map of this many places.
    #[inline]
    pub(super) fn queries(&self, places: u32) -> QueryParser {
        QueryParser::announced(self.scanner.clone(), self.kind, places, self.queries.unwrap_or(0))
    }

    /// The same before the build, if the map is complete.
    pub(super) fn early_queries(&self) -> Option<QueryParser> {
        let Life::Receiving(draft) = &self.life else { return None };
        (self.is_complete() && self.failure.is_none()).then(|| self.queries(draft.places()))
    }

    fn end(&mut self, arena: &mut (impl Arena + ?Sized)) -> Result<(), TextError> {
        self.push(arena, self.scanner.terminator().as_slice())?;
        if !self.is_complete() {
            let cause = Cause::MapCut { expected: self.expected(arena.words()) };
            self.failure = Some(TextError { line: self.scanner.line(), cause });
        } else if FAST {
            match self.life.draft() {
                Ok(Draft::Portals(draft)) if self.is_for_answers_only => {
                    draft.shorten_chain_for(self.queries.unwrap_or(0), arena);
                }
                Ok(Draft::Maze(draft)) => draft.cores = self.cores,
                _ => {}
            }
        }
        self.check()
    }

    /// At least this many numbers are still to come.
    fn wanted(&self) -> usize {
        match (&self.life, self.queries) {
            (_, None) => 1,
            (Life::Receiving(draft), Some(_)) => draft.wanted() as usize,
            _ => 0,
        }
    }

    fn take_numbers(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        scanned: &Scanned<'_>,
        numbers: &[u64],
    ) -> Result<(), TextError> {
        match (&mut self.life, self.queries, numbers.get(..scanned.count).unwrap_or_default()) {
            (_, _, []) => {}
            (Life::Receiving(draft), Some(_), numbers) => draft
                .feed(arena, numbers)
                .map_err(|refused| refused_on(scanned.line_of(refused.offset))(refused.error))?,
            (Life::Receiving(_), None, &[queries, ..]) => self.queries = Some(queries),
            (_, _, &[places, ..]) => {
                self.begin(places).map_err(|error| refused_on(scanned.line_of(0))(error))?;
            }
        }
        scanned.word.map_or(Ok(()), |found| {
            let cause = Cause::NotANumber { expected: self.expected(arena.words()), found };
            Err(TextError { line: self.scanner.line(), cause })
        })
    }

    #[inline(never)] // Its copy of the draft leaves the stack with it.
    fn begin(&mut self, places: u64) -> Result<(), Error> {
        self.life = Life::Receiving(Draft::new(self.kind, places)?);
        let draft = self.life.draft()?;
        if let Some(any_periods) = self.any_periods {
            draft.allow(any_periods);
        }
        draft.start_at(self.start)
    }

    fn expected(&self, words: &[u32]) -> Expected {
        match (&self.life, self.queries) {
            (Life::Receiving(_), None) => Expected::QueryCount,
            (Life::Receiving(Draft::Portals(draft)), _) => match draft.awaited_period() {
                Some(city) => Expected::Period { city },
                None => Expected::Target { city: draft.current_city(words) },
            },
            (Life::Receiving(Draft::Maze(draft)), _) if draft.awaits_exits() => {
                Expected::Exit { room: draft.current_room() }
            }
            (Life::Receiving(Draft::Maze(draft)), _) => {
                Expected::ExitCount { room: draft.current_room() }
            }
            _ => Expected::PlaceCount(self.kind),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_chunk_is_not_scanned_twice() {
        let (mut text, mut arena, mut numbers) = (MapText::new(Kind::Maze), [0; 400], [0; 400]);
        text.push(&mut arena, b"500 0\n").unwrap();
        let chunk = "1 7\r\n".repeat(200);
        let mut prescan = Prescan::new(chunk.as_bytes(), &mut numbers);
        // Scanning this instead would fail.
        prescan.body = b"no numbers";
        assert!(text.push_prescanned(&mut arena, &prescan).is_ok());
        assert_eq!((text.wanted(), text.scanner.line()), (600, 201));
    }
}
