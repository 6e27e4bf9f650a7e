//! `farwalk pack`: builds a map's index, and writes it as an image.

use farwalk_core::{AnyImage, Image, Kind};

use super::c_array;
use super::destination::Destination;
use crate::args::{Map, Pack};
use crate::failure::{Failure, Outcome};
use crate::solve::input::Input;
use crate::solve::memory::Pages;
use crate::solve::source::Source;

pub fn run(kind: Kind, map: &Map, options: &Pack) -> Outcome {
    let destination = Destination::open(&options.output, map.text.file.as_deref())?;
    let source = Source::open(map.text.file.as_deref())?;
    let (index, _given_lens) = Input::map_alone(source, kind, map)?;
    let write = |parts: &[&[u8]]| {
        destination.write(|to| match &options.c_array {
            Some(name) => c_array::write(name, parts, to),
            None => parts.iter().try_for_each(|part| to.write_all(part)),
        })
    };
    if options.compact {
        let mut arena = Pages::default();
        let image = AnyImage::pack_compact(index, &mut arena).map_err(Failure::new)?;
        write(&[image])
    } else {
        let (header, body) = Image::pack(index);
        write(&[header.as_ref(), body])
    }
}
