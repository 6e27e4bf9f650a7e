//! `farwalk store`: writes an image to a device's flash, and says which image is then in place.

use farwalk_core::wire::{Client, ClientError, MapInfo, Refusal};
use farwalk_core::{AnyImage, IfFull};

use super::session::{CallError, Device};
use crate::args::Store;
use crate::failure::{self, Outcome};
use crate::progress::Progress;
use crate::solve::memory::Pages;
use crate::solve::source::Source;
use crate::solve::{image_file, output};

const COMPACT_VERSION: u32 = 2;

pub fn run(options: &Store) -> Outcome {
    // The image is verified here first, so that no device erases anything for a bad one.
    let image = image_file::read(Source::open(Some(&options.image))?)?;
    let mut device = Device::open(&options.port)?;
    check_version(&device, &image)?;

    let if_full = if options.overwrite { IfFull::Overwrite } else { IfFull::Refuse };
    let id = match send(&mut device, &image, if_full) {
        Ok(stored) => stored.id,
        Err(ClientError::Refused(Refusal::WouldOverwrite { .. }))
            if device.status.image.is_some_and(|held| is_same(held, &image)) =>
        {
            tell_already_in_place(&mut device)?;
            image.id()
        }
        Err(ClientError::Refused(refusal)) => {
            let message = match advice(&mut device, refusal, &image, if_full)? {
                Some(advice) => format!("{refusal}; {advice}"),
                None => refusal.to_string(),
            };
            return Err(device.name.failure(message));
        }
        Err(error) => {
            return Err(device.name.failure(format_args!(
                "{error}; `farwalk info --device` will say whether image {:08x} is in place",
                image.id(),
            )));
        }
    };
    output::write(format!("id: {id:08x}\n").as_bytes())
}

fn check_version(device: &Device, image: &AnyImage<'_>) -> Outcome {
    let version = image.version();
    let newest = device.status.image_version;
    if version > newest {
        return Err(device.name.failure(format_args!(
            "the image has format version {version}, but the device reads only up to {newest}; \
             pack it without --compact, or upgrade the firmware",
        )));
    }
    Ok(())
}

fn send(device: &mut Device, image: &AnyImage<'_>, if_full: IfFull) -> Result<MapInfo, CallError> {
    let bar = Progress::new("storing", image.bytes().len() as u64);
    device.client.store(bar.follow(image.bytes().iter().copied(), "verifying"), if_full)
}

/// An id is only a checksum, so the kind and the sizes must agree too.
fn is_same(held: MapInfo, image: &AnyImage<'_>) -> bool {
    let index = image.index();
    (held.id, held.kind, held.places, held.links)
        == (image.id(), index.kind(), index.places(), index.links())
}

fn tell_already_in_place(device: &mut Device) -> Outcome {
    let is_served = device.call(Client::greet)?.map == device.status.image;
    let caveat =
        if is_served { "" } else { ", but a loaded map stands in front of it until a reset" };
    failure::tell(format_args!("{}: this image is already in place{caveat}", device.name));
    Ok(())
}

/// What the user should know or do after a refusal.
fn advice(
    device: &mut Device,
    refusal: Refusal,
    image: &AnyImage<'_>,
    if_full: IfFull,
) -> Outcome<Option<String>> {
    Ok(match refusal {
        Refusal::ImageTooLarge { total_bytes, .. } => compact_len(device, image)
            .filter(|&len| len <= total_bytes as usize)
            .map(|len| format!("`farwalk pack --compact` makes it {len} bytes")),
        Refusal::WouldOverwrite { .. } => {
            Some("--overwrite erases that first, so a power cut may leave no image".to_owned())
        }
        // These can come in the middle of a store, so the device is asked what it has now.
        Refusal::NoSuchLoad | Refusal::Flash | Refusal::Image(_) | Refusal::Unwanted => {
            let status = device.call(Client::status)?;
            let refuses_to_erase_unread_flash = refusal == Refusal::Flash
                && if_full == IfFull::Refuse
                && status.is_flash_unreadable;
            Some(match status.image {
                Some(held) if is_same(held, image) => {
                    format!("the new image {:08x} is in place", held.id)
                }
                Some(held) => format!("the old image {:08x} is in place", held.id),
                None if refuses_to_erase_unread_flash => UNREAD_FLASH.to_owned(),
                None => "no image is in place".to_owned(),
            })
        }
        _ => None,
    })
}

const UNREAD_FLASH: &str = "it will not erase flash that it could not read, since that may hold an \
    image; try again, or give --overwrite once if this flash cannot be read while it is blank";

/// The length of the image's compact form, if it is not compact yet and the device reads that form.
fn compact_len(device: &Device, image: &AnyImage<'_>) -> Option<usize> {
    if device.status.image_version < COMPACT_VERSION {
        return None;
    }
    let index = image_file::plain_index(image)?;
    AnyImage::pack_compact(index, &mut Pages::default()).ok().map(<[u8]>::len)
}
