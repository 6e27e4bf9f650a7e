//! The options of `farwalk gen`.

use clap::{Args, Subcommand};
use farwalk_core::MAX_LINKS;

use crate::args::number;
use crate::contest::shapes::{MazeShape, PortalsShape};

#[derive(Subcommand)]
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
    /// Picks one of the inputs of this shape. `random` draws one, and says it on standard error
    #[arg(long, value_name = "X", default_value = "1", allow_negative_numbers = true)]
    #[arg(value_parser = seed)]
    pub seed: Seed,
    /// Ask about 1, the limit, and the moments where the walk changes [the default]
    #[arg(long)]
    probing: bool,
    /// Draw the queries without a look at the walk: good for timing, but they miss mistakes
    #[arg(long, conflicts_with = "probing")]
    pub uniform: bool,
}

#[derive(Clone, Copy)]
pub enum Seed {
    Given(u64),
    Random,
}

fn seed(text: &str) -> Result<Seed, String> {
    if text == "random" {
        return Ok(Seed::Random);
    }
    let given = number::within(0..=u64::MAX)(text);
    given.map(Seed::Given).map_err(|cause| format!("{cause}, or say `random`"))
}
