//! The whole job as one state machine, which keeps its arena from input to input.

use core::fmt;

use super::error::{Cause, TextError};
use super::map::MapParser;
use super::map_text::{MapText, Options};
use super::queries::QueryParser;
use super::run::BATCH;
use super::scanner::Scanner;
use crate::base::{Arena, Kind};
use crate::map::{Index, Layout, Queries};

/// Turns contest text into answers without blocking, from chunks cut anywhere.
///
/// Unlike a [`MapParser`], it does not give its arena away to an index, so it can live in a static or
/// in a task's state, and take one input after another. `Solver::from(parser)` gives all of those
/// the parser's options.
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
pub struct Solver<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    section: Section,
    options: Options,
    budget: u32,
}

/// The part of the input that is being read.
enum Section {
    Map(MapText),
    Queries(QueryParser, Layout),
}

impl<'a, A: Arena + ?Sized> From<MapParser<'a, A>> for Solver<'a, A> {
    fn from(MapParser { arena, text }: MapParser<'a, A>) -> Self {
        Self { arena, options: text.options, section: Section::Map(text), budget: u32::MAX }
    }
}

impl<'a, A: Arena + ?Sized> Solver<'a, A> {
    /// A solver at the start of its input.
    #[inline(never)] // Its copies leave the stack with it.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        MapParser::new(kind, arena).into()
    }

    /// Builds each map in steps of this budget, as [`Progress`](crate::Progress) describes: one
    /// for each call to [`push`](Self::push), which meanwhile takes no bytes.
    #[must_use]
    pub fn with_budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// Starts another input. Lines are counted on if this one [is complete](Self::is_complete),
    /// and otherwise from 1.
    pub fn restart(&mut self, kind: Kind) {
        let scanner = self.rest().map(|rest| rest.scanner.for_next_input());
        let scanner = scanner.unwrap_or_else(Scanner::with_header);
        self.section = Section::Map(MapText::new(kind, self.options, scanner));
    }

    /// Counts its lines on from an `earlier` input, unless it has begun.
    pub(super) fn follow(&mut self, earlier: &Scanner) {
        if let Section::Map(text) = &mut self.section {
            text.scanner.follow(earlier);
        }
    }

    /// The parser of what follows this input, once that is complete.
    pub(super) fn rest(&self) -> Option<&QueryParser> {
        let Section::Queries(queries, _) = &self.section else { return None };
        queries.is_complete().then_some(queries)
    }

    /// Whether the map has arrived, and its build needs more calls to [`push`](Self::push).
    pub fn is_building(&self) -> bool {
        matches!(&self.section, Section::Map(text) if text.is_complete() && text.check().is_ok())
    }

    /// Whether all the announced queries have arrived.
    pub fn is_complete(&self) -> bool {
        self.rest().is_some()
    }

    /// The index of this input's map, once it is built.
    pub fn index(&mut self) -> Option<Index<'_>> {
        let Section::Queries(_, layout) = self.section else { return None };
        Some(Index::view(layout, self.arena.words()))
    }

    /// Takes bytes and says how many: all, unless the input ends among them or the map
    /// [is building](Self::is_building). `deliver` gets the answers to the queries that they
    /// complete. The call that completes the map also builds it, or takes the first step.
    ///
    /// Pushing more once it [is complete](Self::is_complete) checks that nothing is left over.
    ///
    /// # Errors
    ///
    /// As [`QueryParser::push`], until a [`restart`](Self::restart).
    pub fn push<E: From<TextError>>(
        &mut self,
        bytes: &[u8],
        deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<usize, E> {
        let mut taken = 0;
        if let Section::Map(text) = &mut self.section {
            taken = text.push(self.arena, bytes)?;
            if text.is_complete() {
                self.step(self.budget)?;
            }
            // An input with no queries ends with its map.
            if self.is_complete() {
                return Ok(taken);
            }
        }
        Ok(taken + self.push_queries(Some(bytes.get(taken..).unwrap_or_default()), deliver)?)
    }

    /// Says that the input has ended, which may complete one more query. What is left of a build
    /// is done in one piece.
    ///
    /// # Errors
    ///
    /// As [`push`](Self::push), and [`MapCut`](super::Cause::MapCut) or
    /// [`QueriesCut`](super::Cause::QueriesCut).
    pub fn finish<E: From<TextError>>(
        &mut self,
        deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Section::Map(_) = self.section {
            self.step(u32::MAX)?;
        }
        self.push_queries(None, deliver).map(drop)
    }

    /// Takes `bytes`, or else the end of the input, if the queries have begun.
    #[inline(never)] // Its locals are not on the stack during the build.
    fn push_queries<E: From<TextError>>(
        &mut self,
        bytes: Option<&[u8]>,
        mut deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<usize, E> {
        let Section::Queries(parser, layout) = &mut self.section else { return Ok(0) };
        let (index, line) = (Index::view(*layout, self.arena.words()), parser.scanner.line());
        let answer = |queries: Queries<'_>| {
            let mut answers = [0; BATCH];
            let answers = answers.get_mut(..queries.len()).unwrap_or_default();
            let refused = |error| TextError { line, cause: Cause::Refused(error) };
            index.answer(queries, answers).map_err(refused)?;
            deliver(answers)
        };
        match bytes {
            Some(bytes) => parser.push(bytes, answer),
            None => parser.finish(answer).map(|()| 0),
        }
    }

    /// Takes a step of the build, and goes on to the queries if that was the last.
    fn step(&mut self, budget: u32) -> Result<(), TextError> {
        if let Section::Map(text) = &mut self.section
            && text.step(self.arena, budget)?.is_done()
        {
            self.begin_queries();
        }
        Ok(())
    }

    #[inline(never)] // Its parser is not on the stack during the build.
    fn begin_queries(&mut self) {
        if let Section::Map(text) = &self.section
            && let Some(&layout) = text.lifecycle.layout()
        {
            self.section = Section::Queries(text.queries(layout.places()), layout);
        }
    }
}

impl<A: Arena + ?Sized> fmt::Debug for Solver<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("is_complete", &self.is_complete()).finish_non_exhaustive()
    }
}
