//! Where a service's image comes from, and the simplest such place: memory.

use core::task::Poll;

use super::message::{MapInfo, Refusal};
use crate::base::Space;
use crate::base::storage::{AnyWidth, Dynamic};
use crate::image::{AnyImage, ImageError, Opening};
use crate::map::Index;

/// Where a [`Service`](super::Service) keeps its image: [`InMemory`], or with the feature `flash` a
/// `FlashImage` or `Storing`. Firmware links only the one that it names.
#[expect(private_bounds, reason = "it is sealed")]
pub trait Images: Keeping {}

/// What a step of finding and verifying an image came to.
pub(super) enum Work {
    Pending,
    /// An image has arrived, which takes the place of a loaded map.
    NewImage,
    /// There is nothing more to do.
    Idle,
}

/// Borrows a map, and what is spare of the arena.
pub(super) type Ask<'a> = dyn FnMut(&Index<'_, Dynamic<'_>>, &mut [u32]) + 'a;

pub(super) trait Keeping {
    fn step(&mut self, budget: u32) -> Work;

    fn image(&self) -> Option<MapInfo>;

    fn image_version(&self) -> Option<u32>;

    /// As [`Service::fault`](super::Service::fault).
    fn fault(&self) -> Option<Refusal>;

    /// It takes no type parameter, so that firmware links it once.
    fn lend(&mut self, spare: &mut [u32], ask: &mut Ask<'_>) -> Result<(), Refusal>;

    fn space(&self) -> Option<Space> {
        None
    }

    fn begin_store(&mut self, _store: u32, _len: u32, _overwrite: bool) -> Result<(), Refusal> {
        Err(Refusal::CannotStore)
    }

    /// Gives the offset behind the bytes.
    fn take_bytes(&mut self, _store: u32, _offset: u32, _: &[u8]) -> Poll<Result<u32, Refusal>> {
        Poll::Ready(Err(Refusal::CannotStore))
    }

    fn commit(&mut self, _store: u32, _budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        Poll::Ready(Err(Refusal::CannotStore))
    }
}

/// The image of a service that borrows it from RAM or from mapped flash.
#[derive(Debug)]
pub struct InMemory<'a> {
    served: Option<AnyImage<'a>>,
    /// The latest that it was given, until that has verified and takes the other's place.
    candidate: Option<Result<Opening<'a, AnyWidth<'a>>, ImageError>>,
}

impl<'a> InMemory<'a> {
    pub(super) const NONE: Self = Self { served: None, candidate: None };

    #[inline(never)] // Its locals leave the stack with it.
    pub(super) fn begin(&mut self, region: &'a [u8]) {
        self.candidate = Some(AnyImage::open_in_steps(region));
    }
}

impl Images for InMemory<'_> {}

impl Keeping for InMemory<'_> {
    fn step(&mut self, budget: u32) -> Work {
        let Some(Ok(opening)) = &mut self.candidate else { return Work::Idle };
        match opening.step(budget) {
            Ok(None) => Work::Pending,
            Ok(image) => {
                (self.served, self.candidate) = (image, None);
                Work::NewImage
            }
            Err(error) => {
                self.candidate = Some(Err(error));
                Work::Idle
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
        Some(match self.candidate.as_ref()? {
            Ok(_) => Refusal::Busy,
            &Err(error) => Refusal::Image(error),
        })
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn lend(&mut self, spare: &mut [u32], ask: &mut Ask<'_>) -> Result<(), Refusal> {
        self.served
            .as_ref()
            .map(|image| ask(&image.index().as_dynamic(), spare))
            .ok_or(Refusal::NoSuchMap)
    }
}
