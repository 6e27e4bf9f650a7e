//! A file or standard input: as bytes, as text, and as a map with its queries.

mod ahead;
mod chunks;
mod foreign;
mod proofreader;
mod source;
mod text;

pub use source::{Source, file_path};
pub use text::Input;
