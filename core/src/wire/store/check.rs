//! Opens and verifies the image at one place in a flash, a step at a time.

use core::ops::Range;
use core::task::Poll;

use embedded_storage::nor_flash::ReadNorFlash;

use crate::image::{Checksum, FlashError, FlashImage};
use crate::wire::message::Refusal;

/// An image that has been verified.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub(super) start: u32,
    pub(super) image: FlashImage,
}

pub(super) struct Check {
    /// Where the image begins, and how far it may reach.
    pub(super) place: Range<u32>,
    opened: Option<FlashImage>,
    checksum: Checksum,
}

impl Check {
    pub(super) const fn new(place: Range<u32>) -> Self {
        Self { place, opened: None, checksum: Checksum::new() }
    }

    #[inline(never)] // One copy for the boot and for a store.
    pub(super) fn step<F: ReadNorFlash>(
        &mut self,
        flash: &mut F,
        budget: u32,
    ) -> Poll<Result<Found, Refusal>> {
        let Some(image) = &self.opened else {
            self.opened = Some(FlashImage::open(flash, self.place.clone()).map_err(refusal)?);
            return Poll::Pending;
        };
        if image.verify_step(flash, &mut self.checksum, budget).map_err(refusal)?.is_pending() {
            return Poll::Pending;
        }
        Poll::Ready(Ok(Found { start: self.place.start, image: *image }))
    }
}

pub(super) fn refusal<E>(error: FlashError<E>) -> Refusal {
    match error {
        FlashError::Read(_) => Refusal::Flash,
        FlashError::Image(error) => Refusal::Image(error),
        FlashError::Refused(error) => Refusal::Engine(error),
    }
}
