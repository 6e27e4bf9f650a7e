//! `farwalk store`.

use std::path::Path;

use farwalk_core::wire::IfFull;

use crate::args::Port;
use crate::device::Device;
use crate::failure::{Failure, Outcome};
use crate::image_file;
use crate::input::Source;
use crate::memory::Pages;

/// The image is verified here first, so that no device erases anything for a bad one.
pub fn run(image: &Path, port: &Port, overwrite: bool) -> Outcome {
    let mut pages = Pages::default();
    let image = image_file::read(Source::open(Some(image))?, &mut pages)?;
    let mut device = Device::open(port)?.ok_or_else(|| Failure::new("name a --device"))?;
    device.store(&image, if overwrite { IfFull::Overwrite } else { IfFull::Refuse })
}
