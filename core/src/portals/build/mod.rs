//! Turns a portal map's draft into its index, in place, in O(slots × L) time for L distinct
//! periods.
//!
//! Periods divide each other, so a slot also fixes the day in all shorter periods, and with that
//! the walk through them. Each slot therefore has at most one successor in its own period: the
//! slots of a period form a functional graph. For each period, from short to long:
//!
//! 1. `edges` or `edge_batches` finds each slot's successor, its *parent*.
//! 2. `order` sorts the slots topologically, and cuts each cycle, which leaves a forest.
//! 3. `paths` gives each slot a position, by heavy-path decomposition.
//!
//! All this while the tables are indexed by slot. At the end, `moves` puts each record at its
//! position. `passes` runs these in order, and `tables` names the memory that they share.

mod edge_batches;
mod edges;
mod moves;
mod order;
mod passes;
mod paths;
mod tables;

pub(crate) use passes::Build;
