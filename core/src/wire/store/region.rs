//! Finds the image in a region of flash, and answers from it.

use core::fmt;
use core::ops::Range;
use core::task::Poll;

use embedded_storage::nor_flash::ReadNorFlash;

use super::check::{Check, Found, refusal};
use super::layout::{Region, Side, TRAILER_LEN};
use crate::ground::storage::InFlash;
use crate::image::{FlashImage, Header, ImageError, read_into};
use crate::map::{Index, Queries};
use crate::wire::images::{ImageSource, Images, Work};
use crate::wire::message::Refusal;

/// A region of a flash that is not mapped, which a [`Service`](crate::wire::Service) serves an
/// image from. That is the one at its start, or one that a [`Store`](super::Store) left there.
///
/// ```
/// use farwalk_core::embedded_storage::nor_flash::ReadNorFlash;
/// use farwalk_core::wire::{FlashRegion, Service};
///
/// /// The room after a million steps, if the chip holds a maze.
/// fn room(chip: impl ReadNorFlash) -> Option<u32> {
///     let mut service = Service::image_only().with_flash(FlashRegion::new(chip, 0..1 << 24));
///     while service.step(100).is_pending() {}
///     let (image, chip) = service.images_mut().image_and_flash();
///     image?.with_index(chip, |index| Some(index.as_maze()?.room_after(1_000_000))).ok()?
/// }
/// ```
pub struct FlashRegion<F> {
    pub(super) flash: F,
    pub(super) region: Region,
    state: State,
}

enum State {
    Searching(Check),
    Serving(Found),
    Missing(Refusal),
}

impl<F: ReadNorFlash> FlashRegion<F> {
    /// The `region` of `flash`, which ends with the flash at the latest. It is not read until its
    /// service takes a step.
    pub fn new(flash: F, region: Range<u32>) -> Self {
        let end = region.end.min(u32::try_from(flash.capacity()).unwrap_or(u32::MAX));
        let region = Region { start: region.start.min(end), end };
        Self { flash, region, state: State::Searching(Check::new(region.start..region.end)) }
    }

    /// The image once it is verified, and the flash to query it in. Other code may use the flash
    /// too, outside the region.
    pub fn image_and_flash(&mut self) -> (Option<FlashImage>, &mut F) {
        (self.found().map(|found| found.image), &mut self.flash)
    }

    fn found(&self) -> Option<&Found> {
        if let State::Serving(found) = &self.state { Some(found) } else { None }
    }

    /// Where the image lies.
    pub(super) fn extent(&self) -> Option<Range<u32>> {
        self.found().map(|found| found.start..found.start + found.image.size_in_bytes() as u32)
    }

    pub(super) fn serve(&mut self, found: Found) {
        self.state = State::Serving(found);
    }

    pub(super) fn give_up_image(&mut self) {
        self.state = State::Missing(Refusal::Image(ImageError::Erased));
    }

    pub(super) fn search_again(&mut self) {
        self.search_at(self.region.start);
    }

    fn search_at(&mut self, start: u32) {
        self.state = State::Searching(Check::new(start..self.region.end));
    }

    /// Where the trailer says that an image at the back begins.
    fn follow_trailer(&mut self) -> Result<Option<u32>, F::Error> {
        let (mut trailer, end) = ([0; TRAILER_LEN], self.region.end);
        read_into(&mut self.flash, end.saturating_sub(TRAILER_LEN as u32)..end, &mut trailer)?;
        Ok(self.region.follow(trailer))
    }
}

impl<F: ReadNorFlash> Images for FlashRegion<F> {}

impl<F: ReadNorFlash> ImageSource for FlashRegion<F> {
    fn step(&mut self, budget: u32) -> Work {
        let State::Searching(check) = &mut self.state else { return Work::Idle };
        let side = self.region.side_of(check.place.start);
        match check.step(&mut self.flash, budget) {
            Poll::Pending => {}
            Poll::Ready(Ok(found)) => {
                self.serve(found);
                return Work::NewImage;
            }
            // Not after a failed read: the front may be sound, and the back is then stale.
            Poll::Ready(Err(fault @ Refusal::Image(_))) if side == Side::Front => {
                match self.follow_trailer() {
                    Ok(Some(start)) => self.search_at(start),
                    Ok(None) => self.state = State::Missing(fault),
                    Err(_) => self.state = State::Missing(Refusal::Flash),
                }
            }
            Poll::Ready(Err(fault)) => self.state = State::Missing(fault),
        }
        Work::Pending
    }

    fn header(&self) -> Option<&Header> {
        self.found().map(|found| found.image.header())
    }

    fn fault(&self) -> Option<&Refusal> {
        if let State::Missing(fault) = &self.state { Some(fault) } else { None }
    }

    fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal> {
        let State::Serving(found) = &self.state else { return Err(Refusal::NoSuchMap) };
        let ask = |index: Index<'_, InFlash<'_>>| index.as_dynamic().answer(queries, answers);
        let answered = found.image.with_index(&mut self.flash, ask);
        Ok(answered.inspect_err(|_| answers.fill(0)).map_err(refusal)??)
    }
}

impl<F: ReadNorFlash> fmt::Debug for FlashRegion<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("FlashRegion");
        fields.field("region", &self.region).field("found", &self.found()).finish_non_exhaustive()
    }
}
