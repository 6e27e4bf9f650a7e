//! Loading maps into a device, storing images on it and querying it, over an unreliable serial
//! line. `PROTOCOL.md` gives the bytes.
//!
//! Firmware needs a [`Server`], or a [`Service`] if it has framing of its own. The other end is a
//! [`Client`].

mod client;
mod frame;
mod images;
mod limits;
mod loader;
mod message;
mod requests;
mod server;
mod service;
#[cfg(feature = "flash")]
mod store;

pub use crate::ground::{IfFull, Space};
pub use client::{Client, ClientError, Link};
pub use images::{Images, InMemory};
pub use limits::{MAX_REPLY_LEN, MAX_REQUEST_LEN, VERSION};
pub use loader::{Loader, Loads, NoLoader};
pub use message::{Greeting, Load, MapInfo, Refusal, Status};
pub use server::Server;
pub use service::Service;
#[cfg(feature = "flash")]
pub use store::Storing;
