//! The passes of a maze's build, in their order.

use super::seal::{Directing, Timing};
use super::search::{self, Found, Imbalance, Search, Turning};
use super::splice::{LayingOut, Measuring};
use super::tables::{self, Outline, SearchTables};
use super::tree;
use crate::ground::arena::{self, saturate};
use crate::ground::storage::store_in_steps;
use crate::ground::{Arena, Budget, Error, Extent, life};
use crate::maze::layout::Layout;

pub(crate) struct Build {
    maze: Outline,
    arena_len: usize,
    pass: Pass,
    /// How many of its exits, rooms or loops the pass has dealt with.
    done: u32,
}

enum Pass {
    Turn(Turning),
    Search(Search),
    // These two end in an error.
    CountImbalance(Imbalance),
    FindUnreached,
    Measure { loops: u32, measuring: Measuring },
    LayOut(LayingOut),
    Time(Timing),
    Direct(Directing),
    Store(Layout),
}

impl Build {
    pub(in crate::maze) fn of_any_maze(maze: Outline) -> Self {
        let arena_len = saturate(tables::arena_len(maze.rooms, maze.exits));
        Self { maze, arena_len, pass: Pass::Turn(Turning::START), done: 0 }
    }

    /// Lays out the tour of a tree in one piece, and gives the rest of its build. If the maze is
    /// no tree or the arena is too short, the draft stays as it is.
    pub(crate) fn of_a_tree(maze: Outline, arena: &mut (impl Arena + ?Sized)) -> Option<Self> {
        if maze.exits != 2 * (maze.rooms - 1) {
            return None;
        }
        let arena_len = saturate(tree::arena_len(maze.rooms));
        let loops = tree::build(arena::reserve(arena, arena_len).ok()?, maze)?;
        Some(Self { maze, arena_len, pass: Pass::Time(Timing::new(loops)), done: 0 })
    }

    /// Works on the current pass, and gives the next once it has ended.
    #[inline(always)]
    fn run_pass(&mut self, words: &mut [u32], budget: &mut Budget) -> Result<Option<Pass>, Error> {
        let Self { maze, ref mut pass, ref mut done, .. } = *self;
        let Outline { rooms, exits, start } = maze;
        Ok(match pass {
            Pass::Turn(turning) => {
                let tables = &mut SearchTables::new(words, maze);
                *turning = turning.run(tables, budget.stretch(done, exits));
                (*done == exits).then(|| Pass::Search(Search::new(start)))
            }
            Pass::Search(search) => match search.run(&mut SearchTables::new(words, maze), budget) {
                Found::NotYet(search) => Some(Pass::Search(search)),
                Found::Stuck(room) => Some(Pass::CountImbalance(Imbalance::of(room))),
                Found::NoWayOn => Some(Pass::FindUnreached),
                Found::AllExits { loops } => {
                    Some(Pass::Measure { loops, measuring: Measuring::new(loops) })
                }
            },
            Pass::CountImbalance(imbalance) => {
                imbalance.run(&SearchTables::new(words, maze), budget.stretch(done, exits));
                return if *done == exits { Err(imbalance.into_error()) } else { Ok(None) };
            }
            Pass::FindUnreached => {
                let tables = &SearchTables::new(words, maze);
                let room = search::unreached(tables, budget.stretch(done, rooms));
                if room.is_some() || *done == rooms {
                    let room = room.unwrap_or_default().0;
                    return Err(Error::Unreachable { room, start: start.0 });
                }
                None
            }
            Pass::Measure { loops, measuring } => {
                let tables = &mut SearchTables::new(words, maze).for_splicing();
                *measuring = measuring.run(tables, budget.stretch(done, exits));
                (*done == exits).then(|| Pass::LayOut(LayingOut::new(tables, *loops, start)))
            }
            Pass::LayOut(laying_out) => {
                let tables = &mut SearchTables::new(words, maze).for_splicing();
                *laying_out = laying_out.run(tables, budget.stretch(done, exits));
                (*done == exits).then(|| Pass::Time(Timing::new(laying_out.loops())))
            }
            Pass::Time(timing) => {
                *timing = timing.run(words, exits, budget.stretch(done, timing.loops));
                (*done == timing.loops).then(|| {
                    let layout = Layout::new(rooms, exits, timing.loops, timing.time);
                    Pass::Direct(Directing::new(layout))
                })
            }
            Pass::Direct(directing) => {
                directing.run(words, budget).then_some(Pass::Store(directing.layout))
            }
            Pass::Store(_) => None,
        })
    }
}

impl life::Build for Build {
    type Layout = Layout;

    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Layout>, Error> {
        let words = arena::reserve(arena, self.arena_len)?;
        loop {
            if let Pass::Store(layout) = self.pass {
                let len = Extent::total(&layout.tables()) as u32;
                return Ok(store_in_steps(words, len, &mut self.done, budget).then_some(layout));
            } else if budget.is_spent() {
                return Ok(None);
            } else if let Some(next) = self.run_pass(words, budget)? {
                (self.pass, self.done) = (next, 0);
            }
        }
    }
}
