//! The public functions of images, in memory and in flash.

use core::fmt::Display;

use farwalk_core::{
    AnyImage, AnyWidth, FlashError, FlashImage, Image, ImageError, ImageOf, Index, Opening, Plain,
    Store,
};

use crate::unknown::{Chip, any, callback};

pub fn cover() {
    cover![
        Image::pack::<Index>,
        ImageOf::<Plain>::open,
        ImageOf::<Plain>::open_in_steps,
        ImageOf::<Plain>::open_unchecked,
        Opening::<Plain>::step,
        Image::index,
    ];
    cover![
        |index: Index, arena: &mut [u32]| AnyImage::pack_compact(index, arena)
            .map(callback::<_, ()>),
        ImageOf::<AnyWidth>::open,
        ImageOf::<AnyWidth>::open_in_steps,
        ImageOf::<AnyWidth>::open_unchecked,
        Opening::<AnyWidth>::step,
        AnyImage::index,
    ];
    cover![ImageOf::<AnyWidth>::id, ImageOf::<AnyWidth>::version, ImageOf::<AnyWidth>::bytes];
    // The size of a read picks the size of the buffer.
    cover![cover_flash::<1>, cover_flash::<12>, cover_flash::<256>, cover_flash::<2048>];
    cover![
        Store::<Chip>::new,
        Store::<Chip, 512>::with_geometry,
        Store::<Chip>::step,
        Store::<Chip>::found,
        || Store::<Chip>::with_index::<u32>(any(), |index| callback(index)),
        Store::<Chip>::flash_mut,
        Store::<Chip>::space,
        Store::<Chip>::begin,
        Store::<Chip>::write,
        Store::<Chip>::received,
        || Store::<Chip>::finish(any(), any(), |index| callback(index)),
        Store::<Chip>::verify,
        || Store::<Chip>::with_new_index::<u32>(any(), |index| callback(index)),
        Store::<Chip>::refuse,
        Store::<Chip>::commit,
    ];
    cover![ImageError::fmt, FlashError::fmt];
}

fn cover_flash<const READ_SIZE: usize>() {
    cover![
        FlashImage::<Chip<READ_SIZE>>::open,
        FlashImage::<Chip<READ_SIZE>>::new,
        FlashImage::<Chip<READ_SIZE>>::step,
        FlashImage::<Chip<READ_SIZE>>::found,
        || FlashImage::<Chip<READ_SIZE>>::with_index::<u32>(any(), |index| callback(index)),
        FlashImage::<Chip<READ_SIZE>>::flash_mut,
    ];
}
