//! The passes of a maze's build, in their order.

use core::ops::Range;

use super::seal::{Directing, Timing};
use super::search::{self, Found, Imbalance, Search, Turning};
use super::splice::{LayingOut, Measuring};
use super::tables::{self, Outline, SearchTables};
use super::tree;
use crate::base::arena::{self, saturate};
use crate::base::storage::order_bytes_in_steps;
use crate::base::{Arena, Budget, Cores, Error, Extent, lifecycle};
use crate::maze::layout::Layout;

pub(crate) struct Build {
    maze: Outline,
    arena_len: usize,
    pass: Pass,
    /// How many of its exits, rooms or loops the pass has dealt with.
    done: u32,
    /// Those found so far, with the first. Each becomes a skip.
    loops: u32,
    /// Known once the skips have their times.
    layout: Layout,
}

enum Pass {
    Turn(Turning),
    Search(Search),
    // These two end in an error.
    CountImbalance(Imbalance),
    FindUnreached,
    Measure(Measuring),
    LayOut(LayingOut),
    Time(Timing),
    Direct(Directing),
    OrderBytes,
}

impl Build {
    pub(in crate::maze) fn of_any_maze(maze: Outline) -> Self {
        let arena_len = saturate(tables::arena_len(maze.rooms, maze.exits));
        let (pass, layout) = (Pass::Turn(Turning::START), Layout::default());
        Self { maze, arena_len, pass, done: 0, loops: 1, layout }
    }

    /// Lays out the tour of a tree in one piece, and gives the rest of its build. If the maze is
    /// no tree or the arena is too short, the draft stays as it is.
    pub(in crate::maze) fn of_a_tree(
        maze: Outline,
        arena: &mut (impl Arena + ?Sized),
        cores: Cores,
    ) -> Option<Self> {
        if maze.exits != 2 * (maze.rooms - 1) {
            return None;
        }
        let build = Self::of_any_maze(maze);
        // It asks for no less than the other build, or an arena could do here and not on a device.
        let arena_len = build.arena_len.max(saturate(tree::arena_len(maze.rooms)));
        let loops = tree::build(arena::reserve(arena, arena_len).ok()?, maze, cores)?;
        Some(Self { pass: Pass::Time(Timing::default()), loops, ..build })
    }

    /// Works on the current pass, and goes on to the next if that has ended.
    fn run_pass(&mut self, words: &mut [u32], budget: &mut Budget) -> Result<(), Error> {
        let Outline { rooms, exits, .. } = self.maze;
        let len = match self.pass {
            // These pay as they go.
            Pass::Search(_) | Pass::Direct(_) | Pass::OrderBytes => 0,
            Pass::FindUnreached => rooms,
            Pass::Time(_) => self.loops,
            _ => exits,
        };
        let range = budget.pay_for_range(&mut self.done, len);
        let range_ends_pass = self.done == len;

        let behind_tour = words.get_mut(exits as usize..).unwrap_or_default();
        match &mut self.pass {
            Pass::Time(timing) => {
                timing.run(behind_tour, exits, range);
                if range_ends_pass {
                    self.layout = Layout::new(rooms, exits, self.loops, timing.time);
                    self.begin(Pass::Direct(Directing::default()));
                }
            }
            Pass::Direct(directing) => {
                if directing.run(behind_tour, &self.layout, budget) {
                    self.begin(Pass::OrderBytes);
                }
            }
            _ => {
                return self.find_tour(
                    SearchTables::new(words, self.maze),
                    range,
                    range_ends_pass,
                    budget,
                );
            }
        }
        Ok(())
    }

    /// The passes that the tree build does without. `range` is the work that is paid for.
    fn find_tour(
        &mut self,
        mut tables: SearchTables<'_>,
        range: Range<u32>,
        range_ends_pass: bool,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let start = self.maze.start;
        match &mut self.pass {
            Pass::Turn(turning) => {
                turning.run(&mut tables, range);
                if range_ends_pass {
                    self.begin(Pass::Search(Search::new(start)));
                }
            }
            Pass::Search(search) => match search.run(&mut tables, &mut self.loops, budget) {
                Found::NotYet => {}
                Found::AllExits => self.begin(Pass::Measure(Measuring::new(self.loops))),
                Found::Stuck(room) => self.begin(Pass::CountImbalance(Imbalance::of(room))),
                Found::NoWayOn => self.begin(Pass::FindUnreached),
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
            Pass::Measure(measuring) => {
                measuring.run(&mut tables.for_splicing(self.loops), range);
                if range_ends_pass {
                    self.begin(Pass::LayOut(LayingOut::START));
                }
            }
            Pass::LayOut(laying_out) => {
                laying_out.run(&mut tables.for_splicing(self.loops), range);
                if range_ends_pass {
                    self.begin(Pass::Time(Timing::default()));
                }
            }
            Pass::Time(_) | Pass::Direct(_) | Pass::OrderBytes => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn begin(&mut self, pass: Pass) {
        (self.pass, self.done) = (pass, 0);
    }
}

impl lifecycle::Build for Build {
    type Layout = Layout;

    fn with_id(mut layout: Layout, id: u32) -> Layout {
        layout.id = id;
        layout
    }

    #[inline(never)]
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
