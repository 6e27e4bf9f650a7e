//! The maps that `farwalk gen` makes.
//!
//! A seed must give the same map in every release, so the order in which random numbers are drawn
//! must not change. Cities and rooms count from 0 here.

mod counter;
mod maze;
mod portals;
mod random;

use std::fmt::{self, Display};

use clap::ValueEnum;
use farwalk_core::Kind;
use farwalk_core::contest::Subtask;

pub use maze::MazeShape;
pub use portals::PortalsShape;
pub use random::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Portals(PortalsShape),
    Maze(MazeShape),
}

impl Shape {
    pub fn legal_in(subtask: &Subtask) -> Vec<Self> {
        match subtask.kind {
            Kind::Portals => all_but(PortalsShape::Harmonic).map(Self::Portals).collect(),
            Kind::Maze if subtask.is_path => {
                vec![Self::Maze(MazeShape::Line), Self::Maze(MazeShape::Worst)]
            }
            Kind::Maze => all_but(MazeShape::Grid).map(Self::Maze).collect(),
        }
    }
}

/// Displays the name that `--shape` takes.
impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = match self {
            Self::Portals(shape) => shape.to_possible_value(),
            Self::Maze(shape) => shape.to_possible_value(),
        };
        f.write_str(value.expect("no shape is skipped").get_name())
    }
}

fn all_but<S: ValueEnum + PartialEq + 'static>(excluded: S) -> impl Iterator<Item = S> {
    S::value_variants().iter().filter(move |&shape| *shape != excluded).cloned()
}
