//! Turns a draft into an index, in place.
//!
//! There are two ways to find the tour and its loops: `search` and `splice`, for any maze and in
//! steps, and `tree`, for trees on a workstation. Both leave the same bytes for `seal` to
//! finish.

mod listed;
mod passes;
mod seal;
mod search;
mod splice;
mod tables;
mod tree;

pub(crate) use passes::Build;
pub(crate) use tables::Outline;

pub(super) use listed::Listed;
pub(super) use tables::arena_len;
