//! A map for a command that asks no queries: from its text, or from an image.

use farwalk_core::{AnyImage, AnyWidth, Image, Index, Kind};

use crate::args::Subject;
use crate::failure::{Name, Outcome};
use crate::solve::image_file;
use crate::solve::input::Input;
use crate::solve::source::Source;

pub struct Loaded {
    pub name: Name,
    /// This suits every source.
    pub index: Index<'static, AnyWidth<'static>>,
    /// The same and faster, unless the source is a compact image.
    pub plain: Option<Index<'static>>,
    pub image: Option<AnyImage<'static>>,
    /// The lengths of the text's lists, if the index may hold them widened.
    pub given_lens: Vec<u32>,
}

impl Loaded {
    /// If the command `needs` one kind of map, an image of the other is refused.
    pub fn open(Subject { kind, map, .. }: &Subject, needs: Option<Kind>) -> Outcome<Self> {
        let mut source = Source::open(map.text.file.as_deref())?;
        let name = source.name.clone();
        if !source.is_image()? && (kind.is_some() || !source.fill()?.is_empty()) {
            let why = "this is not a farwalk image; if it is a text, put portals or maze before it";
            let kind = kind.ok_or_else(|| name.failure(why))?;
            let (index, given_lens) = Input::map_alone(source, kind, map)?;
            let (index, plain) = (index.to_any_width(), Some(index));
            return Ok(Self { name, index, plain, image: None, given_lens });
        }
        if let Some(conflict) = map.conflict(None) {
            return Err(name.failure(format_args!("{conflict}; give it to `farwalk pack`")));
        }
        let image = image_file::read(source)?;
        let (index, held) = (image.index(), image.index().kind());
        if let Some(wanted) = needs.or(*kind).filter(|&wanted| wanted != held) {
            let (held, wanted) = (described(held), described(wanted));
            return Err(name.failure(format_args!("this is the image of {held}, not of {wanted}")));
        }
        let plain = Image::open_unchecked(image.bytes()).ok().map(|image| image.index());
        Ok(Self { name, index, plain, image: Some(image), given_lens: Vec::new() })
    }

    /// The slots or exits, as they were given.
    pub fn links(&self) -> u32 {
        if self.given_lens.is_empty() { self.index.links() } else { self.given_lens.iter().sum() }
    }
}

fn described(kind: Kind) -> &'static str {
    match kind {
        Kind::Portals => "a portal map",
        Kind::Maze => "a maze",
    }
}
