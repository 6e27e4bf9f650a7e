//! The core, through its public API.

mod any_bytes;
mod arena;
mod contest;
mod exhaustive;
mod faulty_line;
mod image;
mod inside;
mod literature;
mod maze;
mod messages;
mod portals;
mod text;
mod wire;
