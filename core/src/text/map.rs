//! The header and the map of a contest input.

use super::error::refused_on;
use super::map_text::MapText;
use super::{QueryParser, TextError};
use crate::index::Sizes;
use crate::{Arena, Index, Kind, index};

/// Parses a header and a map into an arena, from chunks cut anywhere, and gives the index. For the
/// answers alone, a [`Solver`](super::Solver) is simpler.
///
/// ```
/// use farwalk_core::text::{MapParser, TextError};
/// use farwalk_core::{Kind, Maze, Queries};
///
/// let input = b"2 2\n1 2\n1 1\n7\n1000\n";
/// let mut arena = [0; Maze::arena_len(2, 2)];
/// let mut parser = MapParser::new(Kind::Maze, &mut arena);
/// let taken = parser.push(input)?;
/// let (index, mut queries) = parser.finish()?;
/// assert_eq!(index.places(), 2);
///
/// let mut steps: Vec<u64> = Vec::new();
/// queries.push(&input[taken..], |batch| {
///     if let Queries::Maze(batch) = batch {
///         steps.extend(batch);
///     }
///     Ok::<(), TextError>(())
/// })?;
/// assert_eq!(steps, [7, 1000]);
/// # Ok::<(), TextError>(())
/// ```
#[derive(Debug)]
pub struct MapParser<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    pub(super) text: MapText,
}

impl<'a, A: Arena + ?Sized> MapParser<'a, A> {
    /// A parser at the start of its input.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        Self { arena, text: MapText::new(kind) }
    }

    /// Starts a maze's walk in another room than 1. Call it before the first push. A portal map
    /// ignores it.
    #[must_use]
    pub fn start_at(mut self, room: u32) -> Self {
        self.text.start = room;
        self
    }

    /// Whether the whole map has arrived. What follows is for the [`QueryParser`].
    pub fn is_complete(&self) -> bool {
        self.text.is_complete()
    }

    /// Takes bytes and says how many: all, unless the map ends among them.
    ///
    /// # Errors
    ///
    /// The first fault in the text, now and on every later call.
    pub fn push(&mut self, bytes: &[u8]) -> Result<usize, TextError> {
        self.text.push(self.arena, bytes)
    }

    /// Builds the index. Call it when the map is complete, or when the input ends.
    ///
    /// # Errors
    ///
    /// [`Cause::MapCut`](super::Cause::MapCut), or what the builder's `finish` refuses.
    pub fn finish(mut self) -> Result<(Index<'a>, QueryParser), TextError> {
        let sizes = self.build()?;
        self.into_parts(sizes)
    }

    /// The first half of `finish`. Calling the halves spares the stack a copy of the parser.
    pub(super) fn build(&mut self) -> Result<Sizes, TextError> {
        self.text.build(self.arena)
    }

    #[inline]
    pub(super) fn into_parts(self, sizes: Sizes) -> Result<(Index<'a>, QueryParser), TextError> {
        let (index, _) = index::split(self.arena.words(), sizes, Index::view)
            .map_err(refused_on(self.text.scanner.line()))?;
        Ok((index, self.text.queries(sizes)))
    }
}
