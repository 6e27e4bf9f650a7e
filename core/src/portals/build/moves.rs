//! Moves records within the arena, in O(slots): the draft to its tables at the start of the build,
//! and the nodes and targets from their slots to their positions at its end.
//!
//! The second is a permutation. The spare table has two words a slot, so the records go through it
//! a column at a time: scattered there, and then copied back. Following the permutation's cycles in
//! place would need no spare table, but each load would wait for the one before.

use core::ops::Range;

use bytemuck::Pod;

use super::tables::Scratch;
use crate::base::Table;
use crate::portals::layout::{NodeId, Slot};

/// A part of each slot's records that fits the spare table.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    /// The first two words of the node.
    Days,
    /// The other two.
    OutletAndAscent,
    Target,
}

impl Column {
    pub(super) const FIRST: Self = Self::Days;

    pub(super) fn next(self) -> Option<Self> {
        match self {
            Self::Days => Some(Self::OutletAndAscent),
            Self::OutletAndAscent => Some(Self::Target),
            Self::Target => None,
        }
    }
}

/// One half of a column's permutation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    /// Writes each slot's field at the slot's position in the spare table.
    Scatter,
    CopyBack,
}

/// Copies these `words` of the draft from the front of the arena, where the nodes will be, to the
/// tables of ends and targets. On the way it sets each slot's count of children to 0.
pub(super) fn move_draft([nodes, ends, targets, _, spare]: [&mut [u32]; 5], words: Range<u32>) {
    // The draft has all the ends and then all the targets, and `words` may cover some of each.
    let first = words.start as usize;
    let draft = nodes.get(first..words.end as usize).unwrap_or_default();
    let first_slot = first.saturating_sub(ends.len());

    let ends = ends.get_mut(first..).unwrap_or_default();
    ends.iter_mut().zip(draft).for_each(|(end, &word)| *end = word);

    let draft_targets = draft.get(ends.len()..).unwrap_or_default();
    let targets = targets.get_mut(first_slot..).unwrap_or_default();
    let mut scratch = Table::<Slot, Scratch>::new(spare);
    let scratch = scratch.records_mut().get_mut(first_slot..).unwrap_or_default();
    for ((target, scratch), &word) in targets.iter_mut().zip(scratch).zip(draft_targets) {
        *target = word;
        scratch.count = 0;
    }
}

/// Copies the positions of these `slots` from their scratch to `node_of`, which frees the spare
/// table.
pub(super) fn move_positions([_, _, _, node_of, spare]: [&mut [u32]; 5], slots: Range<u32>) {
    let slots = slots.start as usize..slots.end as usize;
    let scratch = Table::<Slot, Scratch>::new(spare);
    let scratch = scratch.records().get(slots.clone()).unwrap_or_default();
    for (node, scratch) in node_of.get_mut(slots).unwrap_or_default().iter_mut().zip(scratch) {
        *node = scratch.count; // A placed slot's count is its position.
    }
}

/// Makes one move of a column, for the records in `range`.
pub(super) fn permute(
    [nodes, _, targets, positions, spare]: [&mut [u32]; 5],
    column: Column,
    kind: Move,
    range: Range<u32>,
) {
    let range = range.start as usize..range.end as usize;
    let permutation = Permutation { positions: Table::new(positions), kind, range };
    match column {
        Column::Days => permutation.run::<[u32; 2], 2>(nodes, 0, spare),
        Column::OutletAndAscent => permutation.run::<[u32; 2], 2>(nodes, 1, spare),
        Column::Target => permutation.run::<u32, 1>(targets, 0, spare),
    }
}

struct Permutation<'a> {
    positions: Table<'a, Slot, NodeId>,
    kind: Move,
    range: Range<usize>,
}

impl Permutation<'_> {
    /// Moves the field with this `number`, of records that have `FIELDS` fields of one type.
    #[inline(always)]
    fn run<Field: Pod, const FIELDS: usize>(
        &self,
        records: &mut [u32],
        number: usize,
        spare: &mut [u32],
    ) {
        let mut records = Table::<u32, [Field; FIELDS]>::new(records);
        let mut spare = Table::<NodeId, Field>::new(spare);
        let records = records.records_mut().get_mut(self.range.clone()).unwrap_or_default();
        match self.kind {
            Move::Scatter => {
                let positions = self.positions.records().get(self.range.clone());
                for (record, &position) in records.iter().zip(positions.unwrap_or_default()) {
                    if let Some(&field) = record.get(number) {
                        spare.put(position, field);
                    }
                }
            }
            Move::CopyBack => {
                let moved = spare.records().get(self.range.clone());
                for (record, &moved) in records.iter_mut().zip(moved.unwrap_or_default()) {
                    if let Some(field) = record.get_mut(number) {
                        *field = moved;
                    }
                }
            }
        }
    }
}
