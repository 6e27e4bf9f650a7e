//! `farwalk info`: the sizes and facts of a map or an image.

use farwalk_core::{AnyImage, Index, Maze, Portals, Storage};

use super::subject::Loaded;
use crate::args::Subject;
use crate::facts::Facts;
use crate::failure::{Failure, Outcome};
use crate::solve::memory;

/// The bytes of a compact image before its index.
const COMPACT_HEADER_LEN: usize = 44;

pub fn run(subject: &Subject, json: bool) -> Outcome {
    let needed_kind = None;
    let loaded = Loaded::open(subject, needed_kind)?;
    let mut facts = Facts::default();
    facts.text("kind", loaded.index.kind());
    match (&loaded.index, &loaded.plain) {
        (Index::Portals(portals), _) => describe_portals(portals, &loaded, &mut facts),
        (_, Some(Index::Maze(plain))) => describe_maze(plain, &loaded, &mut facts)?,
        (Index::Maze(compact), _) => describe_maze(compact, &loaded, &mut facts)?,
    }
    describe_memory(&loaded, &mut facts);
    if let Some(image) = &loaded.image {
        describe_image(image, &mut facts);
    }
    facts.print(json)
}

fn describe_portals(portals: &Portals<'_, impl Storage>, loaded: &Loaded, facts: &mut Facts) {
    let longest_given = loaded.given_lens.iter().copied().max();
    facts.number("cities", portals.cities());
    facts.number("slots", loaded.given_links());
    facts.number("longest_period", longest_given.unwrap_or(portals.longest_period()));
    if portals.slots() != loaded.given_links() {
        facts.number("widened_slots", portals.slots());
    }
}

fn describe_maze(maze: &Maze<'_, impl Storage>, loaded: &Loaded, facts: &mut Facts) -> Outcome {
    facts.number("rooms", maze.rooms());
    facts.number("exits", loaded.given_links());
    if maze.exits() != loaded.given_links() {
        facts.number("widened_exits", maze.exits());
    }
    facts.number("settles_after", maze.settles_after());
    // The cycle is an Euler tour, so it takes each exit once.
    facts.number("cycle_steps", maze.exits());
    let mut scratch = memory::filled(false, maze.rooms() as usize)?;
    facts.number("covered_after", maze.covered_after(&mut scratch).map_err(Failure::new)?);
    Ok(())
}

/// Adds what firmware needs to hold the index, to build it, and to make a tally beside it.
fn describe_memory(loaded: &Loaded, facts: &mut Facts) {
    let index_bytes = match loaded.plain {
        Some(plain) => plain.size_in_bytes(),
        None => loaded.image.map_or(0, |compact| compact.bytes().len() - COMPACT_HEADER_LEN),
    };
    let index = &loaded.index;
    let bytes = |words: usize| words as u64 * size_of::<u32>() as u64;
    facts.number("index_bytes", index_bytes as u64);
    facts.number("arena_bytes", bytes(index.kind().arena_len(index.places(), index.links())));
    facts.number("tally_bytes", bytes(index.kind().tally_len(index.places(), index.links())));
}

fn describe_image(image: &AnyImage<'_>, facts: &mut Facts) {
    if let Some(maze) = image.index().as_maze() {
        facts.number("start", maze.start());
    }
    facts.number("image_bytes", image.bytes().len() as u64);
    facts.number("format_version", image.version());
    facts.id("id", image.id());
}
