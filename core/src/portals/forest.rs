//! Builds the forest of each period, from short to long, and lays it out in paths.

use core::hint::select_unpredictable;
use core::mem;
use core::ops::Range;

use super::layout::{Node, Slots};
use crate::arena::carve;
use crate::table::Table;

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
        node.target = mem::take(target);
    }
    for period in periods {
        let count = forests.find_edges(period);
        forests.sort_children_first(period, count);
        forests.count_descendants();
        forests.place_in_paths();
    }
    forests.move_into_place();
}

/// To fit the arena, the tables change their meaning for a slot as the build goes on.
struct Forests<'a> {
    ends: &'a [u32],
    /// By slot, until the very end. Before a node is placed, its days and exit are those of its
    /// own edge.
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

impl Forests<'_> {
    fn slots_of(&self, city: u32) -> Slots {
        Slots::of(city, |index| self.ends.at(index))
    }

    /// Says how many slots have this period.
    fn find_edges(&mut self, period: u32) -> u32 {
        let mut count = 0;
        for slots in cities_of(self.ends, period) {
            count += period;
            for (day, slot) in (0..).zip(slots) {
                // A walk that is caught among shorter periods leaves with its first move.
                let target = self.nodes.at(slot).target;
                let (days, city) =
                    self.next_not_shorter(period, target, day).unwrap_or((1, target));
                self.nodes.edit(slot, |node| node.leave(days, city));
                let next = self.slots_of(city);
                let parent = select_unpredictable(next.period == period, next.on(day + days), slot);
                self.parents.put(slot, parent);
                self.marks.edit(parent, |children| *children += u32::from(parent != slot));
            }
        }
        count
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

    fn sort_children_first(&mut self, period: u32, count: u32) {
        for slot in cities_of(self.ends, period).flatten() {
            self.enqueue_if(self.marks.at(slot) == 0, slot);
        }
        self.free_parents(self.placed);
        // Only cycles are left. Cutting one below a slot makes that slot a root.
        let mut slots = cities_of(self.ends, period).flatten();
        while self.sorted < self.placed + count
            && let Some(slot) = slots.find(|&slot| self.marks.at(slot) != 0)
        {
            let parent = self.parents.replace(slot, slot);
            self.marks.put(parent, 0);
            self.enqueue_if(true, parent);
            self.free_parents(self.sorted - 1);
        }
    }

    /// Goes through the order as a queue, adding each parent behind its last child.
    fn free_parents(&mut self, mut rank: u32) {
        let mut slot = self.order.at(rank);
        while rank < self.sorted {
            let parent = self.parents.at(slot);
            let children = self.marks.at(parent);
            self.marks.put(parent, children.saturating_sub(1));
            self.enqueue_if(children == 1, parent);
            rank += 1;
            slot = self.order.at(rank);
        }
    }

    #[inline]
    fn enqueue_if(&mut self, is_free: bool, slot: u32) {
        if let Some(next) = self.order.get_mut(self.sorted as usize) {
            *next = slot;
        }
        self.sorted += u32::from(is_free);
    }

    fn count_descendants(&mut self) {
        for rank in self.placed..self.sorted {
            let slot = self.order.at(rank);
            let (parent, size) = (self.parents.at(slot), self.marks.at(slot) + 1);
            self.marks.edit(parent, |descendants| *descendants += size * u32::from(parent != slot));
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
            let (size, position) = (self.marks.at(slot) + 1, self.placed);
            let position = if parent == slot {
                self.placed += size;
                node.link = Node::HEAD | position;
                position
            } else {
                let above = self.nodes.at(parent);
                let (front, back) = (self.marks.at(parent), self.parents.at(parent));
                let head = select_unpredictable(above.link & Node::HEAD == 0, above.link, front);
                let continues = 2 * size >= back - front;
                node.leave(node.days() + above.days(), above.exit);
                node.link = select_unpredictable(continues, head, Node::HEAD | front);
                self.parents.put(parent, select_unpredictable(continues, back, back - size));
                select_unpredictable(continues, front + 1, back - size)
            };
            self.nodes.put(slot, node);
            self.marks.put(slot, position);
            self.parents.put(slot, position + size);
        }
    }

    /// Moves each node from its slot to its position. It goes a field at a time through a spare
    /// table, so that no load waits for another, as it would round a cycle of the permutation.
    fn move_into_place(self) {
        let Self { nodes, marks: positions, order: spare, .. } = self;
        let nodes: &mut [[u32; Node::WORDS as usize]] = bytemuck::must_cast_slice_mut(nodes);
        for field in 0..Node::WORDS as u32 {
            nodes.iter().zip(&*positions).for_each(|(node, &to)| spare.put(to, node.at(field)));
            nodes.iter_mut().zip(&*spare).for_each(|(node, &word)| node.put(field, word));
        }
    }
}

/// The slots of each city that has this period.
fn cities_of(ends: &[u32], period: u32) -> impl Iterator<Item = Range<u32>> {
    let mut first = 0;
    ends.iter().filter_map(move |&end| {
        let first = mem::replace(&mut first, end);
        (end - first == period).then_some(first..end)
    })
}
