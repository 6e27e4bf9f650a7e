//! Runs the passes of a maze's build in order, and stops when the budget is spent.

use core::ops::Range;

use super::search::{self, Imbalance, ListRotation, Outcome, Search};
use super::skips::{DirectoryFill, SkipTimes};
use super::splice::{LoopLengths, TourWriter};
use super::tables::{self, MazeShape, SearchTables};
use super::tree;
use crate::base::arena::{self, saturate};
use crate::base::storage::order_bytes_in_steps;
use crate::base::{Arena, Budget, Cores, Error, Extent, lifecycle};
use crate::maze::layout::Layout;

/// A maze's build, between two steps.
pub(crate) struct Build {
    maze: MazeShape,
    arena_len: usize,
    pass: Pass,
    /// How many exits, rooms or loops the pass has dealt with.
    done: u32,
    /// How many loops have been found, the first included. Each becomes a skip.
    loops: u32,
    /// The layout of the index, which is known once the skips have their times.
    layout: Layout,
}

enum Pass {
    RotateLists(ListRotation),
    Search(Search),
    /// Gathers the facts for [`Error::Unbalanced`], after a search that got stuck.
    CountImbalance(Imbalance),
    /// Finds the room for [`Error::Unreachable`], after a search that left exits unused.
    FindUnreached,
    MeasureLoops(LoopLengths),
    WriteTour(TourWriter),
    TimeSkips(SkipTimes),
    FillDirectory(DirectoryFill),
    /// Makes the index little-endian.
    OrderBytes,
}

impl Build {
    /// Starts the general build.
    pub(in crate::maze) fn of_any_maze(maze: MazeShape) -> Self {
        let arena_len = saturate(tables::arena_len(maze.rooms, maze.exits));
        let pass = Pass::RotateLists(ListRotation::START);
        Self { maze, arena_len, pass, done: 0, loops: 1, layout: Layout::default() }
    }

    /// Runs the tree build, and returns the passes that are left. If the maze is no tree or the
    /// arena is too short, it returns `None` and leaves the draft as it is.
    pub(in crate::maze) fn of_a_tree(
        maze: MazeShape,
        arena: &mut (impl Arena + ?Sized),
        cores: Cores,
    ) -> Option<Self> {
        if maze.exits != 2 * (maze.rooms - 1) {
            return None;
        }
        let build = Self::of_any_maze(maze);
        // An arena that is too short for the general build on a device must be refused here too.
        let arena_len = build.arena_len.max(saturate(tree::arena_len(maze.rooms)));
        let loops = tree::build(arena::reserve(arena, arena_len).ok()?, maze, cores)?;
        Some(Self { pass: Pass::TimeSkips(SkipTimes::default()), loops, ..build })
    }

    /// Works on the current pass, and goes on to the next if that has ended.
    fn run_pass(&mut self, words: &mut [u32], budget: &mut Budget) -> Result<(), Error> {
        let MazeShape { rooms, exits, .. } = self.maze;
        let len = match self.pass {
            // These passes do not run over a range. They spend the budget themselves.
            Pass::Search(_) | Pass::FillDirectory(_) | Pass::OrderBytes => 0,
            Pass::FindUnreached => rooms,
            Pass::TimeSkips(_) => self.loops,
            _ => exits,
        };
        let range = budget.pay_for_range(&mut self.done, len);
        let range_ends_pass = self.done == len;

        let after_tour = words.get_mut(exits as usize..).unwrap_or_default();
        match &mut self.pass {
            Pass::TimeSkips(times) => {
                times.run(after_tour, exits, range);
                if range_ends_pass {
                    self.layout = Layout::new(rooms, exits, self.loops, times.time);
                    self.begin(Pass::FillDirectory(DirectoryFill::default()));
                }
            }
            Pass::FillDirectory(fill) => {
                if fill.run(after_tour, &self.layout, budget) {
                    self.begin(Pass::OrderBytes);
                }
            }
            _ => {
                let tables = SearchTables::new(words, self.maze);
                return self.find_tour(tables, range, range_ends_pass, budget);
            }
        }
        Ok(())
    }

    /// Works on a pass of the general build. `range` is the work that is paid for.
    fn find_tour(
        &mut self,
        mut tables: SearchTables<'_>,
        range: Range<u32>,
        range_ends_pass: bool,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let start = self.maze.start;
        match &mut self.pass {
            Pass::RotateLists(rotation) => {
                rotation.run(&mut tables, range);
                if range_ends_pass {
                    self.begin(Pass::Search(Search::new(start)));
                }
            }
            Pass::Search(search) => match search.run(&mut tables, &mut self.loops, budget) {
                Outcome::OutOfBudget => {}
                Outcome::AllExitsUsed => {
                    self.begin(Pass::MeasureLoops(LoopLengths::new(self.loops)))
                }
                Outcome::Stuck(room) => self.begin(Pass::CountImbalance(Imbalance::of(room))),
                Outcome::Disconnected => self.begin(Pass::FindUnreached),
            },
            Pass::CountImbalance(imbalance) => {
                imbalance.run(&tables, range);
                if range_ends_pass {
                    return Err(imbalance.into_error());
                }
            }
            Pass::FindUnreached => {
                let room = search::unreached(&tables, range);
                if room.is_some() || range_ends_pass {
                    let room = room.unwrap_or_default();
                    return Err(Error::Unreachable { room: room.0, start: start.0 });
                }
            }
            Pass::MeasureLoops(lengths) => {
                lengths.run(&mut tables.for_splicing(self.loops), range);
                if range_ends_pass {
                    self.begin(Pass::WriteTour(TourWriter::START));
                }
            }
            Pass::WriteTour(writer) => {
                writer.run(&mut tables.for_splicing(self.loops), range);
                if range_ends_pass {
                    self.begin(Pass::TimeSkips(SkipTimes::default()));
                }
            }
            Pass::TimeSkips(_) | Pass::FillDirectory(_) | Pass::OrderBytes => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn begin(&mut self, pass: Pass) {
        self.pass = pass;
        self.done = 0;
    }
}

impl lifecycle::Build for Build {
    type Layout = Layout;

    fn with_id(mut layout: Layout, id: u32) -> Layout {
        layout.id = id;
        layout
    }

    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Layout>, Error> {
        let words = arena::reserve(arena, self.arena_len)?;
        while !matches!(self.pass, Pass::OrderBytes) {
            if budget.is_spent() {
                return Ok(None);
            }
            self.run_pass(words, budget)?;
        }
        let len = Extent::total(&self.layout.tables()) as u32;
        Ok(order_bytes_in_steps(words, len, &mut self.done, budget).then_some(self.layout))
    }
}
