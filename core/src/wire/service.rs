//! A device's state, and the calls with which its own firmware sets it up and queries it.
//! `requests.rs` has what the service does for clients.

use core::fmt;

#[cfg(feature = "flash")]
use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};

#[cfg(feature = "flash")]
use super::flash::{Accept, Storing};
use super::images::{Images, InMemory, Verification};
use super::loader::{Loader, Loads, NoLoader};
use super::maps::Maps;
use super::message::{MapInfo, Refusal};
use super::questions::Questions;
use crate::base::storage::Dynamic;
use crate::base::{Budget, Progress};
use crate::map::Index;
#[cfg(feature = "flash")]
use crate::store::{FlashImage, Store};

/// Turns requests into replies. A [`Server`](super::Server) wraps it in framing, and firmware
/// that has its own framing and checksums calls [`handle`](Self::handle).
///
/// A service can hold an image and a loaded map at once. Its *current map* is the one that a client
/// has loaded since the image arrived, or else the image. A load never harms the image, and clients
/// that name the image are still answered from it.
///
/// `L` says whether it [`Loads`] maps, and `I` where it keeps its [`Images`].
///
/// ```
/// use farwalk_core::wire::{MAX_REPLY_LEN, Service};
///
/// let (mut arena, mut reply) = ([0; 100], [0; MAX_REPLY_LEN]);
/// let mut service = Service::new(&mut arena);
///
/// // A client loads two rooms that lead to each other, and the firmware uses them too.
/// let load = [1, 0, 8, 1, 99, 1, 2, 2, 1];
/// let piece = [1, 0, 9, 2, 99, 0, 4, 1, 2, 1, 1];
/// let build = [1, 0, 10, 3, 99];
/// for request in [&load[..], &piece, &build] {
///     while service.handle(request, &mut reply, 100).is_pending() {}
/// }
/// assert!(service.take_change());
/// assert_eq!(service.with_index(|index| index.room_after(7))??, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Service<'a, L = Loader<'a>, I = InMemory<'a>> {
    pub(super) maps: Maps<L, I>,
    /// This is `None` until the firmware calls `offer_questions`.
    pub(super) questions: Option<Questions<'a>>,
    /// The id of the current map at the last `take_change`.
    reported_id: Option<u32>,
    /// The units of budget for which requests have waited for the image, since the last
    /// [`Refusal::Busy`].
    pub(super) waited: u32,
}

impl<'a> Service<'a> {
    /// A service that builds maps in `arena`.
    pub const fn new(arena: &'a mut [u32]) -> Self {
        Self::from_parts(Loader::new(arena), InMemory::EMPTY, None)
    }
}

impl Service<'_, NoLoader> {
    /// A service that only serves images. It refuses a load as one with an empty arena does, and
    /// links no builder.
    pub const fn image_only() -> Self {
        Self::from_parts(NoLoader, InMemory::EMPTY, None)
    }
}

impl<'a, L: Loads> Service<'a, L> {
    /// Verifies the image at the front of `region`, and serves it. If the image is faulty, the
    /// service goes on as it was, and [`fault`](Self::fault) says why.
    pub fn serve_image(&mut self, region: &'a [u8]) {
        self.begin_image(region);
        while self.step(Budget::UNLIMITED).is_pending() {}
    }

    /// Does what [`serve_image`](Self::serve_image) does, but leaves the verification to
    /// [`step`](Self::step) or to the next request.
    pub fn begin_image(&mut self, region: &'a [u8]) {
        self.maps.images.begin(region);
    }

    /// Serves the image in a flash that it only reads, once [`step`](Self::step) or the first
    /// request has found and verified it.
    #[cfg(feature = "flash")]
    pub fn with_flash<F: ReadNorFlash>(
        self,
        image: FlashImage<F>,
    ) -> Service<'a, L, FlashImage<F>> {
        Service::from_parts(self.maps.loader, image, self.questions)
    }

    /// Serves the image in a store, as [`with_flash`](Self::with_flash) does. Clients can replace
    /// the image with one that `check` [accepts](Accept).
    #[cfg(feature = "flash")]
    pub fn with_store<F: NorFlash, C: Accept, const BUFFER: usize>(
        self,
        store: Store<F, BUFFER>,
        check: C,
    ) -> Service<'a, L, Storing<F, C, BUFFER>> {
        Service::from_parts(self.maps.loader, Storing::new(store, check), self.questions)
    }
}

