//! `farwalk info`.

use std::fmt::Display;
use std::io::Write;

use farwalk_core::{AnyImage, Index, Maze, Portals, Storage};

use crate::args::{Map, Subject};
use crate::failure::{Failure, Outcome};
use crate::inspect::subject::Loaded;
use crate::solve::image_file;
use crate::solve::input::Source;
use crate::solve::memory::Pages;
use crate::solve::output;

/// The bytes of a compact image before its index.
const COMPACT_HEADER_LEN: usize = 44;

type Facts = Vec<(&'static str, u64)>;

pub fn run(subject: Subject, map: &Map, json: bool) -> Outcome {
    let (source, mut pages) = (Source::open(map.text.file.as_deref())?, Pages::default());
    let (loaded, image) = match subject.kind() {
        Some(kind) => (Loaded::from_text(source, kind, map, &mut pages)?, None),
        None => {
            let name = source.name.clone();
            let image = image_file::read(source, &mut pages)?;
            (Loaded::from_image(name, &image), Some(image))
        }
    };
    let mut all = vec![("kind", Fact::text(loaded.index.kind()))];
    let numbers = facts(&loaded, image.as_ref())?;
    all.extend(numbers.into_iter().map(|(key, number)| (key, Fact::Number(number))));
    all.extend(image.map(|image| ("id", Fact::id(image.id()))));
    print_facts(&all, json)
}

pub enum Fact {
    Number(u64),
    /// The program's own words, which need no escapes.
    Text(String),
}

impl Fact {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn id(id: u32) -> Self {
        Self::Text(format!("{id:08x}"))
    }
}

/// One fact a line, or one JSON object.
pub fn print_facts(facts: &[(impl Display, Fact)], json: bool) -> Outcome {
    let facts = facts.iter().map(|(key, fact)| match fact {
        Fact::Number(number) if json => format!(r#""{key}": {number}"#),
        Fact::Text(text) if json => format!(r#""{key}": "{text}""#),
        Fact::Number(number) => format!("{key}: {number}"),
        Fact::Text(text) => format!("{key}: {text}"),
    });
    let facts: Vec<_> = facts.collect();
    let text = if json { format!("{{{}}}", facts.join(", ")) } else { facts.join("\n") };
    output::print(|output| writeln!(output, "{text}"))
}

fn facts(loaded: &Loaded<'_>, image: Option<&AnyImage<'_>>) -> Outcome<Facts> {
    let index = &loaded.index;
    let mut facts = match (index, loaded.plain) {
        (Index::Portals(portals), _) => of_portals(portals, loaded),
        (_, Some(Index::Maze(maze))) => of_maze(&maze)?,
        (Index::Maze(maze), _) => of_maze(maze)?,
    };
    let index_bytes = match loaded.plain {
        Some(plain) => plain.size_in_bytes(),
        None => image.map_or(0, |compact| compact.bytes().len() - COMPACT_HEADER_LEN),
    };
    let arena_len = index.kind().arena_len(index.places(), index.links());
    facts.push(("index_bytes", index_bytes as u64));
    facts.push(("arena_bytes", arena_len as u64 * size_of::<u32>() as u64));
    if let Some(image) = image {
        facts.extend(index.as_maze().map(|maze| ("start", maze.start().into())));
        facts.extend([
            ("image_bytes", image.bytes().len() as u64),
            ("format_version", image.version().into()),
            ("checksum", image.id().into()),
        ]);
    }
    Ok(facts)
}

fn of_portals(portals: &Portals<'_, impl Storage>, loaded: &Loaded<'_>) -> Facts {
    let longest = loaded.given_periods.iter().copied().max().unwrap_or(portals.longest_period());
    let mut facts = vec![
        ("cities", portals.cities().into()),
        ("slots", loaded.links().into()),
        ("longest_period", longest.into()),
    ];
    if portals.slots() != loaded.links() {
        facts.push(("widened_slots", portals.slots().into()));
    }
    facts
}

fn of_maze(maze: &Maze<'_, impl Storage>) -> Outcome<Facts> {
    let covered_after = maze.covered_after(&mut vec![false; maze.rooms() as usize]);
    Ok(vec![
        ("rooms", maze.rooms().into()),
        ("exits", maze.exits().into()),
        ("settles_after", maze.settles_after()),
        ("cycle_steps", maze.exits().into()),
        ("covered_after", covered_after.map_err(Failure::new)?),
    ])
}
