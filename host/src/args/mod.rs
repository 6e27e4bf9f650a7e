//! The commands and their options. The comments here are the text of `--help`.

mod command;
mod generate;
mod options;
mod usage;

pub use command::Command;
pub use generate::{Gen, Recipe, Seed};
pub use options::{Asking, Map, Pack, Port, Subject, Text};
pub use usage::parse;
