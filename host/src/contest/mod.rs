//! For those who set or solve the contest problems: `gen`, `check`, `stress` and `--expect`.

mod case;
mod check;
mod generate;
pub mod judge;
mod options;
mod probing;
mod shapes;
mod stress;

use std::process::ExitCode;

use clap::Subcommand;
use farwalk_core::{Kind, contest};

use crate::args::{KindArg, Text};
use crate::failure::Outcome;
use options::{Gen, Stress};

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
    /// Looks for a contest input that a solution fails on, and shrinks it
    Stress(Stress),
}

impl Command {
    pub fn run(self) -> Outcome<ExitCode> {
        match self {
            Self::Check { kind, text, kattis } => check::run(kind.into(), &text, kattis),
            Self::Gen(options) => generate::run(&options).map(|()| ExitCode::SUCCESS),
            Self::Stress(options) => Ok(stress::run(&options)),
        }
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
