//! Where a service keeps its image, and the simplest such place, which is memory.

use core::task::Poll;

use super::message::{MapInfo, Refusal};
use crate::base::Space;
use crate::base::storage::{AnyWidth, Dynamic};
use crate::image::{AnyImage, ImageError, Opening};
use crate::map::Index;

/// A callback that gets a map's index, and the spare words of the arena.
///
/// An index in flash exists only during such a call. The callback is `dyn`, so that firmware links
/// one copy of the code that lends the index.
pub(super) type UseMap<'a> = dyn FnMut(&Index<'_, Dynamic<'_>>, &mut [u32]) + 'a;

/// The result of one step of finding and verifying an image.
#[derive(Debug)]
pub enum Verification {
    /// Another step is needed.
    Pending,
    /// A new image is ready, and takes the place of a loaded map.
    NewImage,
    /// There is nothing more to do.
    Idle,
}

/// Where a [`Service`](super::Service) keeps its image: [`InMemory`], or with the feature `flash` a
/// `FlashImage` or `Storing`. Firmware links only the one that it names.
///
/// Use this trait only as a bound. A service takes no other implementation, and the methods are for
/// the service alone, so they may change. Their defaults are those of a place that is only read.
#[expect(clippy::missing_errors_doc, reason = "each error is the refusal that the client gets")]
pub trait Images {
    /// Takes a step of finding and verifying the image.
    fn verify_image(&mut self, budget: u32) -> Verification;

    /// The image that is being served.
    fn image(&self) -> Option<MapInfo>;

    /// The format of the image that is being served.
    fn image_version(&self) -> Option<u32>;

    /// Why the latest image is not being served.
    fn fault(&self) -> Option<Refusal>;

    /// Calls `use_map` with the image's index, and passes `spare` on to it.
    fn lend(&mut self, spare: &mut [u32], use_map: &mut UseMap<'_>) -> Result<(), Refusal>;

    /// The room for a new image, if clients can store one.
    fn space(&self) -> Option<Space> {
        None
    }

    /// Handles a `Store` request.
    fn begin_store(&mut self, _store: u32, _len: u32, _overwrite: bool) -> Result<(), Refusal> {
        Err(Refusal::CannotStore)
    }

    /// Takes a step on a `Bytes` request. The last step returns the offset after the bytes.
    fn take_bytes(&mut self, _store: u32, _offset: u32, _: &[u8]) -> Poll<Result<u32, Refusal>> {
        Poll::Ready(Err(Refusal::CannotStore))
    }

    /// Takes a step on a `Commit` request. The last step returns the new image.
    fn commit(&mut self, _store: u32, _budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        Poll::Ready(Err(Refusal::CannotStore))
    }
}

/// The image of a service that borrows it from RAM or from mapped flash.
#[derive(Debug)]
pub struct InMemory<'a> {
    served: Option<AnyImage<'a>>,
    /// A newer image that is being verified, or the reason why that failed.
    candidate: Option<Result<Opening<'a, AnyWidth<'a>>, ImageError>>,
}

impl<'a> InMemory<'a> {
    pub(super) const EMPTY: Self = Self { served: None, candidate: None };

    /// Begins to verify the image at the front of `region`. Meanwhile the old one is still served.
    pub(super) fn begin(&mut self, region: &'a [u8]) {
        self.candidate = Some(AnyImage::open_in_steps(region));
    }
}

impl Images for InMemory<'_> {
    fn verify_image(&mut self, budget: u32) -> Verification {
        let Some(Ok(opening)) = &mut self.candidate else { return Verification::Idle };
        match opening.step(budget) {
            Ok(None) => Verification::Pending,
            Ok(Some(image)) => {
                self.served = Some(image);
                self.candidate = None;
                Verification::NewImage
            }
            Err(error) => {
                self.candidate = Some(Err(error));
                Verification::Idle
            }
        }
    }

    fn image(&self) -> Option<MapInfo> {
        self.served.as_ref().map(|image| MapInfo::of(&image.index(), image.id()))
    }

    fn image_version(&self) -> Option<u32> {
        self.served.as_ref().map(AnyImage::version)
    }

    fn fault(&self) -> Option<Refusal> {
        match self.candidate {
            None => None,
            Some(Ok(_)) => Some(Refusal::Busy),
            Some(Err(error)) => Some(Refusal::Image(error)),
        }
    }

    fn lend(&mut self, spare: &mut [u32], use_map: &mut UseMap<'_>) -> Result<(), Refusal> {
        let image = self.served.as_ref().ok_or(Refusal::NoSuchMap)?;
        use_map(&image.index().as_dynamic(), spare);
        Ok(())
    }
}
