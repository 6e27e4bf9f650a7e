//! `farwalk info`.

use std::fmt::Display;
use std::io::Write;

use farwalk_core::{Index, Maze, Portals, Storage};

use crate::args::Subject;
use crate::failure::{Failure, Outcome};
use crate::inspect::subject::Loaded;
use crate::solve::{memory, output};

/// The bytes of a compact image before its index.
const COMPACT_HEADER_LEN: usize = 44;

type Facts = Vec<(&'static str, u64)>;

pub fn run(subject: &Subject, json: bool) -> Outcome {
    let loaded = Loaded::open(subject, None)?;
    let mut all = vec![("kind", Fact::text(loaded.index.kind()))];
    all.extend(facts(&loaded)?.into_iter().map(|(key, number)| (key, Fact::Number(number))));
    all.extend(loaded.image.map(|image| ("id", Fact::id(image.id()))));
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

fn facts(loaded: &Loaded) -> Outcome<Facts> {
    let Loaded { index, image, .. } = loaded;
    let mut facts = match (index, loaded.plain) {
        (Index::Portals(portals), _) => of_portals(portals, loaded),
        (_, Some(Index::Maze(maze))) => of_maze(&maze, loaded)?,
        (Index::Maze(maze), _) => of_maze(maze, loaded)?,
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

fn of_portals(portals: &Portals<'_, impl Storage>, loaded: &Loaded) -> Facts {
    let longest = loaded.given_lens.iter().copied().max().unwrap_or(portals.longest_period());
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

fn of_maze(maze: &Maze<'_, impl Storage>, loaded: &Loaded) -> Outcome<Facts> {
    let covered_after = maze.covered_after(&mut memory::filled(false, maze.rooms() as usize)?);
    let mut facts = vec![("rooms", maze.rooms().into()), ("exits", loaded.links().into())];
    if maze.exits() != loaded.links() {
        facts.push(("widened_exits", maze.exits().into()));
    }
    facts.extend([
        ("settles_after", maze.settles_after()),
        ("cycle_steps", maze.exits().into()),
        ("covered_after", covered_after.map_err(Failure::new)?),
    ]);
    Ok(facts)
}
