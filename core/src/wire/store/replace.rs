//! Replaces the image in a region of flash. The old one is erased only once the new one is whole.

use core::fmt;
use core::ops::Range;
use core::task::{Poll, ready};

use embedded_storage::nor_flash::{NorFlash, NorFlashErrorKind, check_erase};

use super::check::{Check, Found};
use super::layout::Side;
use super::region::FlashRegion;
use super::upload::Upload;
use crate::image::Header;
use crate::map::Queries;
use crate::wire::images::{ImageSource, Images, Work};
use crate::wire::message::{Refusal, Space};

/// A region of flash that a [`Service`](crate::wire::Service) serves an image from, and that
/// clients store images in. If the power is cut at any moment, it comes up with the old image or
/// the new one. `STORE.md` says how.
///
/// It has two buffers of `BUFFER` bytes, and writes no more than that at once.
///
/// ```
/// use farwalk_core::embedded_storage::nor_flash::{NorFlash, NorFlashErrorKind};
/// use farwalk_core::wire::{Server, Service, Store};
///
/// fn run(
///     mut uart: impl embedded_io::Read + embedded_io::Write,
///     flash: impl NorFlash,
/// ) -> Result<(), NorFlashErrorKind> {
///     let store = Store::new(flash, 0x1_0000..0x4_0000)?;
///     let mut server = Server::new(Service::image_only().with_store(store));
///     loop {
///         let _ = server.serve(&mut uart);
///     }
/// }
/// ```
pub struct Store<F, const BUFFER: usize = 32> {
    served: FlashRegion<F>,
    /// The number that the client gave its store.
    store: Option<u32>,
    upload: Upload<BUFFER>,
    stage: Stage,
}

enum Stage {
    Receiving,
    Verifying(Check),
    /// The new image is sound, and the old one is yet to be erased.
    Retiring(Found),
    Stored,
    /// Kept, so that a repeated request is refused in the same words.
    Failed(Refusal),
}

impl<F: NorFlash> Store<F> {
    /// A store in `region`, for a flash whose `WRITE_SIZE` is at most 32. It does not touch the
    /// flash until its service takes a step.
    ///
    /// # Errors
    ///
    /// If `region` is not made of whole sectors of the flash.
    pub fn new(flash: F, region: Range<u32>) -> Result<Self, NorFlashErrorKind> {
        Self::with_buffers(flash, region)
    }
}

impl<F: NorFlash, const BUFFER: usize> Store<F, BUFFER> {
    /// [`new`](Store::new) for a flash that writes more at once, as in
    /// `Store::<_, 256>::with_buffers`. It does not compile if `BUFFER` is too small.
    ///
    /// # Errors
    ///
    /// As `new`.
    pub fn with_buffers(flash: F, region: Range<u32>) -> Result<Self, NorFlashErrorKind> {
        check_erase(&flash, region.start, region.end)?;
        let served = FlashRegion::new(flash, region);
        if served.region.key_sectors::<F>(Side::Front).end > served.region.end {
            return Err(NorFlashErrorKind::OutOfBounds);
        }
        Ok(Self { served, store: None, upload: Upload::NONE, stage: Stage::Receiving })
    }

    /// The region as it is served, which lends the flash and the index.
    pub fn region_mut(&mut self) -> &mut FlashRegion<F> {
        &mut self.served
    }

    /// The refusal of every request that does not belong to a sound store.
    fn expect(&self, store: u32) -> Result<(), Refusal> {
        match self.stage {
            _ if self.store != Some(store) => Err(Refusal::NoSuchLoad),
            Stage::Failed(refusal) => Err(refusal),
            _ => Ok(()),
        }
    }

    /// After a fault nobody knows what the flash holds, so look again as a reset would.
    fn fail(&mut self) -> Refusal {
        self.stage = Stage::Failed(Refusal::Flash);
        self.served.search_again();
        Refusal::Flash
    }

    fn erase_key_of(&mut self, side: Side) -> Result<(), Refusal> {
        let sectors = self.served.region.key_sectors::<F>(side);
        self.served.flash.erase(sectors.start, sectors.end).map_err(|_| self.fail())
    }

