//! The build for trees, in which no load waits for another.
//!
//! On a tree, the tour's next exit after u→v is the one after v→u in v's list. So it pairs each
//! exit with its reverse, follows the tour from many places at once, and reads the loops off it.
//! Until the maze is proved a tree, the draft can be restored for the general build.

mod lists;
mod loops;
mod pair;
mod rank;

use lists::Lists;
use rank::Ranking;

use super::Draft;
use crate::arena::carve;

/// Flags on an exit, beside the draft's. This exit now holds the tour's next exit, not a room.
const PAIRED: u32 = 1 << 30;
/// This exit arrives by the first corridor that its room lists, so the room's loop ends here.
const CLOSES: u32 = 1 << 29;

pub(super) const fn arena_len(rooms: u32) -> u64 {
    let exits = 2 * rooms as u64;
    exits + Ranking::arena_len(exits) + Lists::arena_len(rooms as u64) + (rooms as u64).div_ceil(32)
}

/// Replaces a draft of 2 × rooms − 2 exits with the tour and its loops, and says how many loops
/// there are. If the maze is no tree, it leaves the draft as it was.
pub(super) fn build(mut words: &mut [u32], draft: &Draft) -> Option<u32> {
    let rest = &mut words;
    let exits = carve(rest, draft.exits);
    let mut ranking = Ranking::new(rest, draft.exits);
    let lists = Lists::new(rest, exits, draft.rooms);
    let seen = carve(rest, draft.rooms.div_ceil(32));

    // A tour through all the corridors makes the maze connected, and it has one corridor fewer
    // than rooms.
    let first_taken = lists.of(draft.start).after(lists.of(draft.start).first);
    if !(pair::pair(exits, &lists) && ranking.follow(exits, first_taken)) {
        pair::unpair(exits, &lists);
        return None;
    }
    let (tour, Lists { firsts: counts, owners }) = (exits, lists);
    ranking.copy_in_order(tour);
    loops::mark(tour, draft.start, owners, seen, counts);
    Some(loops::collect(tour, counts, ranking.into_trail()))
}
