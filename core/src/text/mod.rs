//! Contest text in, answers out.
//!
//! A [`Reader`] does the whole job over blocking streams:
//!
//! ```
//! use farwalk_core::{Kind, Maze, text::Reader};
//!
//! let input = "5 2   1 2  3 3 1 4  1 2  2 5 2  1 4   4  6".as_bytes();
//! let mut arena = [0; Maze::arena_len(5, 8)];
//! let mut buffer = [0; 16];
//! let mut output = [0; 4];
//! let mut reader = Reader::new(input, &mut buffer);
//! reader.solve(Kind::Maze, &mut arena, &mut output[..])?;
//! assert_eq!(&output, b"4\n3\n");
//! reader.expect_end()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To use a `std::io` stream, wrap it in `FromStd` from `embedded-io-adapters` 0.7.
//!
//! A [`Solver`] does the same job without blocking. It is made of a [`MapParser`] and a
//! [`QueryParser`], which you can also use alone. All three take chunks that are cut anywhere, down
//! to single bytes. Their state has a constant size, and the parsers take constant time for a byte.
//!
//! # The syntax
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
//! Titles, such as `SAMPLE INPUT:`, may stand above the header. A title is a line with no digit.
//! *Bare* queries, which have no header and no map, take no title, since such a line could be a
//! mistyped query.
//!
//! A spreadsheet's error value is an error, and not a comment. That is `#N/A`, or `#` with a name
//! in capitals and then `!` or `?`, as in `#DIV/0!`, unless words follow it.
//!
//! # The line rule
//!
//! The header's line decides how the numbers must be laid out. A line that breaks the rule is an
//! error, so that a missing or extra number cannot make another map.
//!
//! | The header's line holds | The rule |
//! |---|---|
//! | The header's two numbers | Each [`Record`] stands alone on its line. Only a maze's step counts may share lines |
//! | One number | Every number stands alone on its line |
//! | The whole map | The layout is free: the queries are read in order, whatever their lines |
//! | Anything else | That line is an error |
//!
//! [`MapParser::any_layout`] frees the layout of any text. Unless the layout is free, a map or a
//! query that must end its line is complete only when that line has ended.

// The way that bytes travel:
//
//     reader → solver ┬→ map_text → feeder → map_consumer   → the map's draft
//                     └→ queries  → feeder → query_consumer → batches → index → decimal
//
// The feeder checks the numbers against the `line_rule`. It gets them one at a time from the
// `scanner`, or many at a time from a `run`, which is built on `block` and `digits`.

mod block;
mod decimal;
mod digits;
mod error;
mod excerpt;
mod feeder;
mod gap;
mod line_rule;
mod map;
mod map_consumer;
mod map_text;
mod message;
mod prescan;
mod queries;
mod query_consumer;
mod reader;
mod run;
mod scanner;
mod separator;
mod solver;
mod spaces;
mod spreadsheet;

pub use decimal::{write_answers, write_decimal};
pub use error::{Cause, Expected, Record, StreamError, TextError};
pub use excerpt::Excerpt;
pub use map::MapParser;
pub use prescan::Prescan;
pub use queries::QueryParser;
pub use reader::Reader;
pub use solver::Solver;
