//! The maps that `farwalk gen` makes.

mod maze;
mod portals;
mod random;

use clap::ValueEnum;
use farwalk_core::Kind;

pub use maze::MazeShape;
pub use portals::PortalsShape;
pub use random::Random;

/// The names of the shapes that a contest allows.
pub fn legal(kind: Kind) -> Vec<String> {
    fn all_but<S: ValueEnum + PartialEq>(illegal: S) -> Vec<String> {
        let shapes = S::value_variants().iter().filter(|&shape| *shape != illegal);
        shapes.filter_map(|shape| Some(shape.to_possible_value()?.get_name().into())).collect()
    }
    if kind == Kind::Maze { all_but(MazeShape::Grid) } else { all_but(PortalsShape::Harmonic) }
}
