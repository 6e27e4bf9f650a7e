//! Moves records within the arena: the draft to its tables at the start, and at the end the nodes
//! and the targets from their slots to their positions.
//!
//! For that, each column is scattered into the spare table and then copied back. Moving records in
//! place, round the cycles of the permutation, would make each load wait for the one before.

use core::ops::Range;

use bytemuck::Pod;

use crate::base::Table;
use crate::portals::layout::{NodeId, Slot};

/// The spare table holds half a node. So columns 0 and 1 are the halves, and this is the last.
pub(super) const TARGETS: u32 = 2;

/// Copies these words of the draft from the front of the arena, where the nodes will be, to the
/// tables behind those. On the way it sets every slot's count of children to 0.
#[inline(never)]
pub(super) fn move_draft([nodes, ends, targets, counts, _]: [&mut [u32]; 5], range: Range<u32>) {
    let (first, len) = (range.start as usize, range.len());
    let (first_slot, draft) = (first.saturating_sub(ends.len()), nodes.get(first..first + len));
    let (ends, draft) = (ends.get_mut(first..).unwrap_or_default(), draft.unwrap_or_default());
    ends.iter_mut().zip(draft).for_each(|(end, &word)| *end = word);

    let draft = draft.get(ends.len()..).unwrap_or_default();
    let [targets, counts] =
        [targets, counts].map(|to| to.get_mut(first_slot..).unwrap_or_default());
    for ((target, count), &word) in targets.iter_mut().zip(counts).zip(draft) {
        (*target, *count) = (word, 0);
    }
}

/// Scatters a column of the records in `range` into the spare table, or copies it back.
#[inline(never)]
pub(super) fn permute(
    [nodes, _, targets, positions, spare]: [&mut [u32]; 5],
    column: u32,
    is_back: bool,
    range: Range<u32>,
) {
    let positions = Table::<Slot, NodeId>::new(positions);
    let this = Permutation { positions, is_back, range: range.start as usize..range.end as usize };
    match column {
        TARGETS => this.run::<u32, 1>(targets, 0, spare),
        half => this.run::<[u32; 2], 2>(nodes, half as usize, spare),
    }
}

struct Permutation<'a> {
    positions: Table<'a, Slot, NodeId>,
    is_back: bool,
    range: Range<usize>,
}

impl Permutation<'_> {
    #[inline(always)]
    fn run<Field: Pod, const FIELDS: usize>(
        &self,
        records: &mut [u32],
        column: usize,
        spare: &mut [u32],
    ) {
        let mut records = Table::<u32, [Field; FIELDS]>::new(records);
        let mut spare = Table::<NodeId, Field>::new(spare);
        let records = records.records_mut().get_mut(self.range.clone()).unwrap_or_default();
        // The remainder changes nothing, but lets the compiler drop the bounds check.
        let column = column % FIELDS;
        if self.is_back {
            let moved = spare.records().get(self.range.clone()).unwrap_or_default();
            for (record, &moved) in records.iter_mut().zip(moved) {
                if let Some(field) = record.get_mut(column) {
                    *field = moved;
                }
            }
        } else {
            let positions = self.positions.records().get(self.range.clone()).unwrap_or_default();
            for (record, &position) in records.iter().zip(positions) {
                record.get(column).inspect(|&&field| spare.put(position, field));
            }
        }
    }
}
