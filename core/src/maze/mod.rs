//! The maze engine, for a rotor-router walk: one Euler tour, and the loops of it that the walk
//! skips before it locks in. `ALGORITHMS.md` says why it works.
//!
//! | Files | Job |
//! |---|---|
//! | `draft` | Takes a maze in, and checks it |
//! | `one_way` | Makes a directed maze Eulerian |
//! | `build` | Makes the index |
//! | `layout`, `index` | Say where its tables lie, and read them |
//! | `query`, `trail` | Answer where the walk is |
//! | `first_takes`, `snapshot` | Give the state of every room |
//! | `tally` | Answers how often and when the walk visits some rooms |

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
