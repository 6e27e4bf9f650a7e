//! The maps that `farwalk gen` makes.

mod maze;
mod portals;
mod random;

use clap::ValueEnum;
use farwalk_core::contest::MAX_DAYS;
use farwalk_core::{Kind, Trip};

use crate::failure::Outcome;
use crate::lists::Lists;
pub use maze::MazeShape;
pub use portals::PortalsShape;
pub use random::Random;

#[derive(Clone, Copy)]
pub enum Shape {
    Portals(PortalsShape),
    Maze(MazeShape),
}

impl Shape {
    /// A map of at most `size` slots, or of `size` rooms.
    pub fn lists(self, size: u32, random: &mut Random) -> Outcome<Lists> {
        match self {
            Self::Portals(shape) => shape.lists(size, random),
            Self::Maze(shape) => shape.lists(size, random),
        }
    }

    /// A query that is drawn without a look at the walk.
    pub fn uniform(self, size: u32, places: u32, max: Option<u64>, random: &mut Random) -> Trip {
        match self {
            Self::Portals(shape) => shape.trip(size, places, max.unwrap_or(MAX_DAYS), random),
            Self::Maze(shape) => Trip { moves: shape.steps(size, max, random), ..Trip::default() },
        }
    }
}

/// The names of the shapes that a contest allows.
pub fn legal(kind: Kind) -> Vec<String> {
    fn all_but<S: ValueEnum + PartialEq>(illegal: S) -> Vec<String> {
        let shapes = S::value_variants().iter().filter(|&shape| *shape != illegal);
        shapes.filter_map(|shape| Some(shape.to_possible_value()?.get_name().into())).collect()
    }
    if kind == Kind::Maze { all_but(MazeShape::Grid) } else { all_but(PortalsShape::Harmonic) }
}
