//! For those who set or solve the contest problems: `gen`, `check` and the judge of `--expect`.

mod check;
mod generate;
pub mod judge;
mod options;
mod probing;
mod shapes;

use std::process::ExitCode;

use clap::Subcommand;

use crate::args::{KindArg, Text};
use crate::failure::Outcome;
use options::Gen;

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
        match self {
            Self::Check { kind, text, kattis } => check::run(kind.into(), &text, kattis),
            Self::Gen(input) => generate::run(&input).map(|()| ExitCode::SUCCESS),
        }
    }
}
