//! Text in, answers out: `farwalk portals`, `farwalk maze` and `farwalk query`.

mod answers;
pub mod batch;
mod cores;
pub mod delivery;
pub mod image_file;
pub mod input;
pub mod memory;
pub mod output;
pub mod relay;
mod trail;
mod turns;

use std::path::Path;

use farwalk_core::Kind;

use crate::args::{Asking, Map};
use crate::failure::{Failure, Outcome};
use input::{Input, Source};
use memory::Pages;

pub fn solve(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    let mut arena = Pages::default();
    let (input, index) = Input::contest(kind, map, &mut arena, false)?;
    answers::on_host(input, &index, asking)
}

pub fn query(image: Option<&Path>, queries: Option<&Path>, asking: &Asking) -> Outcome {
    if input::file_path(image).or(input::file_path(queries)).is_none() {
        return Err(Failure::new("the image and the queries cannot both be standard input"));
    }
    let mut pages = Pages::default();
    let image = image_file::read(Source::open(image)?, &mut pages)?;
    let index = image.index();
    let input = Input::bare(queries, index.kind(), index.places())?;
    match farwalk_core::Image::open_unchecked(image.bytes()).ok() {
        Some(faster) => answers::on_host(input, &faster.index(), asking),
        None => answers::on_host(input, &index, asking),
    }
}
