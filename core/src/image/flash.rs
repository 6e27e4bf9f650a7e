//! An image of either format, in flash that is not mapped.

use core::fmt;
use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;

use super::checksum::Checksum;
use super::error::ImageError;
use super::header::{CHECKED_FROM, COMPACT, COMPACT_LEN, Header};
use super::reader::{self, IndexReader};
use crate::ground::storage::InFlash;
use crate::ground::{Error, Kind, Progress};
use crate::map::{Index, Queries};

/// An opened image of either format, in a chip that is read through a driver.
///
/// It holds only the header, and each call borrows the chip, so other code can use that between
/// calls. It reads through a buffer of 64 bytes on the stack, or of 256 or 4096 if the chip's
/// `READ_SIZE` needs that. The image may start at any address.
///
/// ```
/// use farwalk_core::embedded_storage::nor_flash::{ErrorType, NorFlashErrorKind, ReadNorFlash};
/// use farwalk_core::{AnyImage, FlashImage, Kind, Queries, text::MapParser};
///
/// struct Chip<'a>(&'a [u8]);
/// impl ErrorType for Chip<'_> {
///     type Error = NorFlashErrorKind;
/// }
/// impl ReadNorFlash for Chip<'_> {
///     const READ_SIZE: usize = 1;
///     fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
///         Ok(bytes.copy_from_slice(&self.0[offset as usize..][..bytes.len()]))
///     }
///     fn capacity(&self) -> usize {
///         self.0.len()
///     }
/// }
///
/// # let (mut arena, mut memory) = ([0; 64], [0; 64]);
/// # let mut parser = MapParser::new(Kind::Maze, &mut arena);
/// # parser.push(b"2 0  1 2  1 1")?;
/// # let (index, _) = parser.finish()?;
/// let (mut chip, mut rooms) = (Chip(AnyImage::pack_compact(index, &mut memory)?), [0; 2]);
/// let image = FlashImage::open(&mut chip, 0..u32::MAX)?;
/// image.verify(&mut chip)?;
/// image.answer(&mut chip, Queries::Maze(&[7, 1000]), &mut rooms)?;
/// assert_eq!(rooms, [2, 1]);
/// assert_eq!(image.with_index(&mut chip, |index| index.fate(0))??.cycle, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct FlashImage {
    header: Header,
    /// Its addresses.
    start: u32,
    end: u32,
}

impl FlashImage {
    /// Reads the header of the image at the start of `region`, which ends with the chip at the
    /// latest. As with [`Image::open`](crate::Image::open), nothing else is checked.
    ///
    /// # Errors
    ///
    /// [`FlashError::Image`] or [`FlashError::Read`].
    pub fn open<F: ReadNorFlash>(
        flash: &mut F,
        region: Range<u32>,
    ) -> Result<Self, FlashError<F::Error>> {
        let capacity = u32::try_from(flash.capacity()).unwrap_or(u32::MAX);
        let (region, mut bytes) = (region.start..region.end.min(capacity), [0; COMPACT_LEN]);
        reader::read_into(flash, region.clone(), &mut bytes).map_err(FlashError::Read)?;
        let header = Header::read(bytes.get(..region.len()).unwrap_or(&bytes), COMPACT)?;
        let len = header.image_len(header.body()?.words, region.len())?;
        Ok(Self { header, start: region.start, end: region.start + len as u32 })
    }

    /// Reads the whole image and compares its checksum.
    ///
    /// # Errors
    ///
    /// [`ImageError::Damaged`] or [`FlashError::Read`].
    pub fn verify<F: ReadNorFlash>(&self, flash: &mut F) -> Result<(), FlashError<F::Error>> {
        let mut checksum = Checksum::new();
        while self.verify_step(flash, &mut checksum, u32::MAX)?.is_pending() {}
        Ok(())
    }

