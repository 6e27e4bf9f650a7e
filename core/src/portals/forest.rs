//! Builds the forest of each period, from short to long, and lays it out in paths.

use core::mem;

use super::layout::{Node, Slots};
use crate::arena::carve;
use crate::table::Table;

const NONE: u32 = u32::MAX;

/// Turns a draft into an index, in place.
pub(super) fn build(
    mut words: &mut [u32],
    cities: u32,
    slots: u32,
    periods: impl Iterator<Item = u32>,
) {
    let rest = &mut words;
    let mut forests = Forests {
        ends: carve(rest, cities),
        marks: carve(rest, slots),
        nodes: carve(rest, slots),
        parents: carve(rest, slots),
        order: carve(rest, slots),
        sorted: 0,
        placed: 0,
    };
    for (node, target) in forests.nodes.iter_mut().zip(&mut *forests.marks) {
        *node = Node::default();
        (node.target, node.link) = (mem::take(target), 1);
    }
    for period in periods {
        forests.find_edges(period);
        forests.sort_children_first(period);
        forests.place_in_paths();
    }
    forests.move_into_place();
}

/// To fit the arena, three tables change their meaning for a slot once it is placed.
struct Forests<'a> {
    ends: &'a [u32],
    /// By slot, until the very end. Before a node is placed, its days and exit are those of its
    /// own edge, and its link counts the nodes of its subtree.
    nodes: &'a mut [Node],
    /// How many of a slot's children are still unsorted; [`NONE`] once it is sorted itself.
    /// Placed: its position.
    marks: &'a mut [u32],
    /// A slot's parent, or [`NONE`]. Placed: where the positions left for its subtree end.
    parents: &'a mut [u32],
    /// Slots, each before its parent.
    order: &'a mut [u32],
    sorted: u32,
    placed: u32,
}

impl Forests<'_> {
    fn slots_of(&self, city: u32) -> Slots {
        Slots::of(city, |index| self.ends.at(index))
    }

    fn find_edges(&mut self, period: u32) {
        for slots in cities_of(self.ends, period) {
            for (day, slot) in (0..).zip(slots) {
                let target = self.nodes.at(slot).target;
                let (days, city) =
                    self.next_not_shorter(period, target, day).unwrap_or((1, target));
                self.nodes.edit(slot, |node| node.leave(days, city));
                let next = self.slots_of(city);
                let mut parent = NONE;
                if next.period == period {
                    parent = next.on(day + days);
                    self.marks.edit(parent, |children| *children += 1);
                }
                self.parents.put(slot, parent);
            }
        }
    }

    /// Follows a walk that moves to `city` on `day` until it meets a period of at least `period`.
    /// Gives the days spent and that city, or `None` if it never does.
    fn next_not_shorter(&self, period: u32, mut city: u32, day: u64) -> Option<(u64, u32)> {
        let (mut days, mut slots) = (1, self.slots_of(city));
        while slots.period < period {
            let node = self.nodes.at(slots.on(day + days));
            let next = self.slots_of(node.exit);
            if next.period <= slots.period {
                return None;
            }
            (days, city, slots) = (days + node.days(), node.exit, next);
        }
        Some((days, city))
    }

    fn sort_children_first(&mut self, period: u32) {
        for slots in cities_of(self.ends, period) {
            slots.for_each(|slot| self.sort_upward(slot));
        }
        // Only cycles are left. Cutting one below a slot makes that slot a root.
        for slot in cities_of(self.ends, period).flatten() {
            if self.marks.at(slot) != NONE {
                let parent = self.parents.replace(slot, NONE);
                self.marks.edit(parent, |children| *children -= 1);
                self.sort_upward(parent);
            }
        }
    }

    /// Sorts `slot` if its children are sorted, and then each ancestor that this sets free.
    #[inline]
    fn sort_upward(&mut self, mut slot: u32) {
        while self.marks.at(slot) == 0 {
            self.marks.put(slot, NONE);
            self.order.put(self.sorted, slot);
            self.sorted += 1;
            let size = self.nodes.at(slot).link;
            slot = self.parents.at(slot);
            if slot == NONE {
                return;
            }
            self.nodes.edit(slot, |parent| parent.link += size);
            self.marks.edit(slot, |children| *children -= 1);
        }
    }

    /// Gives each subtree a range of positions, with its root first.
    ///
    /// The child that needs over half of what its parent has left goes right behind the parent
    /// and continues its path. The others start paths at the far end. So a query crosses at most
    /// log2(slots) paths.
    fn place_in_paths(&mut self) {
        for rank in (self.placed..self.sorted).rev() {
            let slot = self.order.at(rank);
            let (mut node, parent) = (self.nodes.at(slot), self.parents.at(slot));
            let (size, position) = (node.link, self.placed);
            let position = if parent == NONE {
                self.placed += size;
                node.link = Node::HEAD | position;
                position
            } else {
                let above = self.nodes.at(parent);
                let (front, back) = (self.marks.at(parent), self.parents.at(parent));
                node.leave(node.days() + above.days(), above.exit);
                if 2 * size >= back - front {
                    node.link = if above.link & Node::HEAD == 0 { above.link } else { front };
                    front + 1
                } else {
                    node.link = Node::HEAD | front;
                    self.parents.put(parent, back - size);
                    back - size
                }
            };
            self.nodes.put(slot, node);
            self.marks.put(slot, position);
            self.parents.put(slot, position + size);
        }
    }

    /// Moves each node from its slot to its position, round the cycles of that permutation.
    fn move_into_place(&mut self) {
        let pending = &mut *self.order;
        pending.iter_mut().zip(&*self.marks).for_each(|(copy, &position)| *copy = position);
        for first in 0..self.placed {
            let mut carried = self.nodes.at(first);
            let mut position = pending.replace(first, NONE);
            while position != NONE {
                carried = self.nodes.replace(position, carried);
                position = pending.replace(position, NONE);
            }
        }
    }
}

/// The slots of each city that has this period.
fn cities_of(ends: &[u32], period: u32) -> impl Iterator<Item = core::ops::Range<u32>> {
    let mut first = 0;
    ends.iter().filter_map(move |&end| {
        let first = mem::replace(&mut first, end);
        (end - first == period).then_some(first..end)
    })
}
