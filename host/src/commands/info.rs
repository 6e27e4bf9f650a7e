//! `farwalk info`.

use std::io::Write;

use farwalk_core::Index;

use crate::args::{Map, Subject};
use crate::failure::{Failure, Outcome};
use crate::input::{Input, Source};
use crate::memory::Pages;
use crate::{image_file, output};

type Facts = Vec<(&'static str, u64)>;

pub fn run(subject: Subject, map: &Map, json: bool) -> Outcome {
    let mut pages = Pages::default();
    let source = Source::open(map.text.file.as_deref())?;
    let (index, of_image) = match subject.kind() {
        Some(kind) => (Input::map_alone(source, kind, map, &mut pages)?, None),
        None => {
            let image = image_file::read(source, &mut pages)?;
            (image.index(), Some(image))
        }
    };
    let (kind, mut facts) = (index.kind(), facts(&index)?);
    if let Some(image) = of_image {
        if let Index::Maze(maze) = index {
            facts.push(("start", maze.start().into()));
        }
        facts.extend([
            ("image_bytes", image.size_in_bytes() as u64),
            ("format_version", image.version().into()),
            ("checksum", image.checksum().into()),
        ]);
    }
    output::print(|output| {
        if json {
            write!(output, r#"{{"kind": "{kind}""#)?;
            facts.iter().try_for_each(|(key, value)| write!(output, r#", "{key}": {value}"#))?;
            writeln!(output, "}}")
        } else {
            writeln!(output, "kind: {kind}")?;
            facts.iter().try_for_each(|(key, value)| writeln!(output, "{key}: {value}"))
        }
    })
}

fn facts(index: &Index<'_>) -> Outcome<Facts> {
    let mut facts = match index {
        Index::Portals(portals) => vec![
            ("cities", portals.cities().into()),
            ("slots", portals.slots().into()),
            ("longest_period", portals.longest_period().into()),
        ],
        Index::Maze(maze) => {
            let covered_after = maze.covered_after(&mut vec![false; maze.rooms() as usize]);
            vec![
                ("rooms", maze.rooms().into()),
                ("exits", maze.exits().into()),
                ("settles_after", maze.settles_after()),
                ("cycle_steps", maze.exits().into()),
                ("covered_after", covered_after.map_err(Failure::new)?),
            ]
        }
    };
    let arena_len = index.kind().arena_len(index.places(), index.links());
    facts.push(("index_bytes", index.size_in_bytes() as u64));
    facts.push(("arena_bytes", arena_len as u64 * size_of::<u32>() as u64));
    Ok(facts)
}
