//! For those who set or solve the contest problems: `gen`, `check`, `stress` and `--expect`.

mod check;
mod generate;
mod input;
pub mod judge;
mod options;
mod probing;
mod recipe;
mod shapes;
mod stress;

use std::process::ExitCode;

use clap::Subcommand;

use crate::failure::Outcome;
use options::{Check, Gen, Stress};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Says whether a file is a legal input to the original contest problem
    Check(Check),
    /// Writes a test input, the same for the same options on every platform
    #[command(subcommand)]
    Gen(Gen),
    /// Judges a solution on each subtask, and shrinks an input that it fails on
    Stress(Stress),
}

impl Command {
    pub fn run(self) -> Outcome<ExitCode> {
        match self {
            Self::Check(options) => check::run(&options),
            Self::Gen(options) => generate::run(&options).map(|()| ExitCode::SUCCESS),
            Self::Stress(options) => Ok(stress::run(&options)),
        }
    }
}
