//! Loads the map for a command that asks no queries, from its text or from an image.

use farwalk_core::{AnyImage, AnyWidth, Index, Kind};

use crate::args::{Map, Subject};
use crate::failure::{Name, Outcome};
use crate::solve::image_file;
use crate::solve::input::Input;
use crate::solve::source::Source;

pub struct Loaded {
    pub name: Name,
    /// The index, in the form that every source can give.
    pub index: Index<'static, AnyWidth<'static>>,
    /// The same index in a faster form, unless the source is a compact image.
    pub plain: Option<Index<'static>>,
    /// The source, if it is an image.
    pub image: Option<AnyImage<'static>>,
    /// The lengths of the text's lists, if the index may hold them widened. Otherwise it is empty.
    pub given_lens: Vec<u32>,
}

impl Loaded {
    /// If the command `needs` one kind of map, an image of the other is refused.
    pub fn open(subject: &Subject, needs: Option<Kind>) -> Outcome<Self> {
        let mut source = Source::open(subject.map.text.file.as_deref())?;
        let is_image = source.is_image()?;
        match subject.kind {
            Some(kind) if !is_image => Self::from_text(source, kind, &subject.map),
            // An empty file goes to the last arm, which reports an image that is cut short.
            None if !is_image && !source.fill()?.is_empty() => Err(source.name.failure(
                "this is not a farwalk image; if it is a text, put portals or maze before it",
            )),
            _ => Self::from_image(source, needs.or(subject.kind), &subject.map),
        }
    }

    fn from_text(source: Source, kind: Kind, map: &Map) -> Outcome<Self> {
        let name = source.name.clone();
        let (plain, given_lens) = Input::map_alone(source, kind, map)?;
        Ok(Self { name, index: plain.to_any_width(), plain: Some(plain), image: None, given_lens })
    }

    fn from_image(source: Source, wanted: Option<Kind>, map: &Map) -> Outcome<Self> {
        let name = source.name.clone();
        let kind_of_text = None;
        if let Some(conflict) = map.conflict(kind_of_text) {
            return Err(name.failure(format_args!("{conflict}; give it to `farwalk pack`")));
        }
        let image = image_file::read(source)?;
        let index = image.index();
        if let Some(wanted) = wanted
            && wanted != index.kind()
        {
            return Err(name.failure(format_args!(
                "this is the image of {}, not of {}",
                with_article(index.kind()),
                with_article(wanted),
            )));
        }
        let plain = image_file::plain_index(&image);
        Ok(Self { name, index, plain, image: Some(image), given_lens: Vec::new() })
    }

    /// The number of slots or exits before any widening.
    pub fn given_links(&self) -> u32 {
        if self.given_lens.is_empty() { self.index.links() } else { self.given_lens.iter().sum() }
    }
}

fn with_article(kind: Kind) -> &'static str {
    match kind {
        Kind::Portals => "a portal map",
        Kind::Maze => "a maze",
    }
}
