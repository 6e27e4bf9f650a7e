//! The stages of the tree build, and its arena.

use super::lists::Lists;
use super::{loops, pair, rank};
use crate::ground::{Extent, Table, carve};
use crate::maze::build::listed::Listed;
use crate::maze::build::tables::Outline;
use crate::maze::layout::Exit;

const fn extents(rooms: u32, exits: u32) -> [Extent; 5] {
    let draft_then_tour = Extent::of::<Listed>(exits);
    let work_then_loops = Extent::of::<u32>(exits);
    let lists_then_depths = Lists::extent(rooms);
    [draft_then_tour, work_then_loops, lists_then_depths, rank::extent(exits), loops::extent(exits)]
}

pub(in crate::maze) const fn arena_len(rooms: u32) -> u64 {
    Extent::total(&extents(rooms, rooms.saturating_mul(2)))
}

/// Replaces a draft of 2 × (rooms − 1) exits with the tour and its loops, and says how many loops
/// there are, unless the maze is no tree.
pub(in crate::maze::build) fn build(words: &mut [u32], maze: Outline) -> Option<u32> {
    let [draft, work, lists, runs, marks] = carve(words, extents(maze.rooms, maze.exits));
    let (draft, mut onward) = (Table::<Exit, Listed>::new(draft), Table::new(work));
    let lists = Lists::new(lists, &draft, &mut onward);
    pair::pair(&draft, &mut onward, &lists)?;
    // A tour through all the corridors makes the maze connected, and it has one corridor fewer
    // than rooms.
    let positions = rank::rank(onward, runs, lists.of(maze.start).first_taken())?;

    let marks = loops::lay_out(&positions, &lists, Table::new(draft.into_words()), marks);
    Some(loops::sort(&marks, Table::new(lists.into_words()), Table::new(positions.into_words())))
}
