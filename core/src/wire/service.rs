//! What a device holds, and what its own firmware can see of that.

use core::fmt;

#[cfg(feature = "flash")]
use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};

#[cfg(feature = "flash")]
use super::flash::{Accept, Storing};
use super::images::{Ask, Images, InMemory, Work};
use super::loader::{Loader, Loads, NoLoader};
use super::message::{MapInfo, Refusal};
use super::questions::Questions;
use crate::base::Progress;
use crate::base::storage::Dynamic;
use crate::map::Index;
#[cfg(feature = "flash")]
use crate::store::{FlashImage, Store};

/// Turns requests into replies. A [`Server`](super::Server) puts it behind frames, and firmware that
/// has its own framing and checksums calls [`handle`](Self::handle).
///
/// Its *map* is its image, or what a client has loaded since that arrived. A load never harms the
/// image: clients that name it are still answered, and it is the map whenever no loaded one is.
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
    pub(super) loads: L,
    pub(super) images: I,
    pub(super) questions: Option<Questions<'a>>,
    /// The id of the map at the last `take_change`.
    reported: Option<u32>,
    /// The units of work that requests have waited for, since the last `Refusal::Busy`.
    pub(super) waited: u32,
}

impl<'a> Service<'a> {
    /// A service that builds maps in `arena`.
    pub const fn new(arena: &'a mut [u32]) -> Self {
        Self::of(Loader::new(arena), InMemory::NONE, None)
    }
}

impl Service<'_, NoLoader> {
    /// A service that only serves images. It refuses a load as one with an empty arena does, and
    /// links no builder.
    pub const fn image_only() -> Self {
        Self::of(NoLoader, InMemory::NONE, None)
    }
}

impl<'a, L: Loads> Service<'a, L> {
    /// Verifies the image at the front of `region`, and serves it. If that fails, it goes on as it
    /// was, and [`fault`](Self::fault) says why.
    pub fn serve_image(&mut self, region: &'a [u8]) {
        self.begin_image(region);
        while self.step(u32::MAX).is_pending() {}
    }

    /// [`serve_image`](Self::serve_image), with the verification left to [`step`](Self::step) or
    /// the next request.
    pub fn begin_image(&mut self, region: &'a [u8]) {
        self.images.begin(region);
    }

    /// Serves the image in a flash that it only reads, once [`step`](Self::step) or the first
    /// request has found and verified it.
    #[cfg(feature = "flash")]
    pub fn with_flash<F: ReadNorFlash>(
        self,
        image: FlashImage<F>,
    ) -> Service<'a, L, FlashImage<F>> {
        Service::of(self.loads, image, self.questions)
    }

    /// [`with_flash`](Self::with_flash), and clients can replace the image with one that `check`
    /// [accepts](Accept).
    #[cfg(feature = "flash")]
    pub fn with_store<F: NorFlash, C: Accept, const BUFFER: usize>(
        self,
        store: Store<F, BUFFER>,
        check: C,
    ) -> Service<'a, L, Storing<F, C, BUFFER>> {
        Service::of(self.loads, Storing::new(store, check), self.questions)
    }
}

#[cfg(feature = "flash")]
impl<L, F: NorFlash, C, const BUFFER: usize> Service<'_, L, Storing<F, C, BUFFER>> {
    /// The store, for an update that comes another way. This ends a client's store, if one is under
    /// way.
    pub fn store_mut(&mut self) -> &mut Store<F, BUFFER> {
        self.images.take_over()
    }
}

impl<'a, L: Loads, I: Images> Service<'a, L, I> {
    const fn of(loads: L, images: I, questions: Option<Questions<'a>>) -> Self {
        Self { loads, images, questions, reported: None, waited: 0 }
    }

    /// Lets clients ask for visits, arrivals and fates too. Only firmware that calls this
    /// links the code for them.
    ///
    /// A client's tally goes into `tally_arena`, or with `None` into what a loaded map leaves of
    /// the service's own arena.
    pub fn offer_questions(&mut self, tally_arena: Option<&'a mut [u32]>) {
        self.questions = Some(Questions::new(tally_arena));
    }

    /// The kind, sizes and id of its map.
    pub fn map(&self) -> Option<MapInfo> {
        self.loads.built().or_else(|| self.images.image())
    }

    /// The format of its map, if that is an image.
    pub fn image_version(&self) -> Option<u32> {
        self.images.image_version().filter(|_| self.loads.built().is_none())
    }

    /// Whether [`map`](Self::map) is another than at the last call. At first there was none.
    pub fn take_change(&mut self) -> bool {
        let id = self.map().map(|map| map.id);
        core::mem::replace(&mut self.reported, id) != id
    }

    /// Lends the index of its map to `ask`, whatever its format and wherever it lies, and gives what
    /// that returns. Act on the result only afterwards: within `ask`, a failed read does not show.
    ///
    /// # Errors
    ///
    /// [`Refusal::Flash`] if a read failed. With no map, the [`fault`](Self::fault), or else
    /// [`Refusal::NoSuchMap`].
    pub fn with_index<T>(
        &mut self,
        ask: impl FnOnce(&Index<'_, Dynamic<'_>>) -> T,
    ) -> Result<T, Refusal> {
        let map = self.map().ok_or_else(|| self.fault().unwrap_or(Refusal::NoSuchMap))?;
        let (Self { loads, images, .. }, mut ask, mut answer) = (self, Some(ask), None);
        lend(loads, images, map.id, &mut |index, _| answer = ask.take().map(|ask| ask(index)))?;
        answer.ok_or(Refusal::NoSuchMap)
    }

    /// Why it does not have the latest image: [`Refusal::Image`], [`Refusal::Flash`], or
    /// [`Refusal::Busy`] while it is still looking. It may have fallen back to an older one.
    pub fn fault(&self) -> Option<Refusal> {
        self.images.fault()
    }

    /// Goes on finding or verifying an image, if there is one to. See [`Progress`] for budgets.
    #[inline(never)] // Its locals leave the stack with it.
    pub fn step(&mut self, budget: u32) -> Progress {
        match self.images.step(budget) {
            Work::Pending => return Progress::Pending,
            Work::NewImage => {
                self.loads.clear();
                self.drop_tally();
            }
            Work::Idle => {}
        }
        Progress::Done
    }

    /// For when the arena changes hands.
    pub(super) fn drop_tally(&mut self) {
        if let Some(questions) = &mut self.questions {
            questions.drop_tally();
        }
    }
}

/// Lends the loaded map or the image, whichever has this id, and what is spare of the arena.
#[inline(always)] // It saves a frame where the stack is deepest.
pub(super) fn lend(
    loads: &mut impl Loads,
    images: &mut impl Images,
    id: u32,
    ask: &mut Ask<'_>,
) -> Result<(), Refusal> {
    let is_named = |map: Option<MapInfo>| map.is_some_and(|map| map.id == id);
    if is_named(loads.built()) {
        loads.lend(ask);
        Ok(())
    } else if is_named(images.image()) {
        images.lend(loads.spare(), ask)
    } else {
        Err(Refusal::NoSuchMap)
    }
}

impl<L: Loads, I: Images> fmt::Debug for Service<'_, L, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("map", &self.map()).field("fault", &self.fault()).finish()
    }
}
