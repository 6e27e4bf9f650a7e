//! The options that go together.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use farwalk_core::{Kind, MAX_LINKS};

use super::places::Places;
use crate::args::number;
use crate::device::Port;
use crate::inspect::c_array;

#[derive(Args)]
pub struct Text {
    /// The input [default: standard input, as is -]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub start: Start,
    #[command(flatten)]
    pub widening: Widening,
}

impl Map {
    pub fn of_portals(text: Text, widening: Widening) -> Self {
        Self { text, start: Start::default(), widening }
    }

    pub fn of_maze(text: Text, start: Start) -> Self {
        Self { text, start, widening: Widening::default() }
    }
}

#[derive(Args, Default)]
pub struct Start {
    /// The room that a maze's walk starts in [default: 1]
    #[arg(long = "start", value_name = "ROOM", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u32::MAX))]
    pub room: Option<u32>,
}

#[derive(Args, Default)]
pub struct Widening {
    /// The most slots to widen a portal map to, if its periods do not divide each other [default:
    /// 16777216]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u64::MAX))]
    pub max_slots: Option<u64>,
}

impl Widening {
    pub fn max_slots(&self) -> u32 {
        self.max_slots.unwrap_or(1 << 24).min(MAX_LINKS.into()) as u32
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("question"))]
pub struct Asking {
    /// Print N places a line: the answer, and those after it
    #[arg(long, value_name = "N", group = "question", conflicts_with = "expect")]
    #[arg(value_parser = number::within(1..=u64::MAX), allow_negative_numbers = true)]
    trail: Option<u64>,
    /// Print how many of the steps ended in one of these cities or rooms, such as 2 or 2,5,7-9
    #[arg(long, value_name = "PLACES", group = "question", allow_negative_numbers = true)]
    visits: Vec<Places>,
    /// Print how many more steps, at least 1, until one ends in one of these; or `never`
    #[arg(long, value_name = "PLACES", group = "question", allow_negative_numbers = true)]
    until: Vec<Places>,
    /// Print LEAD CYCLE: the steps until the walk is in a state that comes again, and how often
    /// that comes
    #[arg(long, group = "question")]
    fate: bool,
    /// Judge another program's output instead, naming the first wrong query
    #[arg(long, value_name = "ANSWERS")]
    pub expect: Option<PathBuf>,
    #[command(flatten)]
    pub port: Port,
}

/// What each query's line is to hold.
pub enum Question {
    Place,
    Trail(u64),
    Visits(Places),
    Until(Places),
    Fate,
}

impl Asking {
    pub fn question(&self) -> Question {
        match self {
            Self { trail: Some(len), .. } => Question::Trail(*len),
            Self { visits, .. } if !visits.is_empty() => Question::Visits(Places::join(visits)),
            Self { until, .. } if !until.is_empty() => Question::Until(Places::join(until)),
            Self { fate: true, .. } => Question::Fate,
            _ => Question::Place,
        }
    }
}

#[derive(Args)]
pub struct Pack {
    /// The image to write, or - for standard output. An old one stays whole if this fails
    #[arg(short, long, value_name = "IMAGE")]
    pub output: PathBuf,
    /// Write format 2, which takes about half the bytes. Older devices cannot read it
    #[arg(long)]
    pub compact: bool,
    /// Write it as C or C++ source that defines NAME and NAME_len
    #[arg(long, value_name = "NAME", value_parser = c_array::name)]
    pub c_array: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum KindArg {
    Portals,
    Maze,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Subject {
    Portals,
    Maze,
    Image,
}

impl Subject {
    /// An image tells its own.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Portals => Some(Kind::Portals),
            Self::Maze => Some(Kind::Maze),
            Self::Image => None,
        }
    }
}

impl From<KindArg> for Kind {
    fn from(kind: KindArg) -> Self {
        match kind {
            KindArg::Portals => Self::Portals,
            KindArg::Maze => Self::Maze,
        }
    }
}
