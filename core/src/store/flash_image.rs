//! Finds the image in a region of flash, and answers from it.

use core::fmt;
use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;

use super::candidate::{Candidate, Found};
use super::error::FlashError;
use super::layout::{Region, Side};
use super::record::{Marks, Record};
use crate::base::Progress;
use crate::base::storage::Dynamic;
use crate::image::ImageError::Damaged;
use crate::map::Index;

/// The image in a region of a flash that is read through a driver: one of either format that begins
/// with the region, or the one that a [`Store`](crate::Store) left there.
///
/// It keeps the driver, which may be a `&mut`. It reads through a buffer of 64 bytes on the stack,
/// or of 256 or 4096 if the driver's `READ_SIZE` needs that.
#[derive(Clone, Copy)]
pub struct FlashImage<F> {
    pub(super) flash: F,
    pub(super) region: Region,
    pub(super) candidate: Candidate,
    pub(super) search: Search,
}

#[derive(Clone, Copy)]
#[repr(u32)] // As for `Kind`.
pub(super) enum Search {
    Start,
    FirstChoice { is_newer: bool },
    OtherSide { fault: FlashError, is_older: bool },
    Found { fallback: Option<FlashError> },
    Missing(FlashError),
}

impl Search {
    pub(super) fn has_ended(self) -> bool {
        matches!(self, Self::Found { .. } | Self::Missing(_))
    }

    /// The record that a boot tries first, and how its search goes on from there.
    pub(super) fn begin<F: ReadNorFlash>(
        flash: &mut F,
        region: Region,
    ) -> Result<(Record, Self), FlashError> {
        match (Record::read(flash, region, Side::Front), Record::read(flash, region, Side::Back)) {
            (Ok(front), Ok(back)) => {
                let [newer, older] =
                    if back.is_newer_than(&front) { [back, front] } else { [front, back] };
                let is_newer = newer.marks != Marks::None;
                Ok((if is_newer { newer } else { older }, Self::FirstChoice { is_newer }))
            }
            (Ok(only), Err(fault)) | (Err(fault), Ok(only)) => match (only.marks, fault) {
                // That claim was written since this image was alone.
                (Marks::Alone, FlashError::Image(Damaged { .. })) => {
                    Ok((only, Self::OtherSide { fault, is_older: true }))
                }
                _ => Ok((only, Self::FirstChoice { is_newer: true })),
            },
            (Err(_), Err(fault @ (FlashError::Read | FlashError::Image(Damaged { .. }))))
            | (Err(fault), Err(_)) => Err(fault),
        }
    }
}

impl<F: ReadNorFlash> FlashImage<F> {
    /// Finds and verifies the image in `region`, which ends with the flash at the latest.
    ///
    /// # Errors
    ///
    /// [`FlashError::Image`] or [`FlashError::Read`].
    pub fn open(flash: F, region: Range<u32>) -> Result<Self, FlashError> {
        let mut image = Self::new(flash, region);
        while image.step(u32::MAX).is_pending() {}
        image.served()?;
        Ok(image)
    }

    /// [`open`](Self::open), with all the work left to [`step`](Self::step).
    pub fn new(flash: F, region: Range<u32>) -> Self {
        let end = region.end.min(u32::try_from(flash.capacity()).unwrap_or(u32::MAX));
        let region = Region { start: region.start.min(end), end };
        Self { flash, region, candidate: Candidate::none(), search: Search::Start }
    }

    /// Takes a step of the search, as [`Progress`] describes. A unit of the budget verifies 4 bytes.
    /// When it is done, [`found`](Self::found) says what it came to.
    #[inline(never)] // Its locals leave the stack with it.
    pub fn step(&mut self, budget: u32) -> Progress {
        let Self { flash, region, candidate, search } = self;
        *search = match *search {
            Search::Found { .. } | Search::Missing(_) => return Progress::Done,
            Search::Start => match Search::begin(flash, *region) {
                Ok((record, next)) => {
                    *candidate = Candidate::new(record, region.end);
                    next
                }
                Err(fault) => Search::Missing(fault),
            },
            Search::FirstChoice { is_newer } => match candidate.step(flash, budget) {
                Ok(Progress::Pending) => return Progress::Pending,
                Ok(Progress::Done) => Search::Found { fallback: None },
                Err(fault) => match Record::read(flash, *region, candidate.record.side.other()) {
                    Ok(record) => {
                        *candidate = Candidate::new(record, region.end);
                        Search::OtherSide { fault, is_older: is_newer }
                    }
                    Err(_) => Search::Missing(fault),
                },
            },
            Search::OtherSide { fault, is_older } => match candidate.step(flash, budget) {
                Ok(Progress::Pending) => return Progress::Pending,
                Ok(Progress::Done) => Search::Found { fallback: is_older.then_some(fault) },
                Err(_) => Search::Missing(fault),
            },
        };
        Progress::done_if(search.has_ended())
    }

    /// The image that it serves.
    ///
    /// # Errors
    ///
    /// Why there is none: [`FlashError::Searching`], [`FlashError::Image`] or [`FlashError::Read`].
    pub fn found(&self) -> Result<Found, FlashError> {
        let fallback = if let Search::Found { fallback } = self.search { fallback } else { None };
        self.served()?.found(fallback)
    }

    /// Lends the index to `ask`, for any question at all, and gives what that returns.
    ///
    /// Return the results, and act on them afterwards: only then is it known that all reads
    /// succeeded.
    ///
    /// # Errors
    ///
    /// As [`found`](Self::found). After [`FlashError::Read`] or [`FlashError::Gone`], what `ask`
    /// returned is dropped.
    #[inline]
    pub fn with_index<T>(
        &mut self,
        ask: impl FnOnce(Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, FlashError> {
        self.served()?;
        let result = self.candidate.with_index(&mut self.flash, ask)?;
        self.candidate.check_presence(&mut self.flash, self.region).map(|()| result)
    }

    /// The driver, for the flash outside the region.
    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.flash
    }

    pub(super) fn served(&self) -> Result<&Candidate, FlashError> {
        match self.search {
            Search::Found { .. } => Ok(&self.candidate),
            Search::Missing(fault) => Err(fault),
            _ => Err(FlashError::Searching),
        }
    }
}

impl<F: ReadNorFlash> fmt::Debug for FlashImage<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FlashImage").field(&self.found()).finish()
    }
}
