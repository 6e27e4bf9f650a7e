//! The asking end of the line.

mod calls;
mod error;
mod line;
mod pace;
mod questions;

pub use calls::Client;
pub use error::ClientError;
pub use line::Link;
pub use questions::Watch;
