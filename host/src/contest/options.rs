//! The options of `farwalk gen` and `farwalk stress`.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser};
use farwalk_core::MAX_LINKS;

use crate::args::{KindArg, number};
use crate::contest::shapes::{MazeShape, PortalsShape};

#[derive(Parser)]
pub enum Gen {
    /// A portals input
    Portals {
        /// The kind of map
        #[arg(long, value_enum, default_value_t)]
        shape: PortalsShape,
        #[command(flatten)]
        options: Recipe,
    },
    /// A maze input
    Maze {
        /// The kind of maze
        #[arg(long, value_enum, default_value_t)]
        shape: MazeShape,
        #[command(flatten)]
        options: Recipe,
    },
}

#[derive(Args)]
pub struct Recipe {
    /// The most slots, or the rooms [default: the contest's limit]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(1..=MAX_LINKS))]
    pub size: Option<u32>,
    /// The number of queries [default: in the contest's proportion to the size]
    #[arg(long, value_name = "Q", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u64::MAX))]
    pub queries: Option<u64>,
    /// The most moves or steps in a query [default: the contest's limit]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(1..=u64::MAX))]
    pub max_steps: Option<u64>,
    #[command(flatten)]
    pub seed: Seed,
    /// Ask about 1, the limit, and the moments where the walk changes [the default]
    #[arg(long)]
    pub probing: bool,
    /// Draw the queries without a look at the walk: good for timing, but they miss mistakes
    #[arg(long, conflicts_with = "probing")]
    pub uniform: bool,
}

#[derive(Args)]
pub struct Stress {
    /// The problem that it solves
    pub kind: KindArg,
    /// Where to write the case [default: a new temporary file, if it is too large to print]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// How long the solution may take for one input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    #[arg(allow_negative_numbers = true)]
    pub time_limit: Duration,
    #[command(flatten)]
    pub seed: Seed,
    /// The solution and its arguments, for no shell. It reads standard input, and prints answers
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86400, such as 2.5")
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
    // The input is as good if nobody listens.
    let _ = writeln!(io::stderr(), "farwalk: --seed {seed}");
    Ok(seed)
}