    /// Takes a step of [`verify`](Self::verify), as [`Progress`] describes. A unit of the budget
    /// is 4 bytes. After a failed read, the step may be taken again.
    ///
    /// # Errors
    ///
    /// [`FlashError::Read`], or [`ImageError::Damaged`] from the last step.
    pub fn verify_step<F: ReadNorFlash>(
        &self,
        flash: &mut F,
        checksum: &mut Checksum,
        budget: u32,
    ) -> Result<Progress, FlashError<F::Error>> {
        let (first, len) = (self.start + CHECKED_FROM as u32, self.size_in_bytes() - CHECKED_FROM);
        let Range { start, end } = checksum.next_bytes(len, budget);
        let addresses = first.saturating_add(start as u32)..first + end as u32;
        reader::read(flash, addresses, |bytes| checksum.add(bytes)).map_err(FlashError::Read)?;
        Ok(checksum.verdict(len, self.header.checksum)?)
    }

    /// [`Index::answer`].
    ///
    /// # Errors
    ///
    /// [`FlashError::Refused`], or [`FlashError::Read`]: all the answers are then 0, which is no place.
    pub fn answer<F: ReadNorFlash>(
        &self,
        flash: &mut F,
        queries: Queries<'_>,
        answers: &mut [u32],
    ) -> Result<(), FlashError<F::Error>> {
        let answered = self.with_index(flash, |index| index.answer(queries, answers));
        answered.inspect_err(|_| answers.fill(0))?.map_err(FlashError::Refused)
    }

    /// Lends the index to `ask`, for any question at all, and gives what that returns.
    ///
    /// Return the results and act on them afterwards. Within `ask`, a failed read does not show,
    /// and queries go on with nonsense.
    ///
    /// # Errors
    ///
    /// [`FlashError::Read`], if any read failed. What `ask` returned is then dropped.
    #[inline]
    pub fn with_index<F: ReadNorFlash, T>(
        &self,
        flash: &mut F,
        ask: impl FnOnce(Index<'_, InFlash<'_>>) -> T,
    ) -> Result<T, FlashError<F::Error>> {
        let reader = IndexReader::new(flash, self.start + self.header.len() as u32..self.end);
        let body = self.header.body()?;
        let result = ask(Index::new(self.header.layout, InFlash::new(&reader, &body.tables)));
        reader.finish().map(|()| result).map_err(FlashError::Read)
    }

    #[cfg(feature = "wire")]
    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Which walk it answers for.
    pub fn kind(&self) -> Kind {
        self.header.layout.kind()
    }

    /// The number of cities or rooms.
    pub fn places(&self) -> u32 {
        self.header.layout.places()
    }

    /// The number of slots or exits.
    pub fn links(&self) -> u32 {
        self.header.layout.links()
    }

    /// The format version that it was written in.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// The CRC-32 in its header, which a device also uses to name the map.
    pub fn checksum(&self) -> u32 {
        self.header.checksum
    }

    /// Its length, header included.
    pub fn size_in_bytes(&self) -> usize {
        (self.end - self.start) as usize
    }
}

impl fmt::Debug for FlashImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let addresses = self.start..self.end;
        f.debug_struct("FlashImage").field("addresses", &addresses).finish_non_exhaustive()
    }
}

/// Why a [`FlashImage`] gave no result. `E` is the driver's error.
///
/// ```
/// use farwalk_core::{FlashError, ImageError};
///
/// let error: FlashError<()> = ImageError::Erased.into();
/// assert_eq!(error.to_string(), "there is no image, only erased memory");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FlashError<E> {
    /// The chip could not be read.
    Read(E),
    /// What it holds is no sound image.
    Image(ImageError),
    /// The index refuses a query.
    Refused(Error),
}

impl<E> From<ImageError> for FlashError<E> {
    fn from(error: ImageError) -> Self {
        Self::Image(error)
    }
}

// A driver's error is only sure to have `Debug`.
impl<E: fmt::Debug> fmt::Display for FlashError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(error) => write!(f, "cannot read the flash: {error:?}"),
            Self::Image(error) => error.fmt(f),
            Self::Refused(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for FlashError<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Read(_) => None,
            Self::Image(error) => Some(error),
            Self::Refused(error) => Some(error),
        }
    }
}
