//! A map for a command that asks no queries: from its text, or from an image.

use farwalk_core::{Index, Kind};

use crate::args::Map;
use crate::failure::{Name, Outcome};
use crate::image_file;
use crate::input::{Input, Source};
use crate::memory::Pages;

pub struct Loaded<'a> {
    pub name: Name,
    pub index: Index<'a>,
}

/// Reads an image, or the text of the `kind` of map that is wanted.
pub fn load<'a>(kind: Option<Kind>, map: &Map, pages: &'a mut Pages) -> Outcome<Loaded<'a>> {
    let mut source = Source::open(map.text.file.as_deref())?;
    let name = source.name.clone();
    if let Some(kind) = kind
        && !source.is_image()?
    {
        return Ok(Loaded { name, index: Input::map_alone(source, kind, map, pages)? });
    }
    if map.start.is_some() {
        return Err(
            name.failure("--start is only for the text of a maze; give it to `farwalk pack`")
        );
    }
    let index = image_file::read(source, pages)?.index();
    match kind {
        Some(wanted) if wanted != index.kind() => Err(name.failure(format_args!(
            "this is the image of {}, not of {}",
            described(index.kind()),
            described(wanted),
        ))),
        _ => Ok(Loaded { name, index }),
    }
}

fn described(kind: Kind) -> &'static str {
    match kind {
        Kind::Portals => "a portal map",
        Kind::Maze => "a maze",
    }
}
