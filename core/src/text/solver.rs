//! The whole job as one state machine, which keeps its arena from input to input.

use core::fmt;

use super::batch::BATCH;
use super::error::{TextError, refused_on};
use super::map_text::MapText;
use super::queries::QueryParser;
use crate::ground::{Arena, Error, Kind};
use crate::map::{Index, Layout, Queries};
use crate::portals::AnyPeriods;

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
pub struct Solver<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    section: Section,
    budget: u32,
    any_periods: Option<AnyPeriods>,
}

/// The part of the input that is being read.
enum Section {
    Map(MapText),
    Queries(QueryParser, Layout),
}

impl<'a, A: Arena + ?Sized> Solver<'a, A> {
    /// A solver at the start of its input.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        Self {
            arena,
            section: Section::Map(MapText::new(kind)),
            budget: u32::MAX,
            any_periods: None,
        }
    }

    /// Builds each map in steps of this budget, as [`Progress`](crate::Progress) describes: one
    /// for each call to [`push`](Self::push), which meanwhile takes no bytes.
    #[must_use]
    pub fn with_budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// [`MapParser::any_periods`](super::MapParser::any_periods), for this input and all later ones.
    #[must_use]
    pub fn any_periods(mut self, max_slots: u32) -> Self {
        let any_periods = *self.any_periods.insert(AnyPeriods::up_to(max_slots));
        if let Section::Map(text) = &mut self.section {
            text.allow(any_periods);
        }
        self
    }

    /// Starts the walk of this input's maze in another room than 1. A portal map ignores it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`] once the header has said so, or [`Error::NotReceiving`] once the
    /// build has begun. Until the index is there, that is a fault of the input.
    pub fn start_at(&mut self, room: u32) -> Result<(), TextError> {
        match &mut self.section {
            Section::Map(text) => {
                text.start_at(room);
                text.check()
            }
            Section::Queries(_, Layout::Portals(_)) => Ok(()),
            Section::Queries(parser, _) => Err(refused_on(parser.line())(Error::NotReceiving)),
        }
    }

    /// Starts another input. Lines are counted on if this one [is complete](Self::is_complete),
    /// and otherwise from 1.
    pub fn restart(&mut self, kind: Kind) {
        let mut text = MapText::new(kind);
        if let Some(any_periods) = self.any_periods {
            text.allow(any_periods);
        }
        if let Section::Queries(queries, _) = &self.section
            && queries.is_complete()
        {
            text.scanner.follow(queries.scanner());
        }
        self.section = Section::Map(text);
    }

    /// Whether the map has arrived, and its build needs more calls to [`push`](Self::push).
    pub fn is_building(&self) -> bool {
        matches!(&self.section, Section::Map(text) if text.is_complete() && text.check().is_ok())
    }

    /// Whether all the announced queries have arrived.
    pub fn is_complete(&self) -> bool {
        matches!(&self.section, Section::Queries(queries, _) if queries.is_complete())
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
        mut deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<usize, E> {
        let (mut taken, was_in_map) = (0, matches!(self.section, Section::Map(_)));
        if let Section::Map(text) = &mut self.section {
            taken = text.push(self.arena, bytes)?;
            if text.is_complete() {
                self.step(self.budget)?;
            }
        }
        match &mut self.section {
            // An input with no queries ends with its map.
            Section::Queries(parser, _) if was_in_map && parser.is_complete() => Ok(taken),
            Section::Queries(parser, layout) => {
                let (index, line) = (Index::view(*layout, self.arena.words()), parser.line());
                let rest = bytes.get(taken..).unwrap_or_default();
                Ok(taken + parser.push(rest, |batch| answer(&index, batch, line, &mut deliver))?)
            }
            Section::Map(_) => Ok(taken),
        }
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
        mut deliver: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            if let Section::Queries(parser, layout) = &mut self.section {
                let (index, line) = (Index::view(*layout, self.arena.words()), parser.line());
                return parser.finish(|batch| answer(&index, batch, line, &mut deliver));
            }
            self.step(u32::MAX)?;
        }
    }

    /// Takes a step of the build, and goes on to the queries if that was the last.
    fn step(&mut self, budget: u32) -> Result<(), TextError> {
        if let Section::Map(text) = &mut self.section
            && text.step(self.arena, budget)?.is_done()
            && let Some(&layout) = text.life.layout()
        {
            self.section = Section::Queries(text.queries(layout.places()), layout);
        }
        Ok(())
    }
}

fn answer<E: From<TextError>>(
    index: &Index<'_>,
    queries: Queries<'_>,
    line: u64,
    deliver: impl FnOnce(&[u32]) -> Result<(), E>,
) -> Result<(), E> {
    let mut answers = [0; BATCH];
    let answers = answers.get_mut(..queries.len()).unwrap_or_default();
    index.answer(queries, answers).map_err(refused_on(line))?;
    deliver(answers)
}

impl<A: Arena + ?Sized> fmt::Debug for Solver<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("is_complete", &self.is_complete()).finish_non_exhaustive()
    }
}
