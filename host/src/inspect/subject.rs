//! A map for a command that asks no queries: from its text, or from an image.

use farwalk_core::{AnyImage, Image, Index, Kind, Packed};

use crate::args::Map;
use crate::failure::{Name, Outcome};
use crate::solve::image_file;
use crate::solve::input::{Input, Source};
use crate::solve::memory::Pages;

pub struct Loaded<'a> {
    pub name: Name,
    /// This suits every source.
    pub index: Index<'a, Packed<'a>>,
    /// The same and faster, unless the source is a compact image.
    pub plain: Option<Index<'a>>,
    /// Those of a portal map's text, which the index may hold widened.
    pub given_periods: Vec<u32>,
}

impl<'a> Loaded<'a> {
    /// Reads an image, or the text of the `kind` of map that is wanted.
    pub fn open(kind: Option<Kind>, map: &Map, pages: &'a mut Pages) -> Outcome<Self> {
        let mut source = Source::open(map.text.file.as_deref())?;
        if let Some(kind) = kind
            && !source.is_image()?
        {
            return Self::from_text(source, kind, map, pages);
        }
        let name = source.name.clone();
        if map.start.room.is_some() {
            let why = "--start is only for the text of a maze; give it to `farwalk pack`";
            return Err(name.failure(why));
        }
        let image = image_file::read(source, pages)?;
        match (kind, image.index().kind()) {
            (Some(wanted), held) if wanted != held => Err(name.failure(format_args!(
                "this is the image of {}, not of {}",
                described(held),
                described(wanted),
            ))),
            _ => Ok(Self::from_image(name, &image)),
        }
    }

    pub fn from_text(source: Source, kind: Kind, map: &Map, arena: &'a mut Pages) -> Outcome<Self> {
        let name = source.name.clone();
        let (index, given_periods) = Input::map_alone(source, kind, map, arena)?;
        Ok(Self { name, index: index.to_packed(), plain: Some(index), given_periods })
    }

    pub fn from_image(name: Name, image: &AnyImage<'a>) -> Self {
        let plain = Image::open_unchecked(image.bytes()).ok().map(|image| image.index());
        Self { name, index: image.index(), plain, given_periods: Vec::new() }
    }

    /// The slots or exits, as they were given.
    pub fn links(&self) -> u32 {
        match self.given_periods.as_slice() {
            [] => self.index.links(),
            periods => periods.iter().sum(),
        }
    }
}

fn described(kind: Kind) -> &'static str {
    match kind {
        Kind::Portals => "a portal map",
        Kind::Maze => "a maze",
    }
}
