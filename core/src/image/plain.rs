//! An image in format 1, whose body is an index just as a build leaves it.

use core::fmt;

use super::checksum::{self, Checksum};
use super::crc32::crc32;
use super::error::ImageError;
use super::header::{CHECKED_FROM, Header, PLAIN, SHARED_LEN};
use crate::ground::Progress;
use crate::map::Index;

/// An opened image in format 1: an index that was built elsewhere, and needs no arena.
///
/// It is the smallest and fastest way to answer from memory. An [`AnyImage`](crate::AnyImage) also
/// opens compact ones.
///
/// ```
/// use farwalk_core::{Image, Kind, text::MapParser};
///
/// # let mut arena = [0; 64];
/// # let mut parser = MapParser::new(Kind::Maze, &mut arena);
/// # parser.push(b"2 0  1 2  1 1")?;
/// # let (index, _) = parser.finish()?;
/// let (header, body) = Image::pack(index);
/// let bytes = [header.as_ref(), body].concat();
///
/// // These stand for a region of flash, or for `include_image!("maze.image")`.
/// #[repr(align(4))]
/// struct Region([u8; 256]);
/// let mut region = Region([0xff; 256]);
/// region.0[..bytes.len()].copy_from_slice(&bytes);
///
/// let image = Image::open(&region.0)?;
/// image.verify()?;
/// assert_eq!(image.index().as_maze().map(|maze| maze.room_after(7)), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Image<'a> {
    checksum: u32,
    checked_bytes: &'a [u8],
    index: Index<'a>,
}

impl<'a> Image<'a> {
    /// The format version that [`pack`](Self::pack) writes, and that [`open`](Self::open) takes.
    pub const VERSION: u32 = PLAIN;

    /// The image of an index, as two pieces to store one after the other. The same map gives the
    /// same bytes on every platform.
    pub fn pack<I: Into<Index<'a>>>(index: I) -> (impl AsRef<[u8]> + use<I>, &'a [u8]) {
        let index = index.into();
        let header = Header::plain(index.layout(), index.checksum());
        (header.shared_bytes(), bytemuck::must_cast_slice(index.words()))
    }

    /// Borrows the image at the front of `bytes`, in constant time. Whatever follows is ignored.
    /// They must start at a multiple of 4, which a `Vec<u8>` does not promise and `[u32]` does.
    ///
    /// Only the header is checked. A damaged index gives wrong answers until
    /// [`verify`](Self::verify) finds it out, but never a panic or an endless loop.
    ///
    /// # Errors
    ///
    /// Every [`ImageError`] but [`Damaged`](ImageError::Damaged).
    #[inline]
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let header = Header::read(bytes, PLAIN)?;
        let len = header.image_len(header.layout.plain_len(), bytes.len())?;
        let body = bytes.get(SHARED_LEN..len).unwrap_or_default();
        let words = bytemuck::try_cast_slice(body).map_err(|_| ImageError::Misaligned)?;
        Ok(Self {
            checksum: header.checksum,
            checked_bytes: bytes.get(CHECKED_FROM..len).unwrap_or_default(),
            index: Index::view(header.layout, words),
        })
    }

    /// Reads the whole image and compares its checksum.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`].
    pub fn verify(&self) -> Result<(), ImageError> {
        self.verify_with(crc32)
    }

    /// [`verify`](Self::verify) with the caller's CRC-32 (ISO-HDLC, as in zlib), such as a
    /// chip's CRC unit.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`].
    pub fn verify_with(&self, crc32: impl FnOnce(&[u8]) -> u32) -> Result<(), ImageError> {
        checksum::compare(self.checksum, crc32(self.checked_bytes))
    }

    /// Takes a step of [`verify`](Self::verify), as [`Progress`] describes.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`], from the last step.
    pub fn verify_step(
        &self,
        checksum: &mut Checksum,
        budget: u32,
    ) -> Result<Progress, ImageError> {
        checksum.verify_step(self.checked_bytes, self.checksum, budget)
    }

    /// The index, to query.
    pub fn index(&self) -> Index<'a> {
        self.index
    }

    /// The format version that it was written in.
    pub fn version(&self) -> u32 {
        PLAIN
    }

    /// The CRC-32 in its header, which a device also uses to name the map.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Its length, header included.
    pub fn size_in_bytes(&self) -> usize {
        CHECKED_FROM + self.checked_bytes.len()
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("index", &self.index).finish_non_exhaustive()
    }
}
