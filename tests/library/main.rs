//! The core, through its public API.

mod any_bytes;
mod arena;
mod compact;
mod contest;
mod exhaustive;
mod faulty_line;
mod flash;
mod holder;
mod image;
mod inside;
mod layers;
mod literature;
mod maze;
mod messages;
mod one_way;
mod portals;
mod questions;
mod steps;
mod store;
mod tally_binding;
mod text;
mod widening;
mod wire;
