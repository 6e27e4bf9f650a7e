//! The commands, and the formats that their help explains.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueHint};
use clap_complete::Shell;

use super::asking::Asking;
use super::device::{Port, Store};
use super::map::{KindArg, Map, Reading, Text};
use super::number;
use super::pack::Pack;
use super::subject::Subject;
use crate::contest;

const PORTALS_FORMAT: &str = "\
Portals: on day t, a city with period T sends the walker to its target number
t mod T, counted from 0. Periods that do not divide each other cost more slots.

  2 1      # cities, queries
  1 2      # each city's period
  2        # each city's targets, as many as its period
  2 1
  1 0 3    # each query: city, day, moves. This one prints 2";

const MAZE_FORMAT: &str = "\
Maze: each step turns the room's pointer to its next exit, then takes that exit.
Pointers start on the first exit. Each room needs as many ways in as exits,
unless --one-way is given.

  3 1      # rooms, queries
  1 2      # each room: how many exits, then the rooms that they lead to
  2 1 3
  1 2
  2        # each query: steps. This one prints 3";

const QUERY_FORMAT: &str = "\
Each line is one query, and there is no header.

  1 0 3    # for portals: city, day, moves
  2        # for a maze: steps";

/// Says where a walker stands after up to 2^64 - 1 steps, without taking them
#[derive(Parser)]
#[command(version, after_help = format!("{PORTALS_FORMAT}\n\n{MAZE_FORMAT}"))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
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
        reading: Reading,
        #[command(flatten)]
        asking: Asking,
    },
    /// Answers the queries of a maze input, one a line
    #[command(after_help = MAZE_FORMAT)]
    Maze {
        #[command(flatten)]
        map: Map,
        #[command(flatten)]
        asking: Asking,
    },
    /// Writes a map's index as an image
    Pack {
        /// The kind of map
        kind: KindArg,
        #[command(flatten)]
        map: Map,
        #[command(flatten)]
        options: Pack,
    },
    /// Answers bare queries, one a line, from an image or from the map that a device holds
    #[command(override_usage = "farwalk query [OPTIONS] <IMAGE> [FILE]\n       \
                                farwalk query --device <PORT> [OPTIONS] [FILE]")]
    #[command(after_help = QUERY_FORMAT)]
    Query {
        /// An image from `farwalk pack`
        #[arg(required_unless_present = "device", value_hint = ValueHint::FilePath)]
        image: Option<PathBuf>,
        /// The queries [default: standard input]
        #[arg(conflicts_with = "device", value_hint = ValueHint::FilePath)]
        file: Option<PathBuf>,
        #[command(flatten)]
        asking: Asking,
    },
    /// Writes an image to a device's flash, where it stays over a reset
    #[command(override_usage = "farwalk store [OPTIONS] <IMAGE> --device <PORT>")]
    Store(Store),
    /// Prints the sizes and facts of a map or an image, or what a device holds
    Info {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        port: Port,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Prints the visits and the pointer of every room of a maze or its image, between tabs
    Snapshot {
        #[command(flatten)]
        subject: Subject,
        /// The number of steps
        #[arg(long, value_name = "K", allow_negative_numbers = true)]
        #[arg(value_parser = number::within(0..=u64::MAX))]
        after: u64,
        /// Print every exit instead, with how many of the steps took it
        #[arg(long)]
        exits: bool,
    },
    /// Prints a map or an image of up to 2000 slots or exits as Graphviz DOT
    Draw {
        #[command(flatten)]
        subject: Subject,
        /// Show a maze's walker, pointers and visits after this many steps
        #[arg(long, value_name = "K", allow_negative_numbers = true)]
        #[arg(value_parser = number::within(0..=u64::MAX))]
        after: Option<u64>,
    },
    #[command(flatten)]
    Contest(contest::Command),
    /// Prints a script that lets a shell complete farwalk's commands and options
    Completions {
        /// The shell that is to read it
        shell: Shell,
    },
}
