//! Text in, answers out, as a state machine that never blocks: the map, its build, then the
//! queries.

use core::fmt;

use super::error::{Cause, TextError};
use super::map::MapParser;
use super::map_text::{MapText, Options};
use super::queries::QueryParser;
use super::run::BATCH;
use super::scanner::Scanner;
use crate::base::{Arena, Budget, Kind};
use crate::map::{Index, Layout, Queries};

/// Turns contest text into answers without blocking, from chunks cut anywhere.
///
/// Unlike a [`MapParser`], it does not give its arena away to an index. So it can live in a static
/// or in a task's state, and take one input after another. To set options, make a parser with them
/// and call `Solver::from(parser)`. They hold for every input.
///
/// ```
/// use farwalk_core::Kind;
/// use farwalk_core::text::{Solver, TextError};
///
/// // Two inputs arrive a byte at a time, as from a UART.
/// let inputs = "2 2\n1 2\n1 1\n7\n1000\n".to_owned() + "1 1\n1 1\n5\n";
/// let mut arena = [0; 100];
/// let mut solver = Solver::new(Kind::Maze, &mut arena);
/// let mut rooms = Vec::new();
/// for byte in inputs.bytes() {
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
    /// The options that each new input starts with.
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
        Self {
            arena,
            options: text.options,
            section: Section::Map(text),
            budget: Budget::UNLIMITED,
        }
    }
}

impl<'a, A: Arena + ?Sized> Solver<'a, A> {
    /// A solver at the start of its input.
    #[inline(never)] // Inlined, its copies of the parser overflow the micro:bit's stack.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        MapParser::new(kind, arena).into()
    }

    /// Builds each map in steps of this budget, as [`Progress`](crate::Progress) describes. Each
    /// call to [`push`](Self::push) then takes one step, and no bytes until the build is done.
    #[must_use]
    pub fn with_budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// Starts another input. Its line numbers continue from this input's if this one
    /// [is complete](Self::is_complete), and otherwise begin at 1.
    pub fn restart(&mut self, kind: Kind) {
        let scanner = match self.completed_queries() {
            Some(queries) => queries.feeder.scanner.for_next_input(),
            None => Scanner::with_header(),
        };
        self.section = Section::Map(MapText::new(kind, self.options, scanner));
    }

    /// Makes this input begin where an `earlier` one ended, unless this one has begun already.
    pub(super) fn continue_from(&mut self, earlier: &Scanner) {
        if let Section::Map(text) = &mut self.section
            && !text.feeder.scanner.has_begun()
        {
            text.feeder.scanner = earlier.for_next_input();
        }
    }

    /// The parser of this input's queries, once they have all arrived.
    pub(super) fn completed_queries(&self) -> Option<&QueryParser> {
        let Section::Queries(queries, _) = &self.section else { return None };
        queries.is_complete().then_some(queries)
    }

    /// Whether the map has arrived, and its build needs more calls to [`push`](Self::push).
    pub fn is_building(&self) -> bool {
        matches!(&self.section, Section::Map(text) if text.is_complete() && !text.has_failed())
    }

    /// Whether all the announced queries have arrived.
    pub fn is_complete(&self) -> bool {
        self.completed_queries().is_some()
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
    /// Those of [`QueryParser::push`], until a [`restart`](Self::restart).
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
        let rest = bytes.get(taken..).unwrap_or_default();
        Ok(taken + self.push_queries(Some(rest), deliver)?)
    }

    /// Says that the input has ended, which may complete one more query. What is left of a build
    /// is done in one piece.
    ///
    /// # Errors
    ///
    /// Those of [`push`](Self::push), and [`MapCut`](super::Cause::MapCut) or
    /// [`QueriesCut`](super::Cause::QueriesCut).
    pub fn finish<E: From<TextError>>(
        &mut self,
        deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Section::Map(_) = self.section {
            self.step(Budget::UNLIMITED)?;
        }
        let end_of_input = None;
        self.push_queries(end_of_input, deliver).map(drop)
    }

    /// Answers the queries in `bytes`, where `None` is the end of the input. It takes nothing
    /// until the index is built.
    fn push_queries<E: From<TextError>>(
        &mut self,
        bytes: Option<&[u8]>,
        mut deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<usize, E> {
        let Section::Queries(parser, layout) = &mut self.section else { return Ok(0) };
        let index = Index::view(*layout, self.arena.words());
        let line = parser.feeder.scanner.line();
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

    #[inline(never)] // Inlined, its new parser adds 64 bytes to a firmware's deepest stack.
    fn begin_queries(&mut self) {
        if let Section::Map(text) = &self.section
            && let Some(&layout) = text.map.lifecycle.layout()
        {
            self.section = Section::Queries(text.query_parser(layout.places()), layout);
        }
    }
}

impl<A: Arena + ?Sized> fmt::Debug for Solver<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("is_complete", &self.is_complete()).finish_non_exhaustive()
    }
}
