//! The messages that client and device exchange.
//!
//! postcard sends no names, so the order of the variants and fields here is the protocol. Add a
//! new variant at the end of its enum, and never change or move an old one.

mod bytes;
mod envelope;
mod facts;
mod refusal;

pub(super) use bytes::{read, write};
pub(super) use envelope::{Batch, Header, Question, Ranges, Reply, Request};
pub use facts::{Greeting, Load, MapInfo, Offer, Status};
pub use refusal::Refusal;
