//! The commands and their options. The comments here are the text of `--help`.

mod command;
pub mod number;
mod options;
mod places;
mod usage;

pub use command::Command;
pub use options::{Asking, KindArg, Map, MazeOptions, Pack, Question, Subject, Text};
pub use places::Places;
pub use usage::{Parsed, completions, parse};
