use core::fmt::Display;

use farwalk_core::{Image, ImageError, Index};

use crate::unknown::{any, callback};

pub fn cover() {
    cover![
        Image::pack::<Index>,
        Image::open,
        Image::verify,
        || Image::verify_with(any(), |bytes| callback(bytes)),
        Image::index,
        Image::version,
        Image::checksum,
        Image::size_in_bytes,
        ImageError::fmt,
    ];
}
