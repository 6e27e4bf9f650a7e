//! Loading maps into a device, and querying it, over an unreliable serial line. `PROTOCOL.md`
//! gives the bytes.
//!
//! Firmware needs a [`Server`], or a [`Service`] if it has framing of its own. The other end is a
//! [`Client`].

mod client;
mod frame;
mod message;
mod server;
mod service;

pub use client::{Client, ClientError, Link};
pub use message::{Greeting, Load, MapInfo, Refusal};
pub use server::Server;
pub use service::Service;

/// The version of the protocol.
pub const VERSION: u8 = 1;
/// The most bytes in a request, before its checksum and framing.
pub const MAX_REQUEST_LEN: usize = 246;
/// The most bytes in a reply, before its checksum and framing.
pub const MAX_REPLY_LEN: usize = 124;
