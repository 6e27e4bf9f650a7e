//! `farwalk store`.

use std::io::Write;

use farwalk_core::IfFull;
use farwalk_core::wire::{ClientError, MapInfo, Refusal};

use super::{Device, Store};
use crate::failure::Outcome;
use crate::progress::Progress;
use crate::solve::source::Source;
use crate::solve::{image_file, output};

/// The image is verified here first, so that no device erases anything for a bad one.
pub fn run(Store { image, port, overwrite }: &Store) -> Outcome {
    let image = image_file::read(Source::open(Some(image))?)?;
    let mut device = Device::open(port)?;
    let (found, newest) = (image.version(), device.status.image_version);
    if found > newest {
        return Err(device.name.failure(format_args!(
            "the image has format version {found}, but the device reads only up to {newest}; pack \
             it without --compact, or upgrade the firmware",
        )));
    }

    let if_full = if *overwrite { IfFull::Overwrite } else { IfFull::Refuse };
    let bar = Progress::new("storing", image.bytes().len() as u64);
    let bytes = image.bytes().iter().zip((0..image.bytes().len()).rev()).map(|(&byte, left)| {
        bar.advance(1);
        if left == 0 {
            bar.show("verifying");
        }
        byte
    });
    let stored = device.client.store(bytes, if_full);
    drop(bar);
    match stored {
        Ok(map) => output::print(|output| writeln!(output, "id: {:08x}", map.id)),
        Err(ClientError::Refused(
            why @ (Refusal::NoSuchLoad | Refusal::Flash | Refusal::Image(_) | Refusal::Unwanted),
        )) => {
            let in_place = in_place(device.call(|client| client.status())?.image, image.id());
            Err(device.name.failure(format_args!("{why}; {in_place}")))
        }
        Err(error @ ClientError::Refused(_)) => Err(device.failure(&error)),
        Err(error) => Err(device.name.failure(format_args!(
            "{error}; `farwalk info --device` will say whether image {:08x} is in place",
            image.id(),
        ))),
    }
}

fn in_place(image: Option<MapInfo>, new_id: u32) -> String {
    match image {
        Some(MapInfo { id, .. }) if id == new_id => format!("the new image {id:08x} is in place"),
        Some(MapInfo { id, .. }) => format!("the old image {id:08x} is in place"),
        None => "no image is in place".to_owned(),
    }
}
