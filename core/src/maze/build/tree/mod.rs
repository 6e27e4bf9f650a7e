//! The build for trees, in which no load waits for another.
//!
//! On a tree, the tour's next exit after u→v is the one after v→u in v's list. So it pairs each
//! exit with its reverse, follows the tour from many places at once, and reads the loops off the
//! positions. Until the maze is proved a tree, the draft stays as it is for the other build.
//!
//! The stages that wait for memory run on all the cores that the caller offers.

mod lists;
mod loops;
mod onward;
mod pair;
mod rank;
mod stages;

pub(in crate::maze) use stages::arena_len;
pub(super) use stages::build;
