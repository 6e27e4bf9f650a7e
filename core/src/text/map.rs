//! The parser of a contest input's header and map.

use core::fmt;

use super::error::TextError;
use super::map_text::{MapText, Options};
use super::prescan::Prescan;
use super::queries::QueryParser;
use super::scanner::Scanner;
use crate::base::{Arena, Cores, Kind, Progress};
use crate::map::Index;
use crate::maze::OneWay;
use crate::portals::AnyPeriods;

/// Parses a header and a map into an arena, from chunks cut anywhere, and builds the index. If you
/// need only the answers to the text's queries, a [`Solver`](super::Solver) is simpler.
///
/// ```
/// use farwalk_core::text::MapParser;
/// use farwalk_core::{Kind, Maze, Queries};
///
/// // Three rooms in a row. The header announces no queries.
/// let text = b"3 0\n1 2\n2 1 3\n1 2\n";
/// let mut arena = [0; Maze::arena_len(3, 4)];
/// let mut parser = MapParser::new(Kind::Maze, &mut arena);
/// for chunk in text.chunks(5) {
///     parser.push(chunk)?;
/// }
/// let (index, _) = parser.finish()?;
///
/// let mut rooms = [0; 2];
/// index.answer(Queries::Maze(&[2, u64::MAX]), &mut rooms)?;
/// assert_eq!(rooms, [3, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// If the header announces queries, [`push`](Self::push) stops where they begin, and
/// [`finish`](Self::finish) gives their parser:
///
/// ```
/// # use farwalk_core::text::{MapParser, TextError};
/// # use farwalk_core::{Kind, Maze, Queries};
/// # let mut arena = [0; Maze::arena_len(2, 2)];
/// let input = b"2 2\n1 2\n1 1\n7\n1000\n";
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
pub struct MapParser<'a, A: Arena + ?Sized = [u32]> {
    pub(super) arena: &'a mut A,
    pub(super) text: MapText,
}

impl<'a, A: Arena + ?Sized> MapParser<'a, A> {
    /// A parser at the start of its input.
    pub fn new(kind: Kind, arena: &'a mut A) -> Self {
        Self { arena, text: MapText::new(kind, Options::default(), Scanner::with_header()) }
    }

    /// Starts a maze's walk in another room than 1. A portal map ignores this option.
    ///
    /// If there is no such room, the next call fails. The next call also fails if this or any other
    /// option is set after the build has begun.
    #[must_use]
    pub fn start_at(mut self, room: u32) -> Self {
        self.text.change_build_options(|options| options.start = Some(room));
        self
    }

    /// Accepts periods that do not divide each other, among those that are still to come, as
    /// [`PortalsBuilder::any_periods`](crate::PortalsBuilder::any_periods) does. A maze ignores
    /// this option.
    #[must_use]
    pub fn any_periods(mut self, max_slots: u32) -> Self {
        self.text.change_build_options(|options| {
            options.any_periods = Some(AnyPeriods::up_to(max_slots))
        });
        self
    }

    /// Accepts a maze that is not balanced (Eulerian), as
    /// [`MazeBuilder::one_way`](crate::MazeBuilder::one_way) does. A portal map ignores this
    /// option.
    #[must_use]
    pub fn one_way(mut self, max_exits: u32) -> Self {
        self.text.change_build_options(|options| options.one_way = Some(OneWay::up_to(max_exits)));
        self
    }

    /// Lifts [the line rule](super#the-line-rule), for a text whose lists are wrapped or joined. A
    /// missing or extra number may then make another map.
    #[must_use]
    pub fn any_layout(mut self) -> Self {
        self.text.allow_any_layout();
        self
    }

    /// Says that the index will only answer the announced queries, and never be packed or shown.
    ///
    /// With the `fast` feature, a portal map of many periods is then widened to fewer, if the
    /// queries are likely to repay the work and the arena has the space. That adds at most three
    /// quarters to its slots. Every answer stays the same, and comes sooner.
    #[must_use]
    pub fn for_answers_only(mut self) -> Self {
        self.text.build_for_answers_only();
        self
    }

    /// Lets the build of a large tree or portal map use several cores, with the `fast` feature. The
    /// index is the same.
    ///
    /// `on_each_core` should call the function that it is given on a few threads at the same time.
    ///
    /// ```
    /// # use farwalk_core::{Kind, text::MapParser};
    /// let mut arena = [0; 20];
    /// let parser = MapParser::new(Kind::Maze, &mut arena).on_cores(|work| {
    ///     std::thread::scope(|scope| {
    ///         scope.spawn(work);
    ///         work();
    ///     })
    /// });
    /// ```
    #[must_use]
    pub fn on_cores(mut self, on_each_core: fn(&(dyn Fn() + Sync))) -> Self {
        self.text.change_build_options(|options| options.cores = Some(Cores::new(on_each_core)));
        self
    }

    /// The periods, or the rooms' numbers of exits, as they were given. There are none once the
    /// build has begun, which may widen them.
    pub fn list_lens(&mut self) -> impl Iterator<Item = u32> {
        let words = &*self.arena.words();
        self.text.map.draft().into_iter().flat_map(|draft| draft.list_lens(words))
    }

    /// Whether the whole map has arrived. What follows is for the [`QueryParser`].
    ///
    /// The map's last number counts as whole only once its line has ended, or in a free layout once
    /// a blank follows it. The build does not wait for that: it takes the digits that have come. So
    /// if a text may have been cut short, ask this before you build.
    pub fn is_complete(&self) -> bool {
        self.text.is_complete()
    }

    /// Takes bytes and says how many: all, unless the announced queries begin among them. If none
    /// are announced, only white space and comments may follow the map.
    ///
    /// # Errors
    ///
    /// The first fault in the text, now and on every later call.
    pub fn push(&mut self, bytes: &[u8]) -> Result<usize, TextError> {
        let taken = self.text.push(self.arena, bytes)?;
        Ok(taken + self.text.push_trailer(bytes.get(taken..).unwrap_or_default())?)
    }

    /// Takes a chunk that was scanned ahead, as [`push`](Self::push) takes any other.
    ///
    /// # Errors
    ///
    /// Those of [`push`](Self::push).
    pub fn push_prescanned(&mut self, chunk: &Prescan<'_>) -> Result<usize, TextError> {
        let taken = self.text.push_prescanned(self.arena, chunk)?;
        Ok(taken + self.text.push_trailer(chunk.bytes.get(taken..).unwrap_or_default())?)
    }

    /// Takes a step of the build, as [`Progress`] describes. Call it when the map is complete, or
    /// when the input ends. [`finish`](Self::finish) then takes the steps that are left, if any.
    ///
    /// # Errors
    ///
    /// Those of [`finish`](Self::finish), now and on every later call.
    pub fn step(&mut self, budget: u32) -> Result<Progress, TextError> {
        self.text.step(self.arena, budget)
    }

    /// Builds the index, and gives it with the parser of the queries. Call it when the map is
    /// complete, or when the input ends.
    ///
    /// # Errors
    ///
    /// [`Cause::MapCut`](super::Cause::MapCut), or what the builder's `finish` refuses.
    pub fn finish(mut self) -> Result<(Index<'a>, QueryParser), TextError> {
        let layout = self.text.finish(self.arena)?;
        let queries = self.text.query_parser(layout.places());
        Ok((Index::view(layout, self.arena.words()), queries))
    }
}

impl<A: Arena + ?Sized> fmt::Debug for MapParser<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.map.lifecycle.describe("MapParser", f)
    }
}
