//! `farwalk query`.

use std::path::Path;

use super::solve;
use crate::args::Port;
use crate::device::Device;
use crate::failure::{Failure, Outcome};
use crate::image_file;
use crate::input::{self, Input};
use crate::memory::Pages;

/// With a device there is no image, so the first path names the queries.
pub fn run(first: Option<&Path>, second: Option<&Path>, port: &Port) -> Outcome {
    if let Some(mut device) = Device::open(port)? {
        let map = device.held_map()?;
        return solve::on_device(Input::bare(first, map.kind, map.places)?, device, &map, None);
    }
    if input::file_path(first).or(input::file_path(second)).is_none() {
        return Err(Failure::new("the image and the queries cannot both be standard input"));
    }
    let mut pages = Pages::default();
    let index = image_file::read(first, &mut pages)?.index();
    solve::on_host(Input::bare(second, index.kind(), index.places())?, &index, None)
}
