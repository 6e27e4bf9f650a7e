//! A map of either kind: its builders, its index, and what holds and questions that.

mod draft;
mod holder;
mod index;
mod layout;
mod maze_builder;
mod options;
mod portals_builder;
mod queries;
mod tally;

pub use holder::Holder;
pub use index::Index;
pub use maze_builder::MazeBuilder;
pub use portals_builder::PortalsBuilder;
pub use queries::{Queries, Query};
pub use tally::Tally;

pub(crate) use draft::Draft;
pub(crate) use layout::Layout;
pub(crate) use options::BuildOptions;