    /// The new image, once it has taken the old one's place.
    fn complete(&mut self, budget: u32) -> Poll<Result<Option<Found>, Refusal>> {
        match &mut self.stage {
            Stage::Verifying(check) => {
                match ready!(check.step(&mut self.served.flash, budget)) {
                    Ok(found) => self.stage = Stage::Retiring(found),
                    Err(refusal) => {
                        self.stage = Stage::Failed(refusal);
                        // It might yet verify after a reset, if only a read failed.
                        self.erase_key_of(self.served.region.side_of(self.upload.plan.start))?;
                    }
                }
                Poll::Pending
            }
            &mut Stage::Retiring(found) => {
                if let Some(old) = self.upload.plan.kept {
                    self.erase_key_of(old)?;
                }
                self.stage = Stage::Stored;
                Poll::Ready(Ok(Some(found)))
            }
            _ => Poll::Ready(Ok(None)),
        }
    }
}

impl<F: NorFlash, const BUFFER: usize> Images for Store<F, BUFFER> {}

impl<F: NorFlash, const BUFFER: usize> ImageSource for Store<F, BUFFER> {
    #[inline(never)] // Its locals leave the stack with it.
    fn step(&mut self, budget: u32) -> Work {
        match self.complete(budget) {
            Poll::Ready(Ok(None)) => self.served.step(budget),
            Poll::Ready(Ok(Some(found))) => {
                self.served.serve(found);
                Work::NewImage
            }
            // A fault has begun a search.
            Poll::Ready(Err(_)) | Poll::Pending => Work::Pending,
        }
    }

    fn header(&self) -> Option<&Header> {
        self.served.header()
    }

    fn fault(&self) -> Option<&Refusal> {
        self.served.fault()
    }

    fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal> {
        self.served.answer(queries, answers)
    }

    fn space(&self) -> Option<Space> {
        Some(self.served.region.space::<F>(self.served.extent().as_ref()))
    }

    /// This erases nothing yet, so a stale copy of the request does no harm to the image.
    fn begin_store(&mut self, store: u32, len: u32, overwrite: bool) -> Result<(), Refusal> {
        if len == 0 {
            return Err(Refusal::Malformed);
        }
        // There may be an image that could not be read.
        if matches!(self.fault(), Some(Refusal::Flash)) && !overwrite {
            return Err(Refusal::Flash);
        }
        let plan = self.served.region.plan::<F>(self.served.extent().as_ref(), len, overwrite)?;
        (self.store, self.stage) = (Some(store), Stage::Receiving);
        self.upload = Upload::new(plan, len);
        Ok(())
    }

    fn take_bytes(&mut self, store: u32, offset: u32, bytes: &[u8]) -> Poll<Result<u32, Refusal>> {
        self.expect(store)?;
        let (Upload { len, received, .. }, end) =
            (&self.upload, offset.saturating_add(bytes.len() as u32));
        if end == *received {
            return Poll::Ready(Ok(end));
        } else if offset != *received {
            return Poll::Ready(Err(Refusal::OutOfOrder { received: *received }));
        } else if end > *len {
            return Poll::Ready(Err(Refusal::Malformed));
        }

        if self.upload.plan.kept.is_none() {
            self.served.give_up_image();
        }
        let FlashRegion { flash, region, .. } = &mut self.served;
        if self.upload.erase_towards(flash, *region, end).map_err(|_| self.fail())? {
            return Poll::Pending;
        }
        self.upload.take(&mut self.served.flash, bytes).map_err(|_| self.fail())?;
        Poll::Ready(Ok(end))
    }

    fn commit(&mut self, store: u32) -> Poll<Result<(), Refusal>> {
        self.expect(store)?;
        let Upload { plan, len, received, .. } = self.upload;
        match self.stage {
            Stage::Stored => return Poll::Ready(Ok(())),
            Stage::Receiving if received < len => {
                return Poll::Ready(Err(Refusal::OutOfOrder { received }));
            }
            Stage::Receiving => {
                let FlashRegion { flash, region, .. } = &mut self.served;
                self.upload.finish(flash, *region).map_err(|_| self.fail())?;
                self.stage = Stage::Verifying(Check::new(plan.start..plan.start + len));
            }
            _ => {}
        }
        Poll::Pending
    }
}

impl<F: NorFlash, const BUFFER: usize> fmt::Debug for Store<F, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("served", &self.served).finish_non_exhaustive()
    }
}
