//! The asking end of the line.

mod calls;
mod error;
mod line;

pub use calls::Client;
pub use error::ClientError;
pub use line::Link;
