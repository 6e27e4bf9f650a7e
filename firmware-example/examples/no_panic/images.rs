use core::fmt::Display;

use farwalk_core::{AnyImage, Checksum, FlashError, FlashImage, Image, ImageError, Index};

use crate::unknown::{Chip, any, callback};

pub fn cover() {
    cover![Checksum::new, Checksum::value, Index::checksum, Index::checksum_step, Index::to_packed];
    cover![
        Image::pack::<Index>,
        Image::open,
        Image::verify,
        || Image::verify_with(any(), |bytes| callback(bytes)),
        Image::verify_step,
        Image::index,
        Image::version,
        Image::checksum,
        Image::size_in_bytes,
    ];
    cover![
        |index: Index, arena: &mut [u32]| AnyImage::pack_compact(index, arena)
            .map(callback::<_, ()>),
        AnyImage::open,
        AnyImage::verify,
        || AnyImage::verify_with(any(), |bytes| callback(bytes)),
        AnyImage::verify_step,
        AnyImage::index,
        AnyImage::as_plain,
        AnyImage::version,
        AnyImage::checksum,
        AnyImage::bytes,
        AnyImage::size_in_bytes,
    ];
    cover![
        FlashImage::kind,
        FlashImage::places,
        FlashImage::links,
        FlashImage::version,
        FlashImage::checksum,
        FlashImage::size_in_bytes,
    ];
    // The size of a read picks the size of the buffer.
    cover![cover_flash::<1>, cover_flash::<12>, cover_flash::<256>, cover_flash::<2048>];
    cover![ImageError::fmt, FlashError::<u8>::fmt];
}

fn cover_flash<const READ_SIZE: usize>() {
    cover![
        FlashImage::open::<Chip<READ_SIZE>>,
        FlashImage::verify::<Chip<READ_SIZE>>,
        FlashImage::verify_step::<Chip<READ_SIZE>>,
        FlashImage::answer::<Chip<READ_SIZE>>,
        || FlashImage::with_index::<Chip<READ_SIZE>, u32>(any(), any(), |index| callback(index)),
    ];
}
