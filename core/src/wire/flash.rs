//! A service's image in flash. A [`FlashImage`] is only read, and [`Storing`] lets clients replace
//! the image in a [`Store`].

use core::fmt;
use core::task::Poll;

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};

use super::images::{Images, UseMap, Verification};
use super::message::{MapInfo, Refusal};
use crate::base::storage::Dynamic;
use crate::base::{IfFull, Space};
use crate::map::Index;
use crate::store::{FlashError, FlashImage, Found, Store};

impl<F: ReadNorFlash> Images for FlashImage<F> {
    /// This never returns `NewImage`: the only image is found before any map can be loaded.
    fn verify_image(&mut self, budget: u32) -> Verification {
        if self.step(budget).is_pending() { Verification::Pending } else { Verification::Idle }
    }

    fn image(&self) -> Option<MapInfo> {
        self.found().ok().map(map_info)
    }

    fn image_version(&self) -> Option<u32> {
        self.found().ok().map(|found| found.version)
    }

    fn fault(&self) -> Option<Refusal> {
        fault_in(self.found())
    }

    fn lend(&mut self, spare: &mut [u32], use_map: &mut UseMap<'_>) -> Result<(), Refusal> {
        Ok(self.with_index(|index| use_map(&index, spare))?)
    }
}

/// Lets firmware refuse an image that a client has sent. Any function of the index will do.
pub trait Accept {
    /// Whether the firmware can use the new image. This is asked once the image has verified, and
    /// before the old one is given up. If it says no, the old one stays and the client gets
    /// [`Refusal::Unwanted`].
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

/// A [`Store`] whose image clients can replace. [`with_store`](super::Service::with_store) makes
/// one.
pub struct Storing<F, C = AnyMap, const BUFFER: usize = 32> {
    store: Store<F, BUFFER>,
    check: C,
    /// The number that the client gave its update, in the `Store` request.
    update: Option<u32>,
    /// Whether that update has been committed.
    is_committed: bool,
    /// The id of the last image that was reported as new. After a fault of the flash, the store
    /// may find the same image again, and it is not new then.
    reported_id: Option<u32>,
}

impl<F: NorFlash, C, const BUFFER: usize> Storing<F, C, BUFFER> {
    pub(super) fn new(store: Store<F, BUFFER>, check: C) -> Self {
        Self { store, check, update: None, is_committed: false, reported_id: None }
    }

    /// Ends the client's update, and lends the store. The borrower may begin another update, which
    /// no client must commit.
    pub(super) fn take_over(&mut self) -> &mut Store<F, BUFFER> {
        self.update = None;
        &mut self.store
    }

    fn check_update(&self, update: u32) -> Result<(), Refusal> {
        if self.update == Some(update) { Ok(()) } else { Err(Refusal::NoSuchLoad) }
    }
}

impl<F: NorFlash, C: Accept, const BUFFER: usize> Images for Storing<F, C, BUFFER> {
    fn verify_image(&mut self, budget: u32) -> Verification {
        if self.store.step(budget).is_pending() {
            return Verification::Pending;
        }
        match self.store.found() {
            Ok(found) if self.reported_id != Some(found.id) => {
                self.reported_id = Some(found.id);
                Verification::NewImage
            }
            _ => Verification::Idle,
        }
    }

    fn image(&self) -> Option<MapInfo> {
        self.store.found().ok().map(map_info)
    }

    fn image_version(&self) -> Option<u32> {
        self.store.found().ok().map(|found| found.version)
    }

    fn fault(&self) -> Option<Refusal> {
        fault_in(self.store.found())
    }

    fn lend(&mut self, spare: &mut [u32], use_map: &mut UseMap<'_>) -> Result<(), Refusal> {
        Ok(self.store.with_index(|index| use_map(&index, spare))?)
    }

    fn space(&self) -> Option<Space> {
        Some(self.store.space())
    }

    /// This method erases nothing, so a stale copy of the request does no harm to the image.
    #[inline(never)] // Inlined, its locals would stay on the stack under every other request.
    fn begin_store(&mut self, update: u32, len: u32, overwrite: bool) -> Result<(), Refusal> {
        if len == 0 {
            return Err(Refusal::Malformed);
        }
        self.store.begin(len, if overwrite { IfFull::Overwrite } else { IfFull::Refuse })?;
        self.update = Some(update);
        self.is_committed = false;
        Ok(())
    }

    #[inline(never)] // Inlined, its locals would stay on the stack under every other request.
    fn take_bytes(&mut self, update: u32, offset: u32, bytes: &[u8]) -> Poll<Result<u32, Refusal>> {
        self.check_update(update)?;
        if self.store.write(offset, bytes)?.is_pending() {
            return Poll::Pending;
        }
        Poll::Ready(Ok(offset.saturating_add(bytes.len() as u32)))
    }

    #[inline(never)] // Inlined, its locals would stay on the stack under every other request.
    fn commit(&mut self, update: u32, budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        self.check_update(update)?;
        if self.is_committed {
            return Poll::Ready(Ok(map_info(self.store.found()?)));
        }
        if self.store.finish(budget, |index| self.check.accepts(index))?.is_done() {
            self.is_committed = true;
            // The image counts as new even if it is the same again, and so replaces a loaded map.
            self.reported_id = None;
        }
        // The reply waits for one more step, in which the service learns of the new image.
        Poll::Pending
    }
}

impl<F: NorFlash, C, const BUFFER: usize> fmt::Debug for Storing<F, C, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Storing").field("found", &self.store.found()).finish_non_exhaustive()
    }
}

fn map_info(found: Found) -> MapInfo {
    MapInfo { kind: found.kind, places: found.places, links: found.links, id: found.id }
}

/// Why a search found no image, or had to fall back to an older one.
fn fault_in(search: Result<Found, FlashError>) -> Option<Refusal> {
    match search {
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
