//! The public face of both engines: the builders, and the types for a map whose kind is known only
//! at run time. Each of those is an enum that forwards to the right engine.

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
#[cfg(feature = "wire")]
pub(crate) use tally::TallyState;
