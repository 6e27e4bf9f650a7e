//! The options that go together.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use farwalk_core::Kind;

use crate::{c_array, number};

#[derive(Args)]
pub struct Text {
    /// The input [default: standard input, as is -]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    pub text: Text,
    /// The room that a maze's walk starts in [default: 1]
    #[arg(long, value_name = "ROOM", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u32::MAX))]
    pub start: Option<u32>,
}

#[derive(Args)]
pub struct Asking {
    /// Print N places a line: the answer, and those after it
    #[arg(long, value_name = "N", conflicts_with_all = ["device", "expect"])]
    #[arg(value_parser = number::within(1..=u64::MAX), allow_negative_numbers = true)]
    pub trail: Option<u64>,
    /// Judge another program's output instead, naming the first wrong query
    #[arg(long, value_name = "ANSWERS")]
    pub expect: Option<PathBuf>,
    #[command(flatten)]
    pub port: Port,
}

#[derive(Args)]
pub struct Pack {
    /// The image to write, or - for standard output. An old one stays whole if this fails
    #[arg(short, long, value_name = "IMAGE")]
    pub output: PathBuf,
    /// Write it as C or C++ source that defines NAME and NAME_len
    #[arg(long, value_name = "NAME", value_parser = c_array::name)]
    pub c_array: Option<String>,
}

#[derive(Args)]
pub struct Port {
    /// Have the device on this serial port do the work
    #[arg(long, value_name = "PORT")]
    pub device: Option<String>,
    /// The speed of the serial port
    #[arg(long, value_name = "N", default_value_t = 115_200, requires = "device")]
    #[arg(value_parser = number::within(1..=u32::MAX), allow_negative_numbers = true)]
    pub baud: u32,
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
