//! Runs the passes of a portal map's build in order, and stops when the budget is spent.

use core::ops::Range;

use super::moves::{self, Column, Move};
use super::order::Queue;
use super::tables::{Forests, Rank};
use crate::base::arena::{self, saturate};
use crate::base::storage::order_bytes_in_steps;
use crate::base::{Arena, Budget, Cores, Error, Extent, FAST, carve, lifecycle};
use crate::portals::layout::{Layout, NodeId};
use crate::portals::sweep::Sweep;

/// A portal map's build, between two steps.
pub(crate) struct Build {
    layout: Layout,
    /// The cores that find edges in batches. With `None`, edges are found one by one, in steps.
    batch_cores: Option<Cores>,
    pass: Pass,
    /// How many words or slots the pass has dealt with, if it is a loop over a range.
    done: u32,
    /// The pass's sweep through the slots of the period at hand.
    sweep: Sweep,
    next_period: Option<u32>,
    /// Where that period's slots start and end in the order.
    first: Rank,
    end: Rank,
    queue: Queue,
    /// The first position that no tree has.
    unused: NodeId,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    MoveDraft,
    // The passes from here to `PlaceSlots` run once for each period.
    FindEdges,
    OrderLeaves,
    OrderParents,
    CountDescendants,
    PlaceSlots,
    MovePositions,
    Permute(Column, Move),
    /// Makes the index little-endian.
    OrderBytes,
}

impl Build {
    pub(in crate::portals) fn new(
        layout: Layout,
        shortest_period: u32,
        batch_cores: Option<Cores>,
    ) -> Self {
        Self {
            layout,
            batch_cores,
            pass: Pass::MoveDraft,
            done: 0,
            sweep: Sweep::new(shortest_period, layout.cities),
            next_period: None,
            first: Rank(0),
            end: Rank(0),
            queue: Queue::default(),
            unused: NodeId(0),
        }
    }

    /// The length of the current pass, if it is a loop over a range, at a unit for each turn.
    /// For the other passes it is 0: they spend the budget themselves.
    fn range_len(&self) -> u32 {
        match self.pass {
            Pass::MoveDraft => self.layout.cities + self.layout.slots,
            Pass::OrderLeaves | Pass::CountDescendants | Pass::PlaceSlots => self.end - self.first,
            Pass::MovePositions | Pass::Permute(..) => self.layout.slots,
            Pass::FindEdges | Pass::OrderParents | Pass::OrderBytes => 0,
        }
    }

    /// Works on the current pass, and says whether it has ended.
    fn run_pass(&mut self, words: &mut [u32], budget: &mut Budget) -> bool {
        let len = self.range_len();
        let range = budget.pay_for_range(&mut self.done, len);
        let tables = carve(words, self.layout.arena());
        match self.pass {
            Pass::MoveDraft => moves::move_draft(tables, range),
            Pass::MovePositions => moves::move_positions(tables, range),
            Pass::Permute(column, kind) => moves::permute(tables, column, kind, range),
            _ => self.run_pass_of_period(&mut Forests::new(tables), range, budget),
        }
        match self.pass {
            Pass::FindEdges => self.batch_cores.is_some() || self.sweep.has_ended(),
            Pass::OrderParents => self.queue.end == self.end,
            _ => self.done == len,
        }
    }

    /// Works on one of the passes that run for each period. `range` is the work that is paid for.
    fn run_pass_of_period(
        &mut self,
        forests: &mut Forests<'_>,
        range: Range<u32>,
        budget: &mut Budget,
    ) {
        let sweep = &mut self.sweep;
        match self.pass {
            Pass::FindEdges => {
                (self.end, self.next_period) = match self.batch_cores {
                    Some(cores) if FAST => {
                        forests.find_edges_in_batches(sweep.period, self.end, cores)
                    }
                    _ => (forests.find_edges(self.end, sweep, budget), sweep.next_period()),
                };
            }
            Pass::OrderLeaves => self.queue.add_leaves(forests, self.first, range),
            Pass::OrderParents => self.queue.add_parents(forests, self.end, sweep, budget),
            Pass::CountDescendants => forests.count_descendants(self.first, range),
            Pass::PlaceSlots => self.unused = forests.place(self.end - 1, range, self.unused),
            Pass::MoveDraft | Pass::MovePositions | Pass::Permute(..) | Pass::OrderBytes => {}
        }
    }

    fn begin_next_pass(&mut self) {
        let mut period = self.sweep.period;
        self.pass = match self.pass {
            Pass::MoveDraft => Pass::FindEdges,
            Pass::FindEdges => Pass::OrderLeaves,
            Pass::OrderLeaves => Pass::OrderParents,
            Pass::OrderParents => Pass::CountDescendants,
            Pass::CountDescendants => Pass::PlaceSlots,
            Pass::PlaceSlots => match self.next_period {
                Some(next_period) => {
                    period = next_period;
                    self.first = self.end;
                    Pass::FindEdges
                }
                None => Pass::MovePositions,
            },
            Pass::MovePositions => Pass::Permute(Column::FIRST, Move::Scatter),
            Pass::Permute(column, Move::Scatter) => Pass::Permute(column, Move::CopyBack),
            Pass::Permute(column, Move::CopyBack) => match column.next() {
                Some(column) => Pass::Permute(column, Move::Scatter),
                None => Pass::OrderBytes,
            },
            Pass::OrderBytes => Pass::OrderBytes,
        };
        self.sweep = Sweep::new(period, self.layout.cities);
        self.done = 0;
    }
}

impl lifecycle::Build for Build {
    type Layout = Layout;

    fn with_id(layout: Layout, id: u32) -> Layout {
        Layout { id, ..layout }
    }

    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Layout>, Error> {
        let arena_len = saturate(Layout::arena_len(self.layout.cities, self.layout.slots));
        let words = arena::reserve(arena, arena_len)?;
        while self.pass != Pass::OrderBytes {
            if budget.is_spent() {
                return Ok(None);
            } else if self.run_pass(words, budget) {
                self.begin_next_pass();
            }
        }
        let len = Extent::total(&self.layout.tables()) as u32;
        Ok(order_bytes_in_steps(words, len, &mut self.done, budget).then_some(self.layout))
    }
}
