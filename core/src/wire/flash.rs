//! A service's image in flash: one that is only read, and one that clients replace.

use core::fmt;
use core::task::Poll;

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};

use super::images::{Ask, Images, Keeping, Work};
use super::message::{MapInfo, Refusal};
use crate::base::storage::Dynamic;
use crate::base::{IfFull, Space};
use crate::map::Index;
use crate::store::{FlashError, FlashImage, Found, Store};

impl<F: ReadNorFlash> Images for FlashImage<F> {}

impl<F: ReadNorFlash> Keeping for FlashImage<F> {
    fn step(&mut self, budget: u32) -> Work {
        if self.step(budget).is_pending() { Work::Pending } else { Work::Idle }
    }

    fn image(&self) -> Option<MapInfo> {
        self.found().ok().map(info)
    }

    fn image_version(&self) -> Option<u32> {
        self.found().ok().map(|found| found.version)
    }

    fn fault(&self) -> Option<Refusal> {
        fault(self.found())
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn lend(&mut self, spare: &mut [u32], ask: &mut Ask<'_>) -> Result<(), Refusal> {
        Ok(self.with_index(|index| ask(&index, spare))?)
    }
}

/// Firmware's say on an image that a client has stored. A function of the index will do.
pub trait Accept {
    /// It is asked once the image has verified, and before the old one is given up. If it says no,
    /// the old one stays and the client gets [`Refusal::Unwanted`].
    fn accepts(&mut self, index: &Index<'_, Dynamic<'_>>) -> bool;
}

impl<F: FnMut(&Index<'_, Dynamic<'_>>) -> bool> Accept for F {
    fn accepts(&mut self, index: &Index<'_, Dynamic<'_>>) -> bool {
        self(index)
    }
}

/// Accepts every image, for firmware that only answers clients.
#[derive(Clone, Copy, Debug)]
pub struct AnyMap;

impl Accept for AnyMap {
    fn accepts(&mut self, _: &Index<'_, Dynamic<'_>>) -> bool {
        true
    }
}

/// The images of a service from [`with_store`](super::Service::with_store).
pub struct Storing<F, C = AnyMap, const BUFFER: usize = 32> {
    store: Store<F, BUFFER>,
    check: C,
    /// The number that the client gave its store.
    number: Option<u32>,
    stage: Stage,
    /// The id of the latest [`Work::NewImage`]. After a fault the store finds that again.
    announced: Option<u32>,
}

enum Stage {
    Unchecked,
    Checked,
    Committed,
}

impl<F: NorFlash, C, const BUFFER: usize> Storing<F, C, BUFFER> {
    pub(super) fn new(store: Store<F, BUFFER>, check: C) -> Self {
        Self { store, check, number: None, stage: Stage::Unchecked, announced: None }
    }

    /// Whoever borrows it may begin another update, which no client must commit.
    pub(super) fn take_over(&mut self) -> &mut Store<F, BUFFER> {
        self.number = None;
        &mut self.store
    }

    fn expect(&self, number: u32) -> Result<(), Refusal> {
        if self.number == Some(number) { Ok(()) } else { Err(Refusal::NoSuchLoad) }
    }
}

impl<F: NorFlash, C: Accept, const BUFFER: usize> Images for Storing<F, C, BUFFER> {}

impl<F: NorFlash, C: Accept, const BUFFER: usize> Keeping for Storing<F, C, BUFFER> {
    fn step(&mut self, budget: u32) -> Work {
        if self.store.step(budget).is_pending() {
            return Work::Pending;
        }
        match self.store.found() {
            Ok(Found { id, .. }) if self.announced.replace(id) != Some(id) => Work::NewImage,
            _ => Work::Idle,
        }
    }

    fn image(&self) -> Option<MapInfo> {
        self.store.found().ok().map(info)
    }

    fn image_version(&self) -> Option<u32> {
        self.store.found().ok().map(|found| found.version)
    }

    fn fault(&self) -> Option<Refusal> {
        fault(self.store.found())
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn lend(&mut self, spare: &mut [u32], ask: &mut Ask<'_>) -> Result<(), Refusal> {
        Ok(self.store.with_index(|index| ask(&index, spare))?)
    }

    fn space(&self) -> Option<Space> {
        Some(self.store.space())
    }

    /// This erases nothing yet, so a stale copy of the request does no harm to the image.
    #[inline(never)] // Its locals leave the stack with it.
    fn begin_store(&mut self, number: u32, len: u32, overwrite: bool) -> Result<(), Refusal> {
        if len == 0 {
            return Err(Refusal::Malformed);
        }
        self.store.begin(len, if overwrite { IfFull::Overwrite } else { IfFull::Refuse })?;
        (self.number, self.stage) = (Some(number), Stage::Unchecked);
        Ok(())
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn take_bytes(&mut self, number: u32, offset: u32, bytes: &[u8]) -> Poll<Result<u32, Refusal>> {
        self.expect(number)?;
        if self.store.write(offset, bytes)?.is_pending() {
            return Poll::Pending;
        }
        Poll::Ready(Ok(offset.saturating_add(bytes.len() as u32)))
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn commit(&mut self, number: u32, budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        self.expect(number)?;
        let Self { store, check, .. } = self;
        match self.stage {
            Stage::Unchecked if store.verify(budget)?.is_done() => {
                if !store.with_new_index(|index| check.accepts(&index))? {
                    store.refuse()?;
                }
                self.stage = Stage::Checked;
            }
            // Even the same image again takes the place of a loaded map.
            Stage::Checked if store.commit()?.is_done() => {
                (self.stage, self.announced) = (Stage::Committed, None);
            }
            Stage::Committed => return Poll::Ready(Ok(info(store.found()?))),
            _ => {}
        }
        Poll::Pending
    }
}

impl<F: NorFlash, C, const BUFFER: usize> fmt::Debug for Storing<F, C, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Storing").field("found", &self.store.found()).finish_non_exhaustive()
    }
}

fn info(Found { kind, places, links, id, .. }: Found) -> MapInfo {
    MapInfo { kind, places, links, id }
}

fn fault(found: Result<Found, FlashError>) -> Option<Refusal> {
    match found {
        Ok(found) => found.fallback.map(Refusal::from),
        Err(error) => Some(error.into()),
    }
}

impl From<FlashError> for Refusal {
    fn from(error: FlashError) -> Self {
        match error {
            FlashError::Image(error) => Self::Image(error),
            FlashError::Searching => Self::Busy,
            FlashError::TooLarge { needed_bytes, total_bytes } => {
                Self::ImageTooLarge { needed_bytes, total_bytes }
            }
            FlashError::WouldOverwrite { needed_bytes, free_bytes } => {
                Self::WouldOverwrite { needed_bytes, free_bytes }
            }
            FlashError::OutOfOrder { received } => Self::OutOfOrder { received },
            FlashError::PastEnd => Self::Malformed,
            FlashError::OutOfTurn => Self::NoSuchLoad,
            FlashError::Refused => Self::Unwanted,
            _ => Self::Flash,
        }
    }
}
