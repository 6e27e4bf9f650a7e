//! The core's calls for C. `farwalk.h` is generated from this crate, so the comments on public
//! items are written for C programmers.
//!
//! # Safety
//!
//! Every call relies on the rules that open the header. A pointer to one value arrives as an
//! `Option` of a reference. A struct keeps the memory that it was lent as `'static`, since the
//! caller promises that it lasts.

#![no_std]
#![warn(clippy::undocumented_unsafe_blocks)]
#![deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

// The header has its parts in this order.
mod status;

mod index;

mod image;

mod queries;

mod builder;

mod parser;

mod tally;

mod store;

mod server;

mod error;

mod arena;
mod fault;
mod flash;
mod opaque;
mod pointers;
mod runtime;
