//! The commands and their options. Doc comments on commands and on fields are the text of `--help`.

mod asking;
mod c_name;
mod command;
mod device;
mod map;
pub mod number;
mod pack;
mod places;
mod subject;
mod usage;

pub use asking::Asking;
pub use command::Command;
pub use device::{Port, Store};
pub use map::{KindArg, Map, MazeOptions, Text};
pub use pack::Pack;
pub use places::Places;
pub use subject::Subject;
pub use usage::{Parsed, completion_script, parse};
