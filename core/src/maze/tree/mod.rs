//! The build for trees, in which no load waits for another.
//!
//! On a tree, the tour's next exit after u→v is the one after v→u in v's list. So it pairs each
//! exit with its reverse, follows the tour from many places at once, and reads the loops off the
//! positions. Until the maze is proved a tree, the draft stays as it is for the general build.

mod lists;
mod loops;
mod pair;
mod rank;

use lists::Lists;

use super::Draft;
use crate::arena::carve;

/// Each exit has a word to work in. It holds the room that the exit leads to; then this flag and
/// the tour's next exit; then the exit's position in the tour.
const PAIRED: u32 = 1 << 31;

pub(super) const fn arena_len(rooms: u32) -> u64 {
    let (rooms, exits) = (rooms as u64, 2 * rooms as u64);
    2 * exits + Lists::arena_len(rooms) + rank::arena_len(exits) + loops::arena_len(exits)
}

/// Replaces a draft of 2 × rooms − 2 exits with the tour and its loops, and says how many loops
/// there are, unless the maze is no tree.
pub(super) fn build(mut words: &mut [u32], draft: &Draft) -> Option<u32> {
    let rest = &mut words;
    let (exits, work) = (carve(rest, draft.exits), carve(rest, draft.exits));
    let lists = Lists::new(rest, exits, work, draft.rooms);
    pair::pair(exits, work, &lists)?;
    // A tour through all the corridors makes the maze connected, and it has one corridor fewer
    // than rooms.
    rank::rank(rest, work, lists.of(draft.start).first_taken())?;

    let marks = loops::lay_out(rest, work, &lists, exits);
    Some(loops::sort(marks, lists.into_words(), work))
}
