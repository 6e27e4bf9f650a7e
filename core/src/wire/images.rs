//! Where a service's image comes from, and the simplest such place: memory.

use core::task::Poll;

use super::message::{MapInfo, Refusal};
use crate::ground::{Space, storage::Packed};
use crate::image::{AnyImage, Opening};
use crate::map::Queries;

/// Where a [`Service`](super::Service) keeps its image: [`InMemory`], or with the feature `flash` a
/// `FlashRegion` or a `Store`. Firmware links only the one that it names.
#[expect(private_bounds, reason = "it is sealed")]
pub trait Images: ImageSource {}

/// What a step of finding, verifying or replacing an image came to.
pub(super) enum Work {
    Pending,
    NewImage,
    /// There is nothing more to do.
    Idle,
}

pub(super) trait ImageSource {
    fn step(&mut self, budget: u32) -> Work;

    fn map(&self) -> Option<MapInfo>;

    /// Why the last search for an image failed: [`Refusal::Image`] or [`Refusal::Flash`].
    fn fault(&self) -> Option<Refusal>;

    fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal>;

    fn in_memory(&self) -> Option<&AnyImage<'_>> {
        None
    }

    fn space(&self) -> Option<Space> {
        None
    }

    fn begin_store(&mut self, _store: u32, _len: u32, _overwrite: bool) -> Result<(), Refusal> {
        Err(Refusal::CannotStore)
    }

    /// Gives the number of bytes that have arrived.
    fn take_bytes(&mut self, _store: u32, _offset: u32, _: &[u8]) -> Poll<Result<u32, Refusal>> {
        Poll::Ready(Err(Refusal::CannotStore))
    }

    /// Leaves the long part of the work to [`step`](Self::step).
    fn commit(&mut self, _store: u32, _budget: u32) -> Poll<Result<(), Refusal>> {
        Poll::Ready(Err(Refusal::CannotStore))
    }
}

/// The image of a service that borrows it from RAM or from mapped flash.
#[derive(Debug)]
pub struct InMemory<'a> {
    served: Option<AnyImage<'a>>,
    /// It takes the place of the served one if it verifies.
    candidate: Option<Opening<'a, Packed<'a>>>,
    fault: Option<Refusal>,
}

impl<'a> InMemory<'a> {
    pub(super) const NONE: Self = Self { served: None, candidate: None, fault: None };

    #[inline(never)] // Its locals leave the stack with it.
    pub(super) fn begin(&mut self, region: &'a [u8]) {
        (self.candidate, self.fault) = (None, None);
        match AnyImage::open_in_steps(region) {
            Ok(image) => self.candidate = Some(image),
            Err(error) => self.fault = Some(Refusal::Image(error)),
        }
    }
}

impl Images for InMemory<'_> {}

impl ImageSource for InMemory<'_> {
    fn step(&mut self, budget: u32) -> Work {
        let Some(opening) = &mut self.candidate else { return Work::Idle };
        let work = match opening.step(budget) {
            Ok(None) => return Work::Pending,
            Ok(Some(image)) => {
                self.served = Some(image);
                Work::NewImage
            }
            Err(error) => {
                self.fault = Some(Refusal::Image(error));
                Work::Idle
            }
        };
        self.candidate = None;
        work
    }

    fn map(&self) -> Option<MapInfo> {
        self.served.map(|image| MapInfo::of(image.index().layout()))
    }

    fn fault(&self) -> Option<Refusal> {
        self.fault
    }

    fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal> {
        let image = self.served.as_ref().ok_or(Refusal::NoSuchMap)?;
        Ok(image.index().as_dynamic().answer(queries, answers)?)
    }

    fn in_memory(&self) -> Option<&AnyImage<'_>> {
        self.served.as_ref()
    }
}
