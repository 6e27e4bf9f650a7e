//! Text in, answers out: `farwalk portals`, `farwalk maze` and `farwalk query`.
//!
//! ```text
//! source → input → index
//!            └───→ batch → question → lines → delivery → output
//! ```
//!
//! The map's text becomes an index. The queries then come in batches, the question turns each
//! batch into lines of answers, and those are printed or judged. `chunks` spreads the diagram's
//! first row over several cores, and `relay` does that for the second.

mod answers;
pub mod batch;
mod chunks;
mod cores;
pub mod delivery;
mod explain;
pub mod image_file;
pub mod input;
pub mod lines;
pub mod memory;
pub mod output;
#[cfg(target_os = "linux")]
pub mod pipe;
pub mod question;
pub mod relay;
pub mod source;
mod trail;
mod turns;

use std::path::Path;

use farwalk_core::Kind;

use crate::args::{Asking, Map};
use crate::failure::{Failure, Outcome};
use input::{Input, Purpose};
use source::{Source, file_path};

/// `farwalk portals` and `farwalk maze`: builds a map, and answers the queries that follow it.
pub fn solve(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    let (index, input) = Input::contest(kind, map, Purpose::Answers)?;
    answers::on_host(input, index, asking)
}

/// `farwalk query`: answers bare queries from an image.
pub fn query(image: Option<&Path>, queries: Option<&Path>, asking: &Asking) -> Outcome {
    if file_path(image).or(file_path(queries)).is_none() {
        return Err(Failure::new("the image and the queries cannot both be standard input"));
    }
    let image = image_file::read(Source::open(image)?)?;
    let index = image.index();
    let input = Input::bare(queries, index.kind(), index.places())?;
    match image_file::plain_index(&image) {
        Some(plain) => answers::on_host(input, plain, asking),
        None => answers::on_host(input, index, asking),
    }
}
