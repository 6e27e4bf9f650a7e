//! The errors of reading and storing images in flash.

use core::fmt;

use crate::image::ImageError;

/// Why a [`FlashImage`](crate::FlashImage) or a [`Store`](crate::Store) did not do what it was
/// asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum FlashError {
    /// The flash holds no sound image, or the new image is not sound.
    Image(ImageError),
    /// The driver failed to read. Some flash cannot be read while it is blank, as with ECC: store
    /// its first image with [`IfFull::Overwrite`](crate::IfFull::Overwrite).
    Read,
    /// The driver failed to write.
    Write,
    /// The driver failed to erase.
    Erase,
    /// The driver reported no fault, but a write or an erase had no effect, as in a protected
    /// sector.
    NotKept,
    /// Other code has erased or replaced the image since it was found.
    Gone,
    /// The search for an image needs more steps.
    Searching,
    /// The region runs past the flash's end or is not whole sectors, or the flash writes more at
    /// once than the store's buffer holds.
    Geometry,
    /// The new image has `needed_bytes`, and the region holds only `total_bytes`.
    TooLarge { needed_bytes: u32, total_bytes: u32 },
    /// The new image has `needed_bytes`, and only `free_bytes` fit beside the present one.
    WouldOverwrite { needed_bytes: u32, free_bytes: u32 },
    /// Bytes of the new image are missing, from `received` on. The update can go on from there.
    OutOfOrder { received: u32 },
    /// More bytes came than the new image was announced to have. The update can go on.
    PastEnd,
    /// The call does not fit the update's stage, or no update has begun. The order is `begin`,
    /// `write`, `verify`, and then `refuse` or `commit`.
    OutOfTurn,
    /// The firmware has refused the new image.
    Refused,
}

impl From<ImageError> for FlashError {
    fn from(error: ImageError) -> Self {
        Self::Image(error)
    }
}

impl fmt::Display for FlashError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Image(error) => error.fmt(f),
            Self::Read => f.write_str(
                "cannot read the flash; if it cannot be read while blank, store the first image \
                 with `IfFull::Overwrite`",
            ),
            Self::Write => f.write_str("cannot write the flash"),
            Self::Erase => f.write_str("cannot erase the flash"),
            Self::NotKept => f.write_str("the flash ignored a write or an erase; is it protected?"),
            Self::Gone => f.write_str("the image has been erased or replaced since it was found"),
            Self::Searching => f.write_str("the search for an image needs more steps"),
            Self::Geometry => f.write_str(
                "the region runs past the flash's end or is not whole sectors, or the store's \
                 buffer is too small",
            ),
            Self::TooLarge { needed_bytes, total_bytes } => {
                write!(
                    f,
                    "the image has {needed_bytes} bytes, but the store holds only {total_bytes}"
                )
            }
            Self::WouldOverwrite { needed_bytes, free_bytes } => write!(
                f,
                "the image has {needed_bytes} bytes, but only {free_bytes} are free beside the \
                 present one",
            ),
            Self::OutOfOrder { received } => {
                write!(f, "bytes of the new image are missing, from byte {received} on")
            }
            Self::PastEnd => f.write_str("the new image is longer than was announced"),
            Self::OutOfTurn => f.write_str("an update must begin, be written and verify, in turn"),
            Self::Refused => f.write_str("the firmware has refused the new image"),
        }
    }
}

impl core::error::Error for FlashError {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        if let Self::Image(error) = self { Some(error) } else { None }
    }
}
