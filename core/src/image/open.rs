//! Opens an image in memory or in mapped flash: verified at once, verified in steps, or unchecked.

use core::fmt;
use core::marker::PhantomData;

use super::checksum::{self, Checksum};
use super::crc32::crc32;
use super::error::ImageError;
use super::header::{CHECKED_FROM, COMPACT, Header, PLAIN, SHARED_LEN};
use crate::base::storage::{AnyWidth, Plain};
use crate::map::Index;

/// An image in the plain format. It is the smallest and fastest way to answer from memory.
///
/// ```
/// use farwalk_core::{Image, include_image};
///
/// // The file is from `farwalk pack maze`.
/// let image = Image::open(include_image!("../wire/example.image"))?;
/// let index = image.index();
/// assert_eq!(index.room_after(u64::MAX)?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Image<'a> = ImageOf<'a, Plain<'a>>;

/// An image in either format: plain, or *compact* (bit-packed), where each field has only the bits
/// that it needs. That takes about half the bytes, and a query about twice the instructions.
pub type AnyImage<'a> = ImageOf<'a, AnyWidth<'a>>;

/// A header and an index that was built elsewhere. The index is used where it lies, with no arena.
///
/// Use it through the alias [`Image`] or [`AnyImage`]. Firmware links only the formats that the
/// storage `S` reads.
#[derive(Clone, Copy)]
pub struct ImageOf<'a, S> {
    header: Header,
    /// The whole image, with its header.
    words: &'a [u32],
    storage: PhantomData<S>,
}

/// A storage that can read images. No other crate can name this trait.
pub trait Format: Copy {
    /// The newest format version that the storage reads.
    const NEWEST: u32;
}

impl Format for Plain<'_> {
    const NEWEST: u32 = PLAIN;
}

impl Format for AnyWidth<'_> {
    const NEWEST: u32 = COMPACT;
}

impl<'a, S: Format> ImageOf<'a, S> {
    /// The newest format version that this type opens.
    pub const VERSION: u32 = S::NEWEST;

    /// Verifies the image at the front of `bytes`, and borrows it. Whatever follows is ignored.
    ///
    /// The bytes must start at a multiple of 4. A `[u32]` promises that, and a `Vec<u8>` does not.
    ///
    /// # Errors
    ///
    /// Any [`ImageError`].
    #[inline]
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let image = Self::open_unchecked(bytes)?;
        checksum::compare(image.id(), crc32(image.checked_bytes()))?;
        Ok(image)
    }

    /// [`open`](Self::open), with the verification left to [`Opening::step`].
    ///
    /// # Errors
    ///
    /// Any [`ImageError`] but [`Damaged`](ImageError::Damaged).
    pub fn open_in_steps(bytes: &'a [u8]) -> Result<Opening<'a, S>, ImageError> {
        Ok(Opening { image: Self::open_unchecked(bytes)?, checksum: Checksum::default() })
    }

    /// [`open`](Self::open) in constant time, for an image that is compiled in or verified already.
    /// A damaged one gives wrong answers, though never a panic or an endless loop.
    ///
    /// # Errors
    ///
    /// Any [`ImageError`] but [`Damaged`](ImageError::Damaged).
    #[inline]
    pub fn open_unchecked(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let header = Header::read(bytes, S::NEWEST)?;
        // The first branch keeps the code for compact tables out of firmware that has no use for
        // it.
        let table_words = if S::NEWEST == PLAIN {
            header.layout.plain_len()
        } else {
            header.body().ok_or(ImageError::BadHeader)?.words
        };
        let len = header.image_len(table_words, bytes.len())?;
        let bytes = bytes.get(..len).unwrap_or_default();
        let words = bytemuck::try_cast_slice(bytes).map_err(|_| ImageError::Misaligned)?;
        Ok(Self { header, words, storage: PhantomData })
    }

    /// The CRC-32 in the image's header, which tells it from other images.
    pub fn id(&self) -> u32 {
        self.header.layout.id()
    }

    /// The format version that the image was written in.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// The image's bytes, without whatever followed them.
    pub fn bytes(&self) -> &'a [u8] {
        bytemuck::must_cast_slice(self.words)
    }

    /// The bytes that the checksum covers.
    fn checked_bytes(&self) -> &'a [u8] {
        self.bytes().get(CHECKED_FROM..).unwrap_or_default()
    }
}

impl<'a> Image<'a> {
    /// The index, to query.
    #[inline]
    pub fn index(&self) -> Index<'a> {
        Index::view(self.header.layout, self.words.get(SHARED_LEN / 4..).unwrap_or_default())
    }
}

impl<'a> AnyImage<'a> {
    /// The index, to query. This works out where its tables are, so keep it for many queries.
    pub fn index(&self) -> Index<'a, AnyWidth<'a>> {
        self.header.index(self.words.get(self.header.len() / 4..).unwrap_or_default())
    }
}

impl<'a> Index<'a> {
    /// The same index in the storage of an [`AnyImage`]. Firmware that both builds maps and opens
    /// images then needs only one copy of the queries.
    pub fn to_any_width(&self) -> Index<'a, AnyWidth<'a>> {
        Header::plain(self.layout()).index(self.words())
    }
}

/// An image that is being verified. Only the last step returns the image.
///
/// ```
/// use farwalk_core::{Image, include_image};
///
/// let mut opening = Image::open_in_steps(include_image!("../wire/example.image"))?;
/// let image = loop {
///     match opening.step(100)? {
///         Some(image) => break image,
///         None => { /* feed the watchdog */ }
///     }
/// };
/// assert_eq!(image.id(), 0xfe12_b7a0);
/// # Ok::<(), farwalk_core::ImageError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Opening<'a, S> {
    image: ImageOf<'a, S>,
    checksum: Checksum,
}

impl<'a, S: Format> Opening<'a, S> {
    /// Verifies 4 bytes for each unit of the budget, as [`Progress`](crate::Progress) describes.
    /// The last step gives the image.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`], from the last step on.
    pub fn step(&mut self, budget: u32) -> Result<Option<ImageOf<'a, S>>, ImageError> {
        let bytes = self.image.checked_bytes();
        self.checksum.step(bytes, budget);
        let progress = self.checksum.verdict(bytes.len(), self.image.id())?;
        Ok(progress.is_done().then_some(self.image))
    }
}

impl<S> fmt::Debug for ImageOf<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("id", &self.header.layout.id()).finish_non_exhaustive()
    }
}
