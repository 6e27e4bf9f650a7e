//! `farwalk pack`.

use farwalk_core::{Image, Kind};

use crate::args::{Map, Pack};
use crate::c_array;
use crate::destination::Destination;
use crate::failure::Outcome;
use crate::input::{Input, Source};
use crate::memory::Pages;

pub fn run(kind: Kind, map: &Map, options: &Pack) -> Outcome {
    let destination = Destination::open(&options.output, map.text.file.as_deref())?;
    let mut arena = Pages::default();
    let source = Source::open(map.text.file.as_deref())?;
    let index = Input::map_alone(source, kind, map, &mut arena)?;
    let (header, body) = Image::pack(index);
    let parts = [header.as_ref(), body];
    destination.write(|to| match &options.c_array {
        Some(name) => c_array::write(name, &parts, to),
        None => parts.iter().try_for_each(|part| to.write_all(part)),
    })
}
