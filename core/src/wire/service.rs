//! What a device holds, and what its own firmware can see of that.

use core::fmt;
use core::marker::PhantomData;

#[cfg(feature = "flash")]
use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};

use super::frame;
use super::images::{Images, InMemory, Work};
use super::limits::VERSION;
use super::loader::{Loader, Loads, NoLoader};
use super::message::{Greeting, MapInfo, Refusal, Status};
use crate::ground::Progress;
use crate::image::{AnyImage, Image, ImageError};
use crate::map::{Index, Queries};
#[cfg(feature = "flash")]
use {
    super::store::Storing,
    crate::store::{FlashImage, Store},
};

/// Turns requests into replies, for firmware that has its own framing and checksums.
///
/// The latest request may be repeated without harm. It holds one map at a time: its image, or what
/// a client has loaded since. From the start of a load until that is built, it holds none.
///
/// `L` says whether it [`Loads`] maps, and `I` where it keeps its [`Images`].
///
/// ```
/// use farwalk_core::wire::{MAX_REPLY_LEN, Service};
///
/// let (mut arena, mut reply) = ([0; 100], [0; MAX_REPLY_LEN]);
/// let mut service = Service::new(&mut arena);
/// let hello = [1, 0, 7, 0]; // version 1, a request, tag 7, Hello
/// assert!(service.handle(&hello, &mut reply).unwrap().starts_with(&[1, 1, 7, 0]));
///
/// // A client loads two rooms that lead to each other, and the firmware uses them too.
/// let load = [1, 0, 8, 1, 99, 1, 2, 2, 1];
/// let piece = [1, 0, 9, 2, 99, 0, 4, 1, 2, 1, 1];
/// let build = [1, 0, 10, 3, 99];
/// for request in [&load[..], &piece, &build] {
///     service.handle(request, &mut reply);
/// }
/// assert!(service.take_change());
/// let maze = service.index().and_then(|index| index.as_maze()).unwrap();
/// assert_eq!(maze.room_after(7), 2);
/// ```
pub struct Service<'a, L = Loader<'a>, I = InMemory<'a>> {
    pub(super) loads: L,
    pub(super) images: I,
    /// The id of the map at the last `take_change`.
    reported: Option<u32>,
    /// The units of work that requests have waited for, since the last `Refusal::Busy`.
    pub(super) waited: u32,
    /// Only the defaults of `L` and `I` use the lifetime.
    borrows: PhantomData<&'a ()>,
}

impl<'a> Service<'a> {
    /// A service that builds maps in `arena`.
    pub const fn new(arena: &'a mut [u32]) -> Self {
        Self::of(Loader::new(arena), InMemory::NONE)
    }
}

impl Service<'_, NoLoader> {
    /// A service that only serves images. It refuses a load as one with an empty arena does, and
    /// links no builder.
    pub const fn image_only() -> Self {
        Self::of(NoLoader, InMemory::NONE)
    }
}

impl<'a, L: Loads> Service<'a, L> {
    /// Opens and verifies the image at the front of `region`, and serves it until a client loads
    /// another map. If that fails, [`image_error`](Self::image_error) and the greeting say why.
    pub fn serve_image(&mut self, region: &'a [u8]) {
        self.begin_image(region);
        while self.step(u32::MAX).is_pending() {}
    }

    /// [`serve_image`](Self::serve_image), with the verification left to [`step`](Self::step). The
    /// next request waits for what remains of it.
    pub fn begin_image(&mut self, region: &'a [u8]) {
        self.images.begin(region);
    }

    /// Serves the image in a flash that is not mapped, instead of one in memory. It is found and
    /// verified by [`step`](Self::step), or else while the first requests wait.
    #[cfg(feature = "flash")]
    pub fn with_flash<F: ReadNorFlash>(
        self,
        region: FlashImage<F>,
    ) -> Service<'a, L, FlashImage<F>> {
        Service::of(self.loads, region)
    }

    /// [`with_flash`](Self::with_flash), and clients can replace the image.
    #[cfg(feature = "flash")]
    pub fn with_store<F: NorFlash, const BUFFER: usize>(
        self,
        store: Store<F, BUFFER>,
    ) -> Service<'a, L, Storing<F, BUFFER>> {
        Service::of(self.loads, Storing { store, number: None })
    }
}

impl<L: Loads, I: Images> Service<'_, L, I> {
    const fn of(loads: L, images: I) -> Self {
        Self { loads, images, reported: None, waited: 0, borrows: PhantomData }
    }

    /// The map that it answers from.
    pub fn map(&self) -> Option<MapInfo> {
        if self.loads.is_in_use() { self.loads.built().map(MapInfo::of) } else { self.images.map() }
    }

    /// Whether [`map`](Self::map) is another than at the last call. At first there was none.
    pub fn take_change(&mut self) -> bool {
        let id = self.map().map(|map| map.id);
        core::mem::replace(&mut self.reported, id) != id
    }

    /// The index of that map, if a client loaded it or it is a plain image in memory.
    pub fn index(&self) -> Option<Index<'_>> {
        self.loads
            .index()
            .or_else(|| Some(Image::open_unchecked(self.image()?.bytes()).ok()?.index()))
    }

    /// The image of that map, if it is one in memory, of either format.
    pub fn image(&self) -> Option<AnyImage<'_>> {
        self.images.in_memory().filter(|_| !self.loads.is_in_use()).copied()
    }

    /// Where it keeps its image. One in flash lends its index from there.
    pub fn images_mut(&mut self) -> &mut I {
        &mut self.images
    }

    /// [`Index::answer`] from that map, wherever it is.
    ///
    /// # Errors
    ///
    /// [`Refusal::NoSuchMap`], [`Refusal::Engine`] and [`Refusal::Flash`].
    #[inline(never)] // Its locals leave the stack with it.
    pub fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal> {
        if !self.loads.is_in_use() {
            return self.images.answer(queries, answers);
        }
        let index = self.loads.index().ok_or(Refusal::NoSuchMap)?;
        Ok(index.to_packed().as_dynamic().answer(queries, answers)?)
    }

    /// What was wrong with the image that it last looked for. A read that failed is in the
    /// [`status`](Self::status) instead.
    pub fn image_error(&self) -> Option<ImageError> {
        if let Some(Refusal::Image(error)) = self.images.fault() { Some(error) } else { None }
    }

    /// What it replies to [`Client::greet`](super::Client::greet).
    pub fn greeting(&self) -> Greeting {
        Greeting {
            version: VERSION,
            frame_limit: frame::LIMIT as u32,
            arena_bytes: self.loads.arena_bytes(),
            map: self.map(),
            image_error: self.image_error(),
        }
    }

    /// What it replies to [`Client::status`](super::Client::status).
    pub fn status(&self) -> Status {
        Status {
            image_version: AnyImage::VERSION,
            space: self.images.space(),
            image: self.images.map(),
            is_flash_unreadable: matches!(self.images.fault(), Some(Refusal::Flash)),
            is_load_unfinished: self.loads.is_in_use() && self.loads.built().is_none(),
        }
    }

    /// Goes on finding or verifying an image, if there is one to. See [`Progress`] for budgets.
    #[inline(never)] // Its locals leave the stack with it.
    pub fn step(&mut self, budget: u32) -> Progress {
        match self.images.step(budget) {
            Work::Pending => return Progress::Pending,
            Work::NewImage => self.loads.clear(),
            Work::Idle => {}
        }
        Progress::Done
    }
}

impl<L: Loads, I: Images> fmt::Debug for Service<'_, L, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("map", &self.map()).field("status", &self.status()).finish()
    }
}
