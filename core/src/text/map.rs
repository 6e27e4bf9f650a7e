//! The header and the map of a contest input.

use super::{BATCH, Cause, Expected, QueryParser, Scanner, TextError};
use crate::draft::Draft;
use crate::index::Sizes;
use crate::{Arena, Error, Index, Kind, index};

/// Parses a header and a map into an arena, from chunks cut anywhere.
///
/// ```
/// use farwalk_core::text::{MapParser, TextError};
/// use farwalk_core::{Kind, Maze};
///
/// let mut input = "2 2\n1 2\n1 1\n7\n1000\n".bytes();
/// let mut arena = [0; Maze::arena_len(2, 2)];
/// let mut parser = MapParser::new(Kind::Maze, &mut arena);
/// while !parser.is_complete() && let Some(byte) = input.next() {
///     parser.push(&[byte])?;
/// }
/// let (index, mut queries) = parser.finish()?;
///
/// let mut rooms = Vec::new();
/// for byte in input {
///     queries.push(&[byte], |batch| {
///         // One byte completes one query at most.
///         let mut room = [0];
///         index.answer(batch, &mut room).expect("the parser checks each query");
///         rooms.extend(room);
///         Ok::<(), TextError>(())
///     })?;
/// }
/// assert_eq!(rooms, [2, 1]);
/// # Ok::<(), TextError>(())
/// ```
#[derive(Debug)]
pub struct MapParser<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    kind: Kind,
    start: u32,
    scanner: Scanner,
    /// From the header's first number on.
    draft: Option<Draft>,
    /// From its second.
    queries: Option<u64>,
    failure: Option<TextError>,
}

impl<'a, A: Arena + ?Sized> MapParser<'a, A> {
    /// A parser at the start of its input.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        let scanner = Scanner::with_header();
        Self { arena, kind, start: 1, scanner, draft: None, queries: None, failure: None }
    }

    /// Starts a maze's walk in another room than 1. Call it before the first push. A portal map
    /// ignores it.
    #[must_use]
    pub fn start_at(self, room: u32) -> Self {
        Self { start: room, ..self }
    }

    /// Whether the whole map has arrived. What follows is for the [`QueryParser`].
    pub fn is_complete(&self) -> bool {
        self.wanted() == 0
    }

    /// Takes bytes and says how many: all, unless the map ends among them.
    ///
    /// # Errors
    ///
    /// The first fault in the text, now and on every later call.
    pub fn push(&mut self, bytes: &[u8]) -> Result<usize, TextError> {
        let mut rest = bytes;
        let mut numbers = [0; BATCH];
        while self.failure.is_none() && !rest.is_empty() && !self.is_complete() {
            let numbers = numbers.get_mut(..BATCH.min(self.wanted())).unwrap_or_default();
            self.failure = self.take_batch(&mut rest, numbers).err();
        }
        self.failure.map_or(Ok(bytes.len() - rest.len()), Err)
    }

    /// Builds the index. Call it when the map is complete, or when the input ends.
    ///
    /// # Errors
    ///
    /// [`Cause::MapCut`], or what the builder's `finish` refuses.
    pub fn finish(mut self) -> Result<(Index<'a>, QueryParser), TextError> {
        let sizes = self.build()?;
        self.into_parts(sizes)
    }

    /// The first half of `finish`. Calling the halves spares the stack a copy of the parser.
    pub(super) fn build(&mut self) -> Result<Sizes, TextError> {
        self.push(self.scanner.terminator().as_slice())?;
        let line = self.scanner.line();
        match &self.draft {
            Some(draft) if self.is_complete() => draft.build(self.arena).map_err(refused_on(line)),
            _ => Err(TextError { line, cause: Cause::MapCut { expected: self.expected() } }),
        }
    }

    #[inline]
    pub(super) fn into_parts(self, sizes: Sizes) -> Result<(Index<'a>, QueryParser), TextError> {
        let (index, _) = index::split(self.arena.words(), sizes, Index::view)
            .map_err(refused_on(self.scanner.line()))?;
        let queries = self.queries.unwrap_or(0);
        Ok((index, QueryParser::announced(self.scanner, self.kind, index.places(), queries)))
    }

    /// At least this many numbers are still to come.
    fn wanted(&self) -> usize {
        match (&self.draft, self.queries) {
            (Some(draft), Some(_)) => draft.wanted() as usize,
            _ => 1,
        }
    }

    fn take_batch(&mut self, bytes: &mut &[u8], numbers: &mut [u64]) -> Result<(), TextError> {
        let scanned = self.scanner.scan(bytes, numbers);
        match (&mut self.draft, self.queries, numbers.get(..scanned.count).unwrap_or_default()) {
            (_, _, []) => {}
            (None, _, &[places, ..]) => {
                let draft = Draft::new(self.kind, places, self.start);
                self.draft = Some(draft.map_err(|error| refused_on(scanned.line_of(0))(error))?);
            }
            (Some(_), None, &[queries, ..]) => self.queries = Some(queries),
            (Some(draft), Some(_), numbers) => draft
                .feed(self.arena, numbers)
                .map_err(|refused| refused_on(scanned.line_of(refused.offset))(refused.error))?,
        }
        scanned.word.map_or(Ok(()), |found| {
            let cause = Cause::NotANumber { expected: self.expected(), found };
            Err(TextError { line: self.scanner.line(), cause })
        })
    }

    fn expected(&mut self) -> Expected {
        match (&self.draft, self.queries) {
            (None, _) => Expected::PlaceCount(self.kind),
            (Some(_), None) => Expected::QueryCount,
            (Some(Draft::Portals(draft)), _) => match draft.awaited_period() {
                Some(city) => Expected::Period { city },
                None => Expected::Target { city: draft.listing(self.arena.words()) },
            },
            (Some(Draft::Maze(draft)), _) if draft.is_mid_list() => {
                Expected::Exit { room: draft.listing() }
            }
            (Some(Draft::Maze(draft)), _) => Expected::ExitCount { room: draft.listing() },
        }
    }
}

pub(super) fn refused_on(line: u64) -> impl Fn(Error) -> TextError {
    move |error| TextError { line, cause: Cause::Refused(error) }
}
