//! An image is a header followed by a serialised index. It is queried where it lies in a file or in
//! flash, with no copy. `IMAGE.md` describes its bytes.

pub(crate) mod checksum;
pub(crate) mod header;

mod crc32;
mod error;
mod include;
mod open;
mod pack;

pub use error::ImageError;
pub use open::{AnyImage, Image, ImageOf, Opening};

#[cfg(feature = "wire")]
pub(crate) use checksum::Checksum;
#[cfg(any(feature = "flash", feature = "wire"))]
pub(crate) use crc32::crc32;
