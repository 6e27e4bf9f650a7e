//! The whole job as one state machine, which keeps its arena from input to input.

use super::error::refused_on;
use super::map_text::MapText;
use super::{BATCH, QueryParser, TextError};
use crate::index::Sizes;
use crate::{Arena, Index, Kind, Queries, index};

/// Turns contest text into answers without blocking, from chunks cut anywhere.
///
/// Unlike a [`MapParser`](super::MapParser), it does not give its arena away to an index, so it can
/// live in a static or in a task's state, and take one input after another.
///
/// ```
/// use farwalk_core::Kind;
/// use farwalk_core::text::{Solver, TextError};
///
/// let (mut arena, mut rooms) = ([0; 100], Vec::new());
/// let mut solver = Solver::new(Kind::Maze, &mut arena);
/// for byte in "2 2  1 2  1 1  7 1000\n1 1  1 1  5\n".bytes() {
///     solver.push(&[byte], |answers| {
///         rooms.extend_from_slice(answers);
///         Ok::<(), TextError>(())
///     })?;
///     if solver.is_complete() {
///         solver.restart(Kind::Maze);
///     }
/// }
/// assert_eq!(rooms, [2, 1, 1]);
/// # Ok::<(), TextError>(())
/// ```
#[derive(Debug)]
pub struct Solver<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Map(MapText),
    Queries(QueryParser, Sizes),
    Unbuildable(TextError),
}

impl<'a, A: Arena + ?Sized> Solver<'a, A> {
    /// A solver at the start of its input.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        Self { arena, stage: Stage::Map(MapText::new(kind)) }
    }

    /// Starts another input. Lines are counted on if this one [is complete](Self::is_complete),
    /// and otherwise from 1.
    pub fn restart(&mut self, kind: Kind) {
        let mut text = MapText::new(kind);
        if let Stage::Queries(queries, _) = &self.stage
            && queries.is_complete()
        {
            text.scanner.follow(queries.scanner());
        }
        self.stage = Stage::Map(text);
    }

    /// Whether all the announced queries have arrived.
    pub fn is_complete(&self) -> bool {
        matches!(&self.stage, Stage::Queries(queries, _) if queries.is_complete())
    }

    /// Takes bytes and says how many: all, unless the input ends among them. `deliver` gets the
    /// answers to the queries that they complete. The call that completes the map also builds it.
    ///
    /// Pushing more once it [is complete](Self::is_complete) checks that nothing is left over.
    ///
    /// # Errors
    ///
    /// As [`QueryParser::push`], until a [`restart`](Self::restart).
    pub fn push<E: From<TextError>>(
        &mut self,
        bytes: &[u8],
        mut deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<usize, E> {
        let mut taken = 0;
        if let Stage::Map(text) = &mut self.stage {
            taken = text.push(self.arena, bytes)?;
            if text.is_complete() {
                self.build();
            }
        }
        match &mut self.stage {
            Stage::Unbuildable(error) => Err((*error).into()),
            Stage::Queries(parser, sizes) if taken == 0 || !parser.is_complete() => {
                let (rest, line) = (bytes.get(taken..).unwrap_or_default(), parser.line());
                let words = self.arena.words();
                let more =
                    parser.push(rest, |batch| answer(words, *sizes, batch, line, &mut deliver))?;
                Ok(taken + more)
            }
            _ => Ok(taken),
        }
    }

    /// Says that the input has ended, which may complete one more query.
    ///
    /// # Errors
    ///
    /// As [`push`](Self::push), and [`MapCut`](super::Cause::MapCut) or
    /// [`QueriesCut`](super::Cause::QueriesCut).
    pub fn finish<E: From<TextError>>(
        &mut self,
        mut deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.build();
        match &mut self.stage {
            Stage::Queries(parser, sizes) => {
                let (words, line) = (self.arena.words(), parser.line());
                parser.finish(|batch| answer(words, *sizes, batch, line, &mut deliver))
            }
            _ => self.push(&[], deliver).map(drop),
        }
    }

    fn build(&mut self) {
        if let Stage::Map(text) = &mut self.stage {
            self.stage = match text.build(self.arena) {
                Ok(sizes) => Stage::Queries(text.queries(sizes), sizes),
                Err(error) => Stage::Unbuildable(error),
            };
        }
    }
}

fn answer<E: From<TextError>>(
    words: &mut [u32],
    sizes: Sizes,
    queries: Queries<'_>,
    line: u64,
    deliver: impl FnOnce(&[u32]) -> Result<(), E>,
) -> Result<(), E> {
    let mut answers = [0; BATCH];
    let answers = answers.get_mut(..queries.len()).unwrap_or_default();
    index::split(words, sizes, Index::view)
        .and_then(|(index, _)| index.answer(queries, answers))
        .map_err(refused_on(line))?;
    deliver(answers)
}
