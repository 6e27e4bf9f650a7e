//! Text in, answers out: `farwalk portals`, `farwalk maze` and `farwalk query`.
//!
//! ```text
//! source → input → index
//!            └───→ batch → answers → delivery
//! ```
//!
//! `relay` runs the second line on several cores, and `chunks` the first.

mod answers;
pub mod batch;
mod chunks;
mod cores;
pub mod delivery;
pub mod image_file;
pub mod input;
pub mod memory;
pub mod output;
pub mod relay;
pub mod source;
mod trail;
mod turns;

use std::path::Path;

use farwalk_core::{Image, Kind};

use crate::args::{Asking, Map};
use crate::failure::{Failure, Outcome};
use input::{Input, Purpose};
use source::{Source, file_path};

pub fn solve(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    let (index, input) = Input::contest(kind, map, Purpose::Answers)?;
    answers::on_host(input, index, asking)
}

pub fn query(image: Option<&Path>, queries: Option<&Path>, asking: &Asking) -> Outcome {
    if file_path(image).or(file_path(queries)).is_none() {
        return Err(Failure::new("the image and the queries cannot both be standard input"));
    }
    let image = image_file::read(Source::open(image)?)?;
    let index = image.index();
    let input = Input::bare(queries, index.kind(), index.places())?;
    // It is verified already. As format 1 alone, it answers faster.
    match Image::open_unchecked(image.bytes()) {
        Ok(plain) => answers::on_host(input, plain.index(), asking),
        Err(_) => answers::on_host(input, index, asking),
    }
}
