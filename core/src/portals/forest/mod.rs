//! Builds the forest of each period, from short to long, and lays it out in paths.

mod edges;
mod order;
mod paths;

use core::mem;
use core::ops::Range;

use super::layout::Node;
use crate::arena::carve;

/// Turns a draft into an index, in place.
pub(super) fn build(
    mut words: &mut [u32],
    cities: u32,
    slots: u32,
    periods: impl Iterator<Item = u32>,
) {
    let rest = &mut words;
    let nodes: &mut [Node] = carve(rest, slots);
    // The draft's two tables move behind the nodes.
    let draft = bytemuck::must_cast_slice(nodes).iter().take((cities + slots) as usize);
    rest.iter_mut().zip(draft).for_each(|(word, &drafted)| *word = drafted);

    let (ends, targets, marks) = (carve(rest, cities), carve(rest, slots), carve(rest, slots));
    let spare: &mut [[u32; 2]] = carve(rest, slots);
    let rest = &mut spare.as_flattened_mut();
    let (parents, order) = (carve(rest, slots), carve(rest, slots));
    marks.fill(0);
    let mut forests = Forests { ends, targets, nodes, marks, parents, order, sorted: 0, placed: 0 };
    for period in periods {
        let count = forests.find_edges(period);
        forests.sort_children_first(period, count);
        forests.count_descendants();
        forests.place_in_paths();
    }

    let halves: &mut [[[u32; 2]; 2]] = bytemuck::must_cast_slice_mut(nodes);
    paths::move_into_place(halves, marks, spare);
    paths::move_into_place(targets.as_chunks_mut::<1>().0, marks, spare.as_flattened_mut());
}

/// To fit the arena, the tables change their meaning for a slot as the build goes on.
struct Forests<'a> {
    ends: &'a [u32],
    /// By slot, until the very end.
    targets: &'a [u32],
    /// Likewise. Before a node is placed, its days and exit are those of its own edge.
    nodes: &'a mut [Node],
    /// How many of a slot's children are still unsorted; then how many descendants it has; and
    /// once it is placed, its position.
    marks: &'a mut [u32],
    /// A slot's parent, or itself if it is a root; and once it is placed, where the positions left
    /// for its subtree end.
    parents: &'a mut [u32],
    /// Slots, each before its parent.
    order: &'a mut [u32],
    sorted: u32,
    placed: u32,
}

/// The slots of each city that has this period.
fn cities_of(ends: &[u32], period: u32) -> impl Iterator<Item = Range<u32>> {
    let mut first = 0;
    ends.iter().filter_map(move |&end| {
        let first = mem::replace(&mut first, end);
        (end - first == period).then_some(first..end)
    })
}
