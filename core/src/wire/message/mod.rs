//! The messages. postcard does not describe its data, so their layout is the protocol: append
//! variants, and never change one.
//!
//! A client's half of the coding is derived. A device's half, in `read` and `write`, is written
//! out, because the derived code would be a quarter of its firmware.

mod envelope;
mod facts;
mod read;
mod refusal;
mod write;

pub(super) use envelope::{Header, Reply, Request};
pub use facts::{Greeting, Load, MapInfo, Status};
pub use refusal::Refusal;
pub(super) use write::ReplyWriter;
