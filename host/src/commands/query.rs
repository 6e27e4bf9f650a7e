//! `farwalk query`.

use std::path::Path;

use crate::answers;
use crate::args::Asking;
use crate::device::Device;
use crate::failure::{Failure, Outcome};
use crate::image_file;
use crate::input::{self, Input, Source};
use crate::memory::Pages;

/// With a device there is no image, so the first path names the queries.
pub fn run(first: Option<&Path>, second: Option<&Path>, asking: &Asking) -> Outcome {
    if let Some(mut device) = Device::open(&asking.port)? {
        let map = device.held_map()?;
        return answers::on_device(Input::bare(first, map.kind, map.places)?, device, &map, asking);
    }
    if input::file_path(first).or(input::file_path(second)).is_none() {
        return Err(Failure::new("the image and the queries cannot both be standard input"));
    }
    let mut pages = Pages::default();
    let image = image_file::read(Source::open(first)?, &mut pages)?;
    let index = image.index();
    let input = Input::bare(second, index.kind(), index.places())?;
    match image.as_plain() {
        Some(faster) => answers::on_host(input, &faster.index(), asking),
        None => answers::on_host(input, &index, asking),
    }
}
