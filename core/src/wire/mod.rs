//! A request-and-reply protocol for an unreliable serial line. With it, a client loads maps into a
//! device, stores images on it, and queries it. `PROTOCOL.md` gives the bytes.
//!
//! Firmware needs a [`Server`], or a [`Service`] if it has framing of its own. The other end is a
//! [`Client`].
//!
//! ```text
//!            frames            messages           ┌─ Loads:  builds a map in RAM
//! Client ◄──────────► Server ◄──────────► Service ┤
//!         COBS, CRC-32         postcard           └─ Images: serves one from memory or flash
//! ```

// What both ends share.
mod frame;
mod limits;
mod message;

// The asking end.
mod client;

// The device's end.
#[cfg(feature = "flash")]
mod flash;
mod images;
mod loader;
mod maps;
mod questions;
mod requests;
mod server;
mod service;

pub use client::{Client, ClientError, Link, Watch};
#[cfg(feature = "flash")]
pub use flash::{Accept, AnyMap, Storing};
pub use images::{Images, InMemory};
pub use limits::{MAX_REPLY_LEN, MAX_REQUEST_LEN, VERSION};
pub use loader::{Loader, Loads, NoLoader};
pub use message::{Greeting, Load, MapInfo, Offer, Refusal, Status};
pub use server::Server;
pub use service::Service;
