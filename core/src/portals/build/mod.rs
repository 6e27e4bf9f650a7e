//! Turns a draft into an index, in place.
//!
//! Periods divide each other, so a slot also fixes the day in all shorter periods, and with that
//! the walk through them.
//!
//! For each period, from short to long, it finds the `edges` of the forest, puts the slots in
//! `order` with children first, and gives each its position in the `paths`. Until then the tables
//! go by slot. At the end it `moves` the records to their positions.

mod edge_batches;
mod edges;
mod moves;
mod order;
mod passes;
mod paths;
mod tables;

pub(crate) use passes::Build;
