//! The weighted level ancestor in a forest of heavy paths: finds how far up its tree a walker gets.
//!
//! It climbs from path to path, of which there are at most log2(slots), and ends in a binary search
//! along one path. So it takes O(log slots).

use super::index::Portals;
use super::layout::{LEVELS, NodeId, TARGETS};
use super::meter::{LoadedNode, Meter};
use crate::base::storage::Storage;
use crate::base::{Probing, last_passing};

/// On a path of at least this many edges, a search starts with a guess, which takes two divisions.
const LONG_PATH: u32 = 32;

impl<S: Storage> Portals<'_, S> {
    #[inline(always)]
    pub(super) fn load(&self, id: NodeId) -> LoadedNode {
        LoadedNode { id, node: self.node(id) }
    }

    /// Of a node and its ancestors, finds the one nearest to the root whose way to the outlet still
    /// costs at least `least`.
    #[inline]
    pub(super) fn last_ancestor_costing(
        &self,
        meter: &impl Meter,
        mut here: LoadedNode,
        least: u64,
    ) -> LoadedNode {
        // Each path takes two ascents: to its head, and on to the head's parent.
        for _ in 0..2 * LEVELS {
            let above = self.load(here.node.ascent.node());
            // Every ancestor has a lower id, so the first test fails at a root.
            if above.id < here.id && meter.cost(above.id, &above.node) >= least {
                here = above;
            } else if here.node.ascent.is_from_head() {
                break;
            } else {
                return self.load(self.first_costing(meter, least, &above, &here));
            }
        }
        here
    }

    /// Binary search along a heavy path, for the first node whose way to the outlet costs at least
    /// `least`. That of `end` does, and that of `head` does not.
    #[inline(always)]
    fn first_costing(
        &self,
        meter: &impl Meter,
        least: u64,
        head: &LoadedNode,
        end: &LoadedNode,
    ) -> NodeId {
        // A read out of range costs 0. With `<= least - 1` here, the compiler would know that such
        // a read passes, and would branch on it.
        let costs_less = |id| meter.cost(id, &self.node(id)) < least;
        let mut first = head.id;
        let mut last = end.id - 1;
        if let edges @ LONG_PATH.. = end.id.0.saturating_sub(head.id.0) {
            let guess = guess_last_cheaper(meter, least, head, end, edges);
            self.storage.prefetch::<1>(TARGETS, (guess + 1).0);
            match (costs_less(guess), costs_less(guess + 1)) {
                (true, true) => first = guess + 1,
                (true, false) => return guess + 1,
                (false, _) => last = guess,
            }
        }
        let probing = if S::HAS_CHEAP_READS { Probing::Branchless } else { Probing::Fewest };
        last_passing(first, last, probing, costs_less) + 1
    }
}

/// One step of interpolation search: guesses the last node that costs less than `least`, on the
/// path of this many `edges` from `head` to `end`. It is exact if all edges cost the same, as on a
/// ring.
#[inline(always)]
fn guess_last_cheaper(
    meter: &impl Meter,
    least: u64,
    head: &LoadedNode,
    end: &LoadedNode,
    edges: u32,
) -> NodeId {
    let cost_of_head = meter.cost(head.id, &head.node);
    let cost_of_edge = meter.cost(end.id, &end.node).wrapping_sub(cost_of_head) / u64::from(edges);
    let to_spend = least.wrapping_sub(cost_of_head).wrapping_sub(1);
    let passed = to_spend.checked_div(cost_of_edge).unwrap_or(0);
    head.id + passed.min((edges - 1).into()) as u32
}
