//! Loading maps into a device, storing images on it and querying it, over an unreliable serial
//! line. `PROTOCOL.md` gives the bytes.
//!
//! Firmware needs a [`Server`], or a [`Service`] if it has framing of its own. The other end is a
//! [`Client`].

mod client;
#[cfg(feature = "flash")]
mod flash;
mod frame;
mod images;
mod limits;
mod loader;
mod message;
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
