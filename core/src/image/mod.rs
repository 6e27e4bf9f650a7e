//! An index with a header, to be used where it lies in a file or in flash. `IMAGE.md` gives the
//! bytes.

mod any;
mod checksum;
mod compact;
mod crc32;
mod error;
#[cfg(feature = "flash")]
mod flash;
mod header;
mod include;
mod plain;
#[cfg(feature = "flash")]
mod reader;
#[cfg(feature = "wire")]
mod served;

pub use any::AnyImage;
pub use checksum::Checksum;
pub use error::ImageError;
#[cfg(feature = "flash")]
pub use flash::{FlashError, FlashImage};
pub use plain::Image;

#[cfg(all(feature = "flash", feature = "wire"))]
pub(crate) use reader::read_into;
#[cfg(feature = "wire")]
pub(crate) use {crc32::crc32, header::Header};
