//! Runs the stages of the tree build, and lays out its arena.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::lists::Lists;
use super::{loops, pair, rank};
use crate::base::{Cores, Extent, SharedTable, Table, View, carve};
use crate::maze::build::list_entry::ListEntry;
use crate::maze::build::tables::MazeShape;

/// With fewer rooms, a stage is over before another core has started.
const ROOMS_WORTH_SHARING: u32 = 50_000;

const fn extents(rooms: u32, exits: u32) -> [Extent; 5] {
    let draft_then_tour = Extent::of::<ListEntry>(exits);
    let work_then_loops = Extent::of::<u32>(exits);
    let lists_then_depths = Lists::extent(rooms);
    [draft_then_tour, work_then_loops, lists_then_depths, rank::extent(exits), loops::extent(exits)]
}

pub(in crate::maze) const fn arena_len(rooms: u32) -> u64 {
    Extent::total(&extents(rooms, rooms.saturating_mul(2)))
}

/// Replaces a draft of 2 × (rooms − 1) exits with the tour and its loops, and says how many loops
/// there are. Returns `None` if the maze is no tree.
pub(in crate::maze::build) fn build(
    words: &mut [u32],
    maze: MazeShape,
    cores: Cores,
) -> Option<u32> {
    let cores = if maze.rooms < ROOMS_WORTH_SHARING { Cores::default() } else { cores };
    let [tour, work, firsts, runs, marks] = carve(words, extents(maze.rooms, maze.exits));
    let draft: &[ListEntry] = must_cast_slice(tour);
    let lists = Lists::new(firsts, draft, must_cast_slice_mut(work));
    pair::pair(draft, SharedTable::new(work), lists, cores)?;
    // If one tour passes all corridors, the maze is connected. With one corridor fewer than rooms,
    // it is then a tree.
    let positions = rank::rank(work, runs, lists.of(maze.start).first_taken(), cores)?;

    loops::lay_out(View::of(positions.records()), lists, SharedTable::new(tour), cores);
    let marks = loops::take_marks(tour, marks);
    Some(loops::sort(&marks, Table::new(firsts), Table::new(work)))
}
