//! The core's calls for C. `farwalk.h` is generated from this crate, so the comments on public
//! items are written for C programmers.
//!
//! Each struct of the header, such as `farwalk_store`, is a *handle*: memory that C owns, with a
//! Rust value inside. Most calls are a few lines that check C's pointers with `pointers`, reach
//! that value with `handle`, call the core, and turn its error into a status with `fault`.
//!
//! To add a call, copy a neighbour in the file of its struct, and run `cbindgen --quiet --output
//! farwalk.h`.
//!
//! # Safety
//!
//! Every call relies on *the header's rules*, which stand at the top of `farwalk.h`. A pointer to
//! one value arrives as an `Option` of a reference, where `None` is null. A struct keeps the memory
//! that it was lent as `'static`, since the caller promises that it lasts.

#![no_std]
#![warn(clippy::undocumented_unsafe_blocks)]
#![deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

// These modules hold the calls, in the header's order. The blank lines keep rustfmt from sorting
// them.
mod status;

mod status_text;

mod index;

mod image;

mod queries;

mod builder;

mod parser;

mod tally;

mod store;

mod server;

mod error;

// These modules hold what the calls share.
mod arena;
mod building;
mod driver;
mod fault;
mod flash;
mod handle;
mod origin;
mod pointers;
mod runtime;
