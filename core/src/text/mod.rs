//! Contest text in, answers out.
//!
//! A [`Reader`] does the whole job over blocking streams:
//!
//! ```
//! use farwalk_core::{Kind, Maze, text::Reader};
//!
//! let input = "5 2   1 2  3 3 1 4  1 2  2 5 2  1 4   4  6".as_bytes();
//! let (mut arena, mut buffer, mut output) = ([0; Maze::arena_len(5, 8)], [0; 16], [0; 4]);
//! let mut reader = Reader::new(input, &mut buffer);
//! reader.solve(Kind::Maze, &mut arena, &mut output[..])?;
//! assert_eq!(&output, b"4\n3\n");
//! reader.expect_end()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To use a `std::io` stream, wrap it in `FromStd` from `embedded-io-adapters` 0.7.
//!
//! A [`Solver`] does the same job without blocking. Its steps are a [`MapParser`] and a
//! [`QueryParser`]. Push them chunks cut anywhere, down to single bytes: their state is constant,
//! and so is the parsers' cost for a byte.
//!
//! | | Portals | Maze |
//! |---|---|---|
//! | Header | cities, queries | rooms, queries |
//! | Map | each city's period; then each city's targets | each room's number of exits, then the rooms that they lead to |
//! | Each query | city, day, moves | steps |
//!
//! Numbers are decimal, with any of Unicode's white space between them. A line ends at an LF, a CR
//! or both. `#` starts a comment, and a UTF-8 byte-order mark is ignored. If the header's two
//! numbers have a comma or a semicolon between them, that character separates numbers throughout.
//!
//! # The line rule
//!
//! If the first line that has numbers holds just the header's two, each [`Record`] stands alone on
//! its line, and a line with too few or too many numbers is an error. So a map or a trip is complete
//! only when its line has ended. A maze's step counts may share lines. With any other first line,
//! or with [`MapParser::any_layout`], the numbers are read in order, whatever their lines.

mod block;
mod decimal;
mod digits;
mod error;
mod excerpt;
mod gap;
mod map;
mod map_text;
mod prescan;
mod queries;
mod reader;
mod run;
mod scanner;
mod solver;
mod spaces;

pub use decimal::{write_answers, write_decimal};
pub use error::{Cause, Expected, Record, StreamError, TextError};
pub use excerpt::Excerpt;
pub use map::MapParser;
pub use prescan::Prescan;
pub use queries::QueryParser;
pub use reader::Reader;
pub use solver::Solver;
