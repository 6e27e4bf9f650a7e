//! What a walker pays with, and what it counts on the way.
//!
//! One walk serves every question. A trip spends days, and may count visits. The search for an
//! arrival spends visits, and counts days.

use super::layout::{City, Node, NodeId};

/// What a stretch of a walk costs, and what is counted on it. By default it costs its days, and
/// nothing is counted.
pub(super) trait Meter {
    /// What the meter adds up on the way.
    type Count: Copy + Default;

    /// What a walker must have left after a hop. A walker that spends visits must not spend its
    /// last one within a hop, or it would not learn the day of that visit.
    const RESERVE: u64 = 0;

    /// The cost from a node to its outlet.
    #[inline(always)]
    fn cost(&self, _: NodeId, node: &Node) -> u64 {
        node.days.get()
    }

    /// The cost of one move that ends in a city.
    #[inline(always)]
    fn cost_of_move(&self, _: City) -> u64 {
        1
    }

    /// Counts the way from a node to its outlet, `times` times.
    #[inline(always)]
    fn count(&self, _: &mut Self::Count, _: NodeId, _: &Node, _times: u64) {}

    /// Counts the way from a node to an ancestor, and then one move to a city.
    #[inline(always)]
    fn count_ascent(&self, _: &mut Self::Count, _from: &LoadedNode, _to: &LoadedNode, _: City) {}

    /// Starts loading what the meter will read of a node.
    #[inline(always)]
    fn prefetch(&self, _: NodeId) {}
}

/// A node that has been read, with its id.
#[derive(Clone, Copy)]
pub(super) struct LoadedNode {
    pub(super) id: NodeId,
    pub(super) node: Node,
}
