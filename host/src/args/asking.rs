//! The options that say what to ask of each query, whom to ask, and where the answers go.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueHint};

use super::device::Port;
use super::number;
use super::places::Places;

#[derive(Args)]
#[command(group = ArgGroup::new("question"))]
pub struct Asking {
    /// Print N places a line: the answer, and those after it
    #[arg(long, value_name = "N", group = "question", conflicts_with = "expect")]
    #[arg(value_parser = number::within(1..=u64::MAX), allow_negative_numbers = true)]
    pub trail: Option<u64>,
    /// Print how many of the steps ended in one of these cities or rooms, such as 2 or 2,5,7-9
    #[arg(long, value_name = "PLACES", group = "question", allow_negative_numbers = true)]
    pub visits: Vec<Places>,
    /// Print how many more steps, at least 1, until one ends in one of these; or `never`
    #[arg(long, value_name = "PLACES", group = "question", allow_negative_numbers = true)]
    pub until: Vec<Places>,
    /// Print LEAD CYCLE: the steps until the walk is in a state that comes again, and how often
    /// that comes
    #[arg(long, group = "question")]
    pub fate: bool,
    /// Judge another program's output instead, naming the first wrong query
    #[arg(long, value_name = "ANSWERS", value_hint = ValueHint::FilePath)]
    pub expect: Option<PathBuf>,
    #[command(flatten)]
    pub port: Port,
}