#[cfg(feature = "flash")]
impl<L, F: NorFlash, C, const BUFFER: usize> Service<'_, L, Storing<F, C, BUFFER>> {
    /// The store, for an update that comes another way. This ends a client's update, if one is
    /// under way.
    pub fn store_mut(&mut self) -> &mut Store<F, BUFFER> {
        self.maps.images.take_over()
    }
}

impl<'a, L: Loads, I: Images> Service<'a, L, I> {
    const fn from_parts(loader: L, images: I, questions: Option<Questions<'a>>) -> Self {
        Self { maps: Maps { loader, images }, questions, reported_id: None, waited: 0 }
    }

    /// Lets clients ask for visits, arrivals and fates too. Only firmware that calls this
    /// links the code for them.
    ///
    /// A client's tally goes into `tally_arena`, or with `None` into what a loaded map leaves of
    /// the service's own arena.
    pub fn offer_questions(&mut self, tally_arena: Option<&'a mut [u32]>) {
        self.questions = Some(Questions::new(tally_arena));
    }

    /// The kind, sizes and id of the current map.
    pub fn map(&self) -> Option<MapInfo> {
        self.maps.current()
    }

    /// The format of the current map, if that is an image.
    pub fn image_version(&self) -> Option<u32> {
        if self.maps.loader.built().is_some() { None } else { self.maps.images.image_version() }
    }

    /// Whether the current map has changed since the last call. A new service has no map.
    pub fn take_change(&mut self) -> bool {
        let id = self.map().map(|map| map.id);
        let has_changed = id != self.reported_id;
        self.reported_id = id;
        has_changed
    }

    /// Lends the index of the current map to `ask`, whatever its format and wherever it lies, and
    /// passes on what `ask` returns. Act on the result only afterwards, since a failed read of
    /// flash does not show within `ask`.
    ///
    /// # Errors
    ///
    /// [`Refusal::Flash`] if a read failed. With no map, the [`fault`](Self::fault), or else
    /// [`Refusal::NoSuchMap`].
    pub fn with_index<T>(
        &mut self,
        ask: impl FnOnce(&Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, Refusal> {
        let Some(map) = self.map() else {
            return Err(self.fault().unwrap_or(Refusal::NoSuchMap));
        };
        // `lend` takes an `FnMut` that returns nothing, so `ask` and its answer pass through
        // options.
        let mut ask = Some(ask);
        let mut answer = None;
        self.maps.lend(map.id, &mut |index, _| answer = ask.take().map(|ask| ask(index)))?;
        answer.ok_or(Refusal::NoSuchMap)
    }

    /// Why the service does not have the latest image: [`Refusal::Image`], [`Refusal::Flash`], or
    /// [`Refusal::Busy`] while it is still looking. It may have fallen back to an older image.
    pub fn fault(&self) -> Option<Refusal> {
        self.maps.images.fault()
    }

    /// Takes a step of finding or verifying an image, if any is left. [`Progress`] explains
    /// budgets.
    #[inline(never)] // Inlined, the locals of opening an image would stay under every request.
    pub fn step(&mut self, budget: u32) -> Progress {
        match self.maps.images.verify_image(budget) {
            Verification::Pending => Progress::Pending,
            Verification::NewImage => {
                self.maps.loader.clear();
                self.drop_tally();
                Progress::Done
            }
            Verification::Idle => Progress::Done,
        }
    }

    /// Forgets a client's tally. A new map or image may overwrite the tally's memory, or replace
    /// the map that it was made for.
    pub(super) fn drop_tally(&mut self) {
        if let Some(questions) = &mut self.questions {
            questions.drop_tally();
        }
    }
}

impl<L: Loads, I: Images> fmt::Debug for Service<'_, L, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("map", &self.map()).field("fault", &self.fault()).finish()
    }
}
