//! `farwalk store`.

use farwalk_core::wire::IfFull;

use super::{Device, Store};
use crate::failure::Outcome;
use crate::solve::image_file;
use crate::solve::input::Source;
use crate::solve::memory::Pages;

/// The image is verified here first, so that no device erases anything for a bad one.
pub fn run(Store { image, port, overwrite }: &Store) -> Outcome {
    let mut pages = Pages::default();
    let image = image_file::read(Source::open(Some(image))?, &mut pages)?;
    let mut device = Device::open(port)?;
    device.store(&image, if *overwrite { IfFull::Overwrite } else { IfFull::Refuse })
}
