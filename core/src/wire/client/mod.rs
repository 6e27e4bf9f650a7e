//! The asking end of the line. [`Client`]'s calls are in `session`, `transfer`, `questions` and
//! `trail`. Each call sends its requests through `line`, which repeats them until a reply comes.

mod error;
mod line;
mod pieces;
mod questions;
mod session;
mod timeouts;
mod trail;
mod transfer;

pub use error::ClientError;
pub use line::Link;
pub use questions::Watch;
pub use session::Client;
