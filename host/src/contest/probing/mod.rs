//! The queries of `farwalk gen --probing`, which aim at the moments where a walk changes.
//!
//! They depend only on the walk, never on how an index lays it out, so a seed gives the same
//! queries for good.

mod maze;
mod moments;
mod portals;

pub use maze::MazeProbe;
pub use portals::PortalsProbe;
