//! The errors of opening an image.

use core::fmt;

/// Why an image does not open.
// The serial protocol sends this enum, so add variants only at the end, and never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum ImageError {
    /// Where the label (the magic number) should be, all bits are ones or all are zeros, as in
    /// erased flash.
    Erased,
    /// The bytes are not an image.
    WrongLabel,
    /// The version `found` is above the newest `supported`.
    NewerVersion { found: u32, supported: u32 },
    /// The image goes on past the end of the bytes.
    Cut { needed_bytes: u64, available_bytes: u64 },
    /// The bytes do not start at a multiple of 4. [`include_image!`](crate::include_image) aligns
    /// them.
    Misaligned,
    /// No map has the version, kind or sizes in the header.
    BadHeader,
    /// The checksum `stored` in the header is not the one `computed` from the bytes.
    Damaged { stored: u32, computed: u32 },
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Erased => f.write_str("there is no image, only erased memory"),
            Self::WrongLabel => f.write_str("this is not a farwalk image"),
            // Version 2 is the compact format, and version 1 the plain one.
            Self::NewerVersion { found: 2, supported: 1 } => f.write_str(
                "the image is compact: open it with `AnyImage::open`, or pack the map without \
                 --compact",
            ),
            Self::NewerVersion { found, supported } => write!(
                f,
                "the image has format version {found}, but this farwalk reads only up to \
                 {supported}; upgrade it, or pack the map again",
            ),
            Self::Cut { needed_bytes, available_bytes } => write!(
                f,
                "the image is cut short: it needs {needed_bytes} bytes, but has {available_bytes}",
            ),
            Self::Misaligned => f.write_str("the image does not start at a multiple of 4 bytes"),
            Self::BadHeader => f.write_str("the image's header is damaged"),
            Self::Damaged { stored, computed } => write!(
                f,
                "the image is damaged: its checksum is {computed:08x}, but should be {stored:08x}",
            ),
        }
    }
}

impl core::error::Error for ImageError {}
