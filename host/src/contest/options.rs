//! The options of `check`, `gen` and `stress`. The doc comments on fields are the text of `--help`.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, ValueHint};
use farwalk_core::contest::{self, Subtask};
use farwalk_core::{Kind, MAX_LINKS};

use super::shapes::{MazeShape, PortalsShape};
use crate::args::{KindArg, Text, number};

#[derive(Args)]
pub struct Check {
    /// The kind of input
    pub kind: KindArg,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub subtask: SubtaskOption,
    /// Exit with 42 if it is legal and 43 if not, as a Kattis validator does
    #[arg(long)]
    pub kattis: bool,
}

#[derive(Parser)]
#[command(after_help = subtask_table())]
pub enum Gen {
    /// A portals input
    Portals {
        /// The kind of map
        #[arg(long, value_enum, default_value_t)]
        shape: PortalsShape,
        #[command(flatten)]
        options: GenOptions,
    },
    /// A maze input
    Maze {
        /// The kind of maze [default: random, but line in subtask 1]
        #[arg(long, value_enum)]
        shape: Option<MazeShape>,
        #[command(flatten)]
        options: GenOptions,
    },
}

#[derive(Args)]
pub struct GenOptions {
    #[command(flatten)]
    pub subtask: SubtaskOption,
    /// The most slots, or the rooms [default: the subtask's limit]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(1..=MAX_LINKS))]
    pub size: Option<u32>,
    /// The number of queries [default: in the subtask's proportion to the size]
    #[arg(long, value_name = "Q", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u64::MAX))]
    pub queries: Option<u64>,
    /// The most moves or steps in a query [default: the subtask's limit]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(1..=u64::MAX))]
    pub max_steps: Option<u64>,
    #[command(flatten)]
    pub seed: Seed,
    /// Draw the queries without a look at the walk: good for timing, but they miss mistakes
    #[arg(long)]
    pub uniform: bool,
}

#[derive(Args)]
pub struct Stress {
    /// The problem that the solution solves
    pub kind: KindArg,
    #[command(flatten)]
    pub subtask: SubtaskOption,
    /// Where to write the case [default: a new temporary file, if it is too large to print]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// The CPU time for one input. A solution that only waits gets three times as long
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    #[arg(allow_negative_numbers = true)]
    pub time_limit: Duration,
    #[command(flatten)]
    pub seed: Seed,
    /// The solution and its arguments, for no shell. It reads standard input, and prints answers
    #[arg(last = true, required = true, value_hint = ValueHint::CommandWithArguments)]
    pub command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86400, such as 2.5")
}

#[derive(Args)]
#[command(after_help = subtask_table())]
pub struct SubtaskOption {
    /// Keep to the limits of one of the subtasks that are listed below
    #[arg(long = "subtask", value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(1..=whole_problem(Kind::Maze).number))]
    number: Option<u8>,
}

impl SubtaskOption {
    pub fn of(&self, kind: Kind) -> Option<&'static Subtask> {
        contest::subtasks(kind).iter().find(|subtask| Some(subtask.number) == self.number)
    }
}

/// The subtask that has no limits but the problem's own.
pub fn whole_problem(kind: Kind) -> &'static Subtask {
    let [.., last] = contest::subtasks(kind);
    last
}

fn subtask_table() -> String {
    let mut table = format!("Subtasks:\n  N  {:21}{}", Kind::Portals.to_string(), Kind::Maze);
    for (portals, maze) in
        contest::subtasks(Kind::Portals).iter().zip(contest::subtasks(Kind::Maze))
    {
        table += &format!("\n  {}  {:21}{}", portals.number, portals.summary, maze.summary);
    }
    table
}

#[derive(Args)]
pub struct Seed {
    /// Picks other inputs. `random` draws a seed, and says it on standard error
    #[arg(long = "seed", value_name = "X", default_value = "1", value_parser = seed)]
    #[arg(allow_negative_numbers = true)]
    pub value: u64,
}

fn seed(text: &str) -> Result<u64, String> {
    if text != "random" {
        return number::within(0..=u64::MAX)(text).map_err(|cause| cause + ", or say `random`");
    }
    let seed = RandomState::new().hash_one(());
    // The input is just as good if standard error is closed.
    let _ = writeln!(io::stderr(), "farwalk: --seed {seed}");
    Ok(seed)
}
