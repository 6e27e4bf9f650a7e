//! The passes of a portal map's build, in their order.

use core::ops::Range;

use super::order::Queue;
use super::permute;
use super::tables::{Forests, Rank};
use crate::ground::arena::{self, saturate};
use crate::ground::storage::store_in_steps;
use crate::ground::{Arena, Budget, Error, Extent, carve, life};
use crate::portals::layout::{Layout, NodeId};
use crate::portals::sweep::Sweep;

pub(crate) struct Build {
    layout: Layout,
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
    Permute(u32),
    Store,
}

impl Build {
    pub(in crate::portals) fn new(layout: Layout, shortest_period: u32) -> Self {
        Self {
            layout,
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
    #[inline(always)]
    fn run_pass(&mut self, words: &mut [u32], budget: &mut Budget) -> bool {
        let Self { layout, first, end, ref mut done, .. } = *self;
        if let Pass::MoveDraft = self.pass {
            let len = layout.cities + layout.slots;
            move_draft(words, &layout, budget.stretch(done, len));
            return *done == len;
        } else if let Pass::Permute(number) = self.pass {
            permute::run(words, &layout, number, budget.stretch(done, layout.slots));
            return *done == layout.slots;
        }

        // Copies stay in registers.
        let (mut forests, mut sweep, mut left) =
            (Forests::new(words, &layout), self.sweep, *budget);
        let has_ended = match self.pass {
            Pass::FindEdges => {
                self.end = end + forests.find_edges(&mut sweep, &mut left);
                self.next_period = sweep.next_period();
                sweep.has_ended()
            }
            Pass::OrderLeaves => {
                self.queue = self.queue.add_leaves(&mut forests, &mut sweep, &mut left);
                sweep.has_ended()
            }
            Pass::OrderParents => {
                self.queue = self.queue.add_parents(&mut forests, end, &mut sweep, &mut left);
                self.queue.end == end
            }
            Pass::CountDescendants => {
                forests.count_descendants(left.stretch(done, end - first).map(|on| first + on));
                *done == end - first
            }
            _ => {
                let backward = left.stretch(done, end - first).map(|back| end - 1 - back);
                self.unused = forests.place(backward, self.unused);
                *done == end - first
            }
        };
        (self.sweep, *budget) = (sweep, left);
        has_ended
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
            (Pass::Place, None) => Pass::Permute(0),
            (Pass::Permute(number), _) if number + 1 < permute::MOVES => Pass::Permute(number + 1),
            (Pass::Permute(_) | Pass::Store, _) => Pass::Store,
        };
        (self.sweep, self.done) = (Sweep::new(period, self.layout.cities), 0);
    }
}

/// Copies these words of the draft from the front of the arena, where the nodes will be, to the
/// tables behind those. On the way it sets every slot's count of children to 0.
fn move_draft(words: &mut [u32], layout: &Layout, range: Range<u32>) {
    let [nodes, ends, targets, counts, _] = layout.arena();
    let draft = Extent::of::<u32>(ends.records + targets.records);
    let [old, new, counts] = carve(words, [nodes, draft, counts]);
    let Range { start, end } = range.start as usize..range.end as usize;
    let drafted = old.get(start..end).unwrap_or_default();
    new.iter_mut().skip(start).zip(drafted).for_each(|(word, &drafted)| *word = drafted);
    let end = end.min(counts.len());
    counts.get_mut(start..end).unwrap_or_default().fill(0);
}

impl life::Build for Build {
    type Layout = Layout;

    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Layout>, Error> {
        let words = arena::reserve(arena, saturate(Extent::total(&self.layout.arena())))?;
        while self.pass != Pass::Store {
            if budget.is_spent() {
                return Ok(None);
            } else if self.run_pass(words, budget) {
                self.begin_next_pass();
            }
        }
        let len = Extent::total(&self.layout.tables()) as u32;
        Ok(store_in_steps(words, len, &mut self.done, budget).then_some(self.layout))
    }
}
