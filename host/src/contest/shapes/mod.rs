//! The maps that `farwalk gen` makes.

mod maze;
mod portals;
mod random;

pub use maze::MazeShape;
pub use portals::PortalsShape;
pub use random::Random;
