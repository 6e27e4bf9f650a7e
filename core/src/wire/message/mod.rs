//! The messages. postcard does not describe its data, so their layout is the protocol: append
//! variants, and never change one.

mod bytes;
mod envelope;
mod facts;
mod refusal;

pub(super) use bytes::{read, write};
pub(super) use envelope::{Batch, Header, Question, Ranges, Reply, Request};
pub use facts::{Greeting, Load, MapInfo, Offer, Status};
pub use refusal::Refusal;
