//! An index with a header, to be used where it lies in a file or in flash. `IMAGE.md` gives the
//! bytes.

mod any;
mod checksum;
mod compact;
mod error;
mod header;
mod include;
mod plain;

pub use any::AnyImage;
pub use checksum::Checksum;
pub use error::ImageError;
pub use plain::Image;

#[cfg(feature = "wire")]
pub(crate) use checksum::CRC;
