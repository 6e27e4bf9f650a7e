//! The commands and their options. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use farwalk_core::{Kind, MAX_LINKS};

use crate::shapes::{MazeShape, PortalsShape};
use crate::{c_array, number};

const PORTALS_FORMAT: &str = "\
Portals: on day t, a city with period T sends the walker to its target number
t mod T, counted from 0. Of any two periods, the shorter must divide the longer.

  2 1      # cities, queries
  1 2      # each city's period
  2        # each city's targets, as many as its period
  2 1
  1 0 3    # each query: city, day, moves. This one prints 2";

const MAZE_FORMAT: &str = "\
Maze: each step turns the room's pointer to its next exit, then takes that exit.
Pointers start on the first exit. Each room needs as many ways in as exits.

  3 1      # rooms, queries
  1 2      # each room: how many exits, then the rooms that they lead to
  2 1 3
  1 2
  2        # each query: steps. This one prints 3";

/// Says where a walker stands after up to 2^64 - 1 steps, without taking them
#[derive(Parser)]
#[command(version, after_help = format!("{PORTALS_FORMAT}\n\n{MAZE_FORMAT}"))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Answers the queries of a portals input, one a line
    #[command(after_help = PORTALS_FORMAT)]
    Portals {
        #[command(flatten)]
        text: Text,
        #[command(flatten)]
        options: Solve,
    },
    /// Answers the queries of a maze input, one a line
    #[command(after_help = MAZE_FORMAT)]
    Maze {
        #[command(flatten)]
        map: Map,
        #[command(flatten)]
        options: Solve,
    },
    /// Writes a map's index as an image, ignoring its queries
    Pack {
        /// The kind of map
        kind: KindArg,
        #[command(flatten)]
        map: Map,
        #[command(flatten)]
        options: Pack,
    },
    /// Answers bare queries, one a line, from an image or from the map that a device holds
    #[command(override_usage = "farwalk query <IMAGE> [FILE]\n       \
                                farwalk query --device <PORT> [--baud <N>] [FILE]")]
    Query {
        /// An image from `farwalk pack`
        #[arg(required_unless_present = "device")]
        image: Option<PathBuf>,
        /// The queries [default: standard input]
        #[arg(conflicts_with = "device")]
        file: Option<PathBuf>,
        #[command(flatten)]
        port: Port,
    },
    /// Prints the sizes and facts of a map or an image
    Info {
        /// What the file holds
        kind: Subject,
        #[command(flatten)]
        map: Map,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Prints the visits and the pointer of every room of a maze, as tab-separated columns
    Snapshot {
        #[command(flatten)]
        map: Map,
        /// The number of steps
        #[arg(long, value_name = "K", allow_negative_numbers = true)]
        #[arg(value_parser = number::within(0..=u64::MAX))]
        after: u64,
    },
    /// Prints a map of up to 2000 slots or exits as Graphviz DOT
    Draw {
        /// The kind of map
        kind: KindArg,
        #[command(flatten)]
        map: Map,
        /// Show a maze's walker, pointers and visits after this many steps
        #[arg(long, value_name = "K", allow_negative_numbers = true)]
        #[arg(value_parser = number::within(0..=u64::MAX))]
        after: Option<u64>,
    },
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
pub struct Pack {
    /// The image to write, or - for standard output. An old one stays whole if this fails
    #[arg(short, long, value_name = "IMAGE")]
    pub output: PathBuf,
    /// Write it as C or C++ source that defines NAME and NAME_len
    #[arg(long, value_name = "NAME", value_parser = c_array::name)]
    pub c_array: Option<String>,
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
    /// The most moves or steps in a query [default: what suits the shape]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(1..=u64::MAX))]
    pub max_steps: Option<u64>,
    /// Picks one of the inputs of this shape. `random` draws one, and says it on standard error
    #[arg(long, value_name = "X", default_value = "1", allow_negative_numbers = true)]
    #[arg(value_parser = seed)]
    pub seed: Seed,
    /// Ask about 1, the limit, and the moments where the walk changes, half of them before it
    /// settles
    #[arg(long)]
    pub probing: bool,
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
pub struct Solve {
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

impl From<KindArg> for Kind {
    fn from(kind: KindArg) -> Self {
        match kind {
            KindArg::Portals => Self::Portals,
            KindArg::Maze => Self::Maze,
        }
    }
}

/// Exits with status 2 on wrong usage.
pub fn parse() -> Command {
    let command = Cli::parse().command;
    if let Some(conflict) = conflict(&command) {
        Cli::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    command
}

/// The conflicts that depend on an argument's value, which clap cannot express.
fn conflict(command: &Command) -> Option<&'static str> {
    use Command::{Draw, Info, Maze, Pack, Portals};
    match command {
        Pack { kind: KindArg::Portals, map, .. }
        | Draw { kind: KindArg::Portals, map, .. }
        | Info { kind: Subject::Portals | Subject::Image, map, .. }
            if map.start.is_some() =>
        {
            Some("--start is only for the text of a maze")
        }
        Draw { kind: KindArg::Portals, after: Some(_), .. } => Some("--after is only for a maze"),
        Portals { text, options } | Maze { map: Map { text, .. }, options } => {
            let is_stdin = |path: Option<&_>| crate::input::file_path(path).is_none();
            (options.expect.is_some()
                && is_stdin(options.expect.as_deref())
                && is_stdin(text.file.as_deref()))
            .then_some("the input and the answers cannot both be standard input")
        }
        _ => None,
    }
}
