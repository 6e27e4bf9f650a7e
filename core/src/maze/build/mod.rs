//! Turns a maze's draft into its index, in place, in O(exits) time.
//!
//! There are two ways to find the Euler tour and its loops, and both leave the same bytes:
//!
//! - The *general build* is Hierholzer's algorithm, in `search` and `splice`. It takes any maze,
//!   works in steps, and has little code.
//! - The `tree` build is about twice as fast on a workstation, but takes only trees, and cannot
//!   stop.
//!
//! `skips` then finishes the index. `passes` runs all of this in order.

mod list_entry;
mod passes;
mod search;
mod skips;
mod splice;
mod tables;
mod tree;

pub(crate) use passes::Build;
pub(crate) use tables::MazeShape;

pub(super) use list_entry::ListEntry;
pub(super) use tables::arena_len;
