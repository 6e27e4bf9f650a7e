//! The build for trees, by the Euler tour technique of parallel algorithms, in O(rooms).
//!
//! The general build follows the walk, so each of its moves waits for a cache miss. On a tree, the
//! tour's next exit after u→v is the one after v→u in v's list, so no walk is needed:
//!
//! 1. `lists` finds where each room's list lies.
//! 2. `pair` pairs each exit with its reverse, which makes the tour a linked list.
//! 3. `rank` gives each exit its position in that list.
//! 4. `loops` writes the tour, and reads the loops off the positions.
//!
//! `stages` runs them, on all the cores that the caller offers. Stages 2 and 3 also prove that the
//! maze is a tree. Until then the draft stays as it is, for the general build to take over.

mod lists;
mod loops;
mod pair;
mod rank;
mod stages;
mod tour_link;

pub(in crate::maze) use stages::arena_len;
pub(super) use stages::build;
