//! An input validator, which says whether a file is a legal input to the original contest problem,
//! or to one of its [`subtasks`].
//!
//! A contest allows far less than farwalk solves. The layout must be exact, with single spaces,
//! line feeds and no leading zeros. Numbers must keep to the contest's limits, periods must be
//! powers of two, and a maze must be a tree.
//!
//! ```
//! use farwalk_core::{Kind, contest};
//!
//! let mut arena = [0; contest::arena_len(2)];
//! assert_eq!(contest::check(Kind::Maze, "2 1\n1 2\n1 1\n7\n".bytes(), &mut arena)?, None);
//!
//! let violation = contest::check(Kind::Maze, "2 1\n1 2\n1 1\n07\n".bytes(), &mut arena)?;
//! assert_eq!(violation.unwrap().line(), 4);
//! # Ok::<(), farwalk_core::Error>(())
//! ```

mod limits;
mod rules;
mod strict;
mod tree;
mod violation;

pub use limits::{MAX_DAYS, MAX_ROOMS, MAX_SLOTS, MAX_STEPS, MAX_TRIPS, Subtask, subtasks};
pub use rules::{arena_len, check};
pub use violation::Violation;
