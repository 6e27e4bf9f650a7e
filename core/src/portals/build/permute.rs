//! Moves the nodes and the targets from their slots to their positions.
//!
//! Each column is scattered into the spare table and then copied back. Moving records in place,
//! round the cycles of the permutation, would make each load wait for the one before.

use core::ops::Range;

use bytemuck::Pod;

use crate::ground::{Table, carve};
use crate::portals::layout::{Layout, NodeId, Slot};

/// The spare table holds half a node. So there are three columns, and two moves for each.
pub(super) const MOVES: u32 = 6;

/// Does part of the move with this number, for the records in `range`.
pub(super) fn run(words: &mut [u32], layout: &Layout, number: u32, range: Range<u32>) {
    let [nodes, _, targets, positions, spare] = carve(words, layout.arena());
    let (column, is_back) = (number / 2, number % 2 == 1);
    let this = Move { positions: Table::new(positions), is_back, range };
    match column {
        0 => this.run::<[u32; 2], 2>(nodes, spare, |[first_half, _]| first_half),
        1 => this.run::<[u32; 2], 2>(nodes, spare, |[_, second_half]| second_half),
        _ => this.run::<u32, 1>(targets, spare, |[target]| target),
    }
}

struct Move<'a> {
    positions: Table<'a, Slot, NodeId>,
    is_back: bool,
    range: Range<u32>,
}

impl Move<'_> {
    #[inline]
    fn run<Field: Pod, const FIELDS: usize>(
        &self,
        records: &mut [u32],
        spare: &mut [u32],
        column: impl Fn(&mut [Field; FIELDS]) -> &mut Field,
    ) {
        let mut records = Table::<u32, [Field; FIELDS]>::new(records);
        let mut spare = Table::<NodeId, Field>::new(spare);
        let range = self.range.start as usize..self.range.end as usize;
        let fields =
            records.records_mut().get_mut(range.clone()).unwrap_or_default().iter_mut().map(column);
        if self.is_back {
            let moved = spare.records().get(range).unwrap_or_default();
            fields.zip(moved).for_each(|(field, &moved)| *field = moved);
        } else {
            let positions = self.positions.records().get(range).unwrap_or_default();
            fields.zip(positions).for_each(|(field, &position)| spare.put(position, *field));
        }
    }
}
