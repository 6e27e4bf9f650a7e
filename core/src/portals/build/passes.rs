//! The passes of a portal map's build, in their order.

use super::moves;
use super::order::Queue;
use super::tables::{Forests, Rank};
use crate::base::arena::{self, saturate};
use crate::base::storage::order_bytes_in_steps;
use crate::base::{Arena, Budget, Cores, Error, Extent, FAST, carve, lifecycle};
use crate::portals::layout::{Layout, NodeId};
use crate::portals::sweep::Sweep;

pub(crate) struct Build {
    layout: Layout,
    /// The cores that find edges in batches. Without any, edges are found one by one, in steps.
    batch_cores: Option<Cores>,
    pass: Pass,
    /// How many of its words or slots the pass has dealt with, if it needs no sweep.
    done: u32,
    /// Through the slots of the period at hand.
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
    // These five run for each period.
    FindEdges,
    OrderLeaves,
    OrderParents,
    CountDescendants,
    Place,
    Permute { column: u32, is_back: bool },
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

    /// Works on the current pass, and says whether it has ended.
    fn run_pass(&mut self, words: &mut [u32], budget: &mut Budget) -> bool {
        let Self { layout, first, end, ref mut sweep, ref mut queue, .. } = *self;
        let len = match self.pass {
            Pass::MoveDraft => layout.cities + layout.slots,
            Pass::OrderLeaves | Pass::CountDescendants | Pass::Place => end - first,
            Pass::Permute { .. } => layout.slots,
            // These have no range. They pay as they go, and say themselves when they have ended.
            Pass::FindEdges | Pass::OrderParents | Pass::OrderBytes => 0,
        };
        let (range, tables) =
            (budget.pay_for_range(&mut self.done, len), carve(words, layout.arena()));
        let range_ends_pass = self.done == len;
        if let Pass::MoveDraft = self.pass {
            moves::move_draft(tables, range);
            return range_ends_pass;
        } else if let Pass::Permute { column, is_back } = self.pass {
            moves::permute(tables, column, is_back, range);
            return range_ends_pass;
        }

        let forests = &mut Forests::new(tables);
        match self.pass {
            Pass::FindEdges => {
                self.end = match self.batch_cores {
                    Some(cores) if FAST => forests.find_edges_in_batches(end, sweep, cores),
                    _ => forests.find_edges(end, sweep, budget),
                };
                self.next_period = sweep.next_period();
                sweep.has_ended()
            }
            Pass::OrderLeaves => {
                queue.add_leaves(forests, first, range);
                range_ends_pass
            }
            Pass::OrderParents => {
                queue.add_parents(forests, end, sweep, budget);
                queue.end == end
            }
            Pass::CountDescendants => {
                forests.count_descendants(first, range);
                range_ends_pass
            }
            Pass::Place => {
                self.unused = forests.place(end - 1, range, self.unused);
                range_ends_pass
            }
            Pass::MoveDraft | Pass::Permute { .. } | Pass::OrderBytes => true,
        }
    }

    fn begin_next_pass(&mut self) {
        let mut period = self.sweep.period;
        self.pass = match (self.pass, self.next_period) {
            (Pass::MoveDraft, _) => Pass::FindEdges,
            (Pass::FindEdges, _) => Pass::OrderLeaves,
            (Pass::OrderLeaves, _) => Pass::OrderParents,
            (Pass::OrderParents, _) => Pass::CountDescendants,
            (Pass::CountDescendants, _) => Pass::Place,
            (Pass::Place, Some(next_period)) => {
                (period, self.first) = (next_period, self.end);
                Pass::FindEdges
            }
            (Pass::Place, None) => Pass::Permute { column: 0, is_back: false },
            (Pass::Permute { column, is_back: false }, _) => {
                Pass::Permute { column, is_back: true }
            }
            (Pass::Permute { column: moves::TARGETS, .. } | Pass::OrderBytes, _) => {
                Pass::OrderBytes
            }
            (Pass::Permute { column, .. }, _) => {
                Pass::Permute { column: column + 1, is_back: false }
            }
        };
        (self.sweep, self.done) = (Sweep::new(period, self.layout.cities), 0);
    }
}

impl lifecycle::Build for Build {
    type Layout = Layout;

    fn with_id(layout: Layout, id: u32) -> Layout {
        Layout { id, ..layout }
    }

    #[inline(never)]
    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Layout>, Error> {
        let words = arena::reserve(
            arena,
            saturate(Layout::arena_len(self.layout.cities, self.layout.slots)),
        )?;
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
