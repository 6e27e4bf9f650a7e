//! Is a file a legal input to the original contest problem?
//!
//! This is far stricter than what farwalk solves: the exact layout, with single spaces, line
//! feeds and no leading zeros; the contests' limits; powers of two; a true tree.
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

pub use limits::{MAX_DAYS, MAX_ROOMS, MAX_SLOTS, MAX_STEPS, MAX_TRIPS};
pub use rules::{arena_len, check};
pub use violation::Violation;
