//! An image of either format, in memory.

use core::fmt;

use super::checksum::{self, Checksum};
use super::compact;
use super::crc32::crc32;
use super::error::ImageError;
use super::header::{CHECKED_FROM, COMPACT, COMPACT_LEN, Header};
use super::plain::Image;
use crate::ground::storage::Packed;
use crate::ground::{Arena, Error, Progress};
use crate::map::Index;

/// An opened image of either format: plain, or *compact*, where each field has only the bits that
/// it needs. That takes about half the bytes, and a query up to twice the instructions.
///
/// ```
/// use farwalk_core::{AnyImage, Kind, text::MapParser};
///
/// # let mut arena = [0; 64];
/// # let mut parser = MapParser::new(Kind::Maze, &mut arena);
/// # parser.push(b"2 0  1 2  1 1")?;
/// # let (index, _) = parser.finish()?;
/// let mut memory = [0; 64];
/// let bytes = AnyImage::pack_compact(index, &mut memory)?;
///
/// let image = AnyImage::open(bytes)?;
/// image.verify()?;
/// assert_eq!(image.index().as_maze().map(|maze| maze.room_after(7)), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct AnyImage<'a> {
    header: Header,
    words: &'a [u32],
}

impl<'a> AnyImage<'a> {
    /// The format version of a compact image, which is the newest that opens.
    pub const VERSION: u32 = COMPACT;

    /// Writes the compact image of an index at the front of `arena`, and gives its bytes. The same
    /// map gives the same bytes on every platform. They are at most 4 more than a plain image has.
    ///
    /// # Errors
    ///
    /// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`].
    pub fn pack_compact<'i>(
        index: impl Into<Index<'i>>,
        arena: &'a mut (impl Arena + ?Sized),
    ) -> Result<&'a [u8], Error> {
        compact::write(&index.into(), arena)
    }

    /// [`Image::open`], for both formats.
    ///
    /// # Errors
    ///
    /// Every [`ImageError`] but [`Damaged`](ImageError::Damaged).
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        // An aligned copy: a Cortex-M0 would put each word of `bytes` together in code of its own.
        let mut front = [0_u64; COMPACT_LEN.div_ceil(8)];
        let front: &mut [u8] = bytemuck::must_cast_slice_mut(&mut front);
        front.iter_mut().zip(bytes).for_each(|(to, &byte)| *to = byte);
        let header = Header::read(front.get(..bytes.len()).unwrap_or(front), COMPACT)?;
        let len = header.image_len(header.body()?.words, bytes.len())?;
        let words = bytemuck::try_cast_slice(bytes.get(..len).unwrap_or_default());
        Ok(Self { header, words: words.map_err(|_| ImageError::Misaligned)? })
    }

    /// [`Image::verify`].
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`].
    pub fn verify(&self) -> Result<(), ImageError> {
        self.verify_with(crc32)
    }

    /// [`Image::verify_with`].
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`].
    pub fn verify_with(&self, crc32: impl FnOnce(&[u8]) -> u32) -> Result<(), ImageError> {
        checksum::compare(self.header.checksum, crc32(self.checked_bytes()))
    }

    /// [`Image::verify_step`].
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`], from the last step.
    pub fn verify_step(
        &self,
        checksum: &mut Checksum,
        budget: u32,
    ) -> Result<Progress, ImageError> {
        checksum.verify_step(self.checked_bytes(), self.header.checksum, budget)
    }

    /// The index, to query. This works out where its tables are, so keep it for many queries.
    pub fn index(&self) -> Index<'a, Packed<'a>> {
        self.header.index(self.body())
    }

    /// The same image as an [`Image`], if it is in format 1. That one's index answers faster.
    pub fn as_plain(&self) -> Option<Image<'a>> {
        Image::open(self.bytes()).ok()
    }

    /// The format version that it was written in.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// The CRC-32 in its header, which a device also uses to name the map.
    pub fn checksum(&self) -> u32 {
        self.header.checksum
    }

    /// Its bytes, without whatever followed them.
    pub fn bytes(&self) -> &'a [u8] {
        bytemuck::must_cast_slice(self.words)
    }

    /// Its length, header included.
    pub fn size_in_bytes(&self) -> usize {
        size_of_val(self.words)
    }

    #[cfg(feature = "wire")]
    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// The words behind the header.
    pub(crate) fn body(&self) -> &'a [u32] {
        self.words.get(self.header.len() / 4..).unwrap_or_default()
    }

    fn checked_bytes(&self) -> &'a [u8] {
        self.bytes().get(CHECKED_FROM..).unwrap_or_default()
    }
}

impl<'a> Index<'a> {
    /// The same index in the storage of an [`AnyImage`]. Firmware that both builds maps and opens
    /// images then needs only one copy of the queries.
    pub fn to_packed(&self) -> Index<'a, Packed<'a>> {
        Header::plain(self.layout(), 0).index(self.words())
    }
}

impl Header {
    /// The index in the words that follow this header.
    fn index<'a>(&self, body: &'a [u32]) -> Index<'a, Packed<'a>> {
        Index::new(self.layout, Packed::new(body, &self.body().unwrap_or_default().tables))
    }
}

impl fmt::Debug for AnyImage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyImage").field("index", &self.index()).finish_non_exhaustive()
    }
}
