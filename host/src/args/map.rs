//! The options that name a map's text, and say how to read it.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use farwalk_core::{Kind, MAX_LINKS};

use super::number;

const DEFAULT_MAX_SLOTS: u64 = 1 << 24;

#[derive(Args)]
pub struct Text {
    /// The input [default: standard input, as is -]
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub maze: MazeOptions,
    #[command(flatten)]
    pub reading: Reading,
}

impl Map {
    /// Says which option does not suit the source, if any. `kind` is that of a map's text, and
    /// `None` stands for an image.
    pub fn conflict(&self, kind: Option<Kind>) -> Option<&'static str> {
        let Self { maze, reading, .. } = self;
        let has_max_slots = reading.max_slots.is_some();
        match kind {
            None | Some(Kind::Portals) if maze.start.is_some() => {
                Some("--start is only for the text of a maze")
            }
            None | Some(Kind::Portals) if maze.one_way => {
                Some("--one-way is only for the text of a maze")
            }
            None | Some(Kind::Maze) if has_max_slots && !maze.one_way => {
                Some("--max-slots is only for the text of a portal map, or with --one-way")
            }
            None if reading.any_layout => Some("--any-layout is only for a text"),
            _ => None,
        }
    }
}

#[derive(Args, Default)]
pub struct MazeOptions {
    /// The room that a maze's walk starts in [default: 1]
    #[arg(long, value_name = "ROOM", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u32::MAX))]
    pub start: Option<u32>,
    /// Take any maze in which every room can reach every other, balanced or not
    #[arg(long)]
    pub one_way: bool,
}

#[derive(Args)]
pub struct Reading {
    /// Read the numbers in order, whatever their lines. A typo may then make another map
    #[arg(long)]
    pub any_layout: bool,
    /// The most slots or exits to widen a map to, for periods that do not divide each other or for
    /// one-way exits [default: 16777216]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = number::within(0..=u64::MAX))]
    max_slots: Option<u64>,
}

impl Reading {
    pub fn max_slots(&self) -> u32 {
        self.max_slots.unwrap_or(DEFAULT_MAX_SLOTS).min(MAX_LINKS.into()) as u32
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum KindArg {
    Portals,
    Maze,
}

impl From<KindArg> for Kind {
    fn from(kind: KindArg) -> Self {
        match kind {
            KindArg::Portals => Self::Portals,
            KindArg::Maze => Self::Maze,
        }
    }
}
