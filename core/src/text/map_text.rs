//! How far a header and a map have been read. The map is in an arena, which this does not borrow.

use super::error::refused_on;
use super::{BATCH, Cause, Expected, QueryParser, Scanner, TextError};
use crate::draft::Draft;
use crate::index::Sizes;
use crate::{Arena, Kind};

#[derive(Debug)]
pub(super) struct MapText {
    kind: Kind,
    pub(super) start: u32,
    pub(super) scanner: Scanner,
    /// From the header's first number on.
    draft: Option<Draft>,
    /// From its second.
    queries: Option<u64>,
    failure: Option<TextError>,
}

impl MapText {
    pub(super) fn new(kind: Kind) -> Self {
        let scanner = Scanner::with_header();
        Self { kind, start: 1, scanner, draft: None, queries: None, failure: None }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.wanted() == 0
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
            self.failure = self.take_batch(arena, &mut rest, numbers).err();
        }
        self.failure.map_or(Ok(bytes.len() - rest.len()), Err)
    }

    /// This uses up the draft in the arena, so it must not be called again.
    pub(super) fn build(&mut self, arena: &mut (impl Arena + ?Sized)) -> Result<Sizes, TextError> {
        self.push(arena, self.scanner.terminator().as_slice())?;
        let line = self.scanner.line();
        match &self.draft {
            Some(draft) if self.is_complete() => draft.build(arena).map_err(refused_on(line)),
            _ => Err(TextError {
                line,
                cause: Cause::MapCut { expected: self.expected(arena.words()) },
            }),
        }
    }

    /// The parser for what follows the map.
    #[inline]
    pub(super) fn queries(&self, sizes: Sizes) -> QueryParser {
        QueryParser::announced(
            self.scanner.clone(),
            self.kind,
            sizes.places,
            self.queries.unwrap_or(0),
        )
    }

    /// At least this many numbers are still to come.
    fn wanted(&self) -> usize {
        match (&self.draft, self.queries) {
            (Some(draft), Some(_)) => draft.wanted() as usize,
            _ => 1,
        }
    }

    fn take_batch(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        bytes: &mut &[u8],
        numbers: &mut [u64],
    ) -> Result<(), TextError> {
        let scanned = self.scanner.scan(bytes, numbers);
        match (&mut self.draft, self.queries, numbers.get(..scanned.count).unwrap_or_default()) {
            (_, _, []) => {}
            (None, _, &[places, ..]) => {
                let draft = Draft::new(self.kind, places, self.start);
                self.draft = Some(draft.map_err(|error| refused_on(scanned.line_of(0))(error))?);
            }
            (Some(_), None, &[queries, ..]) => self.queries = Some(queries),
            (Some(draft), Some(_), numbers) => draft
                .feed(arena, numbers)
                .map_err(|refused| refused_on(scanned.line_of(refused.offset))(refused.error))?,
        }
        scanned.word.map_or(Ok(()), |found| {
            let cause = Cause::NotANumber { expected: self.expected(arena.words()), found };
            Err(TextError { line: self.scanner.line(), cause })
        })
    }

    fn expected(&self, words: &[u32]) -> Expected {
        match (&self.draft, self.queries) {
            (None, _) => Expected::PlaceCount(self.kind),
            (Some(_), None) => Expected::QueryCount,
            (Some(Draft::Portals(draft)), _) => match draft.awaited_period() {
                Some(city) => Expected::Period { city },
                None => Expected::Target { city: draft.listing(words) },
            },
            (Some(Draft::Maze(draft)), _) if draft.is_mid_list() => {
                Expected::Exit { room: draft.listing() }
            }
            (Some(Draft::Maze(draft)), _) => Expected::ExitCount { room: draft.listing() },
        }
    }
}
