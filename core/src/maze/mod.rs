//! The maze: one tour, and a list of skips. `ALGORITHMS.md` says why it works.

mod build;
mod draft;
mod first_takes;
mod index;
mod layout;
mod one_way;
mod query;
mod snapshot;
mod tally;
mod trail;

pub use index::Maze;
pub use snapshot::{ExitCount, RoomState};
pub use trail::MazeTrail;

pub(crate) use build::Build;
pub(crate) use draft::Draft;
pub(crate) use layout::Layout;
pub(crate) use one_way::OneWay;
pub(crate) use tally::{Counting, Counts};
