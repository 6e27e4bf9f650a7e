//! The public handle to an image in flash that is read through a driver.

use core::fmt;
use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;

use super::candidate::Found;
use super::error::FlashError;
use super::layout::Region;
use super::search::Search;
use crate::base::storage::Dynamic;
use crate::base::{Budget, Progress};
use crate::map::Index;

/// An image in flash that is read through a driver, such as an SPI chip's.
///
/// It finds a plain or compact image that begins at the start of a region, or the one that a
/// [`Store`](crate::Store) left in that region. It keeps the driver, which may be a `&mut`. It
/// reads through a buffer of 64 bytes on the stack, or of 256 or 4096 if the driver's `READ_SIZE`
/// needs that.
///
/// ```
/// # mod mock { include!("example_chip.rs"); }
/// # let chip = mock::Chip::holding(0x1000, include_bytes!("../wire/example.image"));
/// use farwalk_core::FlashImage;
///
/// let mut image = FlashImage::open(chip, 0x1000..0x2000)?;
/// assert_eq!(image.found()?.places, 5);
///
/// // The outer result says whether the flash could be read. The inner one is the query's.
/// let room = image.with_index(|index| index.room_after(4))??;
/// assert_eq!(room, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct FlashImage<F> {
    pub(super) flash: F,
    pub(super) region: Region,
    pub(super) search: Search,
}

impl<F: ReadNorFlash> FlashImage<F> {
    /// Finds and verifies the image in `region`. A region that runs past the flash's end is cut
    /// there.
    ///
    /// # Errors
    ///
    /// [`FlashError::Read`] if a failed read may have hidden an image, or else
    /// [`FlashError::Image`].
    pub fn open(flash: F, region: Range<u32>) -> Result<Self, FlashError> {
        let mut image = Self::new(flash, region);
        while image.step(Budget::UNLIMITED).is_pending() {}
        image.search.served()?;
        Ok(image)
    }

    /// Prepares to [`open`](Self::open) an image, and leaves all the work to [`step`](Self::step).
    pub fn new(flash: F, region: Range<u32>) -> Self {
        let capacity = u32::try_from(flash.capacity()).unwrap_or(u32::MAX);
        let end = region.end.min(capacity);
        let region = Region { start: region.start.min(end), end };
        Self { flash, region, search: Search::new() }
    }

    /// Takes a step of the search, as [`Progress`] describes. A unit of the budget verifies 4
    /// bytes. Once the search is done, [`found`](Self::found) gives its outcome.
    pub fn step(&mut self, budget: u32) -> Progress {
        self.search.step(&mut self.flash, self.region, budget)
    }

    /// Describes the image that is served. This reads nothing.
    ///
    /// # Errors
    ///
    /// Why there is none: [`FlashError::Searching`], an error of [`open`](Self::open), or
    /// [`FlashError::Gone`] once [`with_index`](Self::with_index) has returned that.
    pub fn found(&self) -> Result<Found, FlashError> {
        self.search.found()
    }

    /// Lends the index to `ask`, and passes on what `ask` returns.
    ///
    /// Let `ask` return its results, and act on them afterwards. Only then is it known that all
    /// reads succeeded.
    ///
    /// # Errors
    ///
    /// As [`found`](Self::found). Or [`FlashError::Read`] or [`FlashError::Gone`] in place of what
    /// `ask` returned. After a failed read, the call may be made again.
    #[inline]
    pub fn with_index<T>(
        &mut self,
        ask: impl FnOnce(Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, FlashError> {
        let answer = self.search.served()?.with_index(&mut self.flash, ask)?;
        self.check_presence()?;
        Ok(answer)
    }

    /// The driver, for the flash outside the region.
    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.flash
    }

    /// Checks that other code has not erased the image, and stops serving it if it has.
    pub(super) fn check_presence(&mut self) -> Result<(), FlashError> {
        if !self.search.served()?.is_present(&mut self.flash, self.region)? {
            self.search.lose_image(FlashError::Gone);
            return Err(FlashError::Gone);
        }
        Ok(())
    }
}

impl<F: ReadNorFlash> fmt::Debug for FlashImage<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FlashImage").field(&self.found()).finish()
    }
}
