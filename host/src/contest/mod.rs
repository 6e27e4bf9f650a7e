//! For those who set or solve the contest problems: `gen`, `check` and the judge of `--expect`.

mod case;
mod check;
mod generate;
pub mod judge;
mod options;
mod probing;
mod shapes;

use std::process::ExitCode;

use clap::Subcommand;
use farwalk_core::{Kind, contest};

use crate::args::{KindArg, Text};
use crate::failure::Outcome;
use options::Gen;
use shapes::Shape;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Says whether a file is a legal input to the original contest problem
    Check {
        /// The kind of input
        kind: KindArg,
        #[command(flatten)]
        text: Text,
        /// Exit with 42 if it is and 43 if not, as a Kattis validator does
        #[arg(long)]
        kattis: bool,
    },
    /// Writes a test input, the same for the same options on every platform
    #[command(subcommand)]
    Gen(Gen),
}

impl Command {
    pub fn run(self) -> Outcome<ExitCode> {
        let (shape, recipe) = match self {
            Self::Check { kind, text, kattis } => return check::run(kind.into(), &text, kattis),
            Self::Gen(Gen::Portals { shape, options }) => (Shape::Portals(shape), options),
            Self::Gen(Gen::Maze { shape, options }) => (Shape::Maze(shape), options),
        };
        generate::run(shape, &recipe).map(|()| ExitCode::SUCCESS)
    }
}

/// The most that a contest's input has.
struct Limits {
    /// Slots or rooms.
    size: u32,
    moves: u64,
}

impl Limits {
    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Portals => Self { size: contest::MAX_SLOTS, moves: contest::MAX_DAYS },
            Kind::Maze => Self { size: contest::MAX_ROOMS, moves: contest::MAX_STEPS },
        }
    }
}
