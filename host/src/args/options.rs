//! The options that go together.

use std::path::{Path, PathBuf};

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
    pub maze: MazeOptions,
    #[command(flatten)]
    pub reading: Reading,
}

impl Map {
    /// An option that does not go with the text of this `kind` of map, or else with an image.
    pub fn conflict(&self, kind: Option<Kind>) -> Option<&'static str> {
        let Self { maze, reading, .. } = self;
        let has_limit = reading.max_slots.is_some();
        match kind {
            None | Some(Kind::Portals) if maze.start.is_some() => {
                Some("--start is only for the text of a maze")
            }
            None | Some(Kind::Portals) if maze.one_way => {
                Some("--one-way is only for the text of a maze")
            }
            None | Some(Kind::Maze) if has_limit && !maze.one_way => {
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
        self.max_slots.unwrap_or(1 << 24).min(MAX_LINKS.into()) as u32
    }
}

/// A map to look at: its text, or an image.
#[derive(Args)]
pub struct Subject {
    /// portals or maze, for a text. An image needs none
    #[arg(value_name = "KIND")]
    word: Option<PathBuf>,
    #[arg(skip)]
    pub kind: Option<Kind>,
    #[command(flatten)]
    pub map: Map,
}

impl Subject {
    /// Tells KIND from FILE, since either may come alone. `usual` is the kind if there is no word.
    pub(super) fn settle(&mut self, usual: Option<Kind>) -> Result<(), &'static str> {
        let word = self.word.take();
        // Where the word is not needed, a file of that name comes first.
        let is_file =
            usual.is_some() && self.map.text.file.is_none() && word.iter().any(|it| it.exists());
        self.kind = match word.as_deref().and_then(Path::to_str).filter(|_| !is_file) {
            Some("portals") => Some(Kind::Portals),
            Some("maze") => Some(Kind::Maze),
            Some("image") => None,
            _ if self.map.text.file.is_some() => return Err("KIND is portals, maze or image"),
            _ => {
                self.map.text.file = word;
                usual
            }
        };
        Ok(())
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
pub enum Question<Watched = Places> {
    Place,
    Trail(u64),
    Visits(Watched),
    Until(Watched),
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
#[group(skip)]
pub struct Pack {
    /// The image to write, or - for standard output. An old one stays whole if this fails
    #[arg(short, long, value_name = "IMAGE")]
    pub output: PathBuf,
    /// Write format 2, which takes about half the bytes and answers more slowly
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

impl From<KindArg> for Kind {
    fn from(kind: KindArg) -> Self {
        match kind {
            KindArg::Portals => Self::Portals,
            KindArg::Maze => Self::Maze,
        }
    }
}
