//! The state of a `farwalk_index`: where its tables lie, and how to reach them for a query.
//!
//! | Origin | Made by | The tables lie | It is stale once |
//! |---|---|---|---|
//! | `Built` | A builder or a parser | In an arena | The arena is begun again |
//! | `Memory` | `farwalk_image_open` | In the caller's bytes | (never) |
//! | `Flash` | `farwalk_image_open_flash` | Behind a read callback | A store erases the image |
//! | `Owned` | A store or a server | With that owner | The owner has another map |
//! | `Shown` | A store, for its `accept` callback | In the new image | The callback returns |
//!
//! Every query matches on all five. So that it does not link the code of all five, the code for
//! flash and for owners is *opt-in*: it is reached through function pointers, which only the call
//! that makes such an origin fills in.

use core::ptr::NonNull;

use farwalk_core::{
    AnyImage, AnyWidth, Dynamic, FlashError, FlashImage, Found, Index as CoreIndex, Opening,
};

use crate::arena::Lease;
use crate::driver::Driver;
use crate::fault::{Fault, flash_status};
use crate::status::*;

/// The core's index over `Dynamic` storage. Every origin can lend this one type, so each query is
/// linked once.
pub(crate) type AnyIndex<'a> = CoreIndex<'a, Dynamic<'a>>;
/// A closure that runs a query, and stores the answer in what it has captured.
pub(crate) type Question<'q> = &'q mut dyn FnMut(&AnyIndex<'_>) -> Result<(), Status>;
type IndexInMemory = CoreIndex<'static, AnyWidth<'static>>;

pub(crate) enum Origin {
    Built { index: IndexInMemory, lease: Lease },
    Memory(InMemory),
    Flash(InFlash),
    Owned(InOwner),
    Shown(Shown),
}

/// What `farwalk_index_info` says of the image that an index lies in.
#[derive(Clone, Copy)]
pub(crate) struct ImageFacts {
    pub(crate) version: u32,
    /// `FARWALK_OK`, or why a newer image that the flash may hold is not the one that is served.
    pub(crate) fallback: Status,
}

impl ImageFacts {
    pub(crate) fn of(found: &Found) -> Self {
        Self { version: found.version, fallback: found.fallback.map_or(FARWALK_OK, flash_status) }
    }
}

impl Origin {
    /// Lends the index to `question`. The handle that holds this origin lies at `address`.
    pub(crate) fn lend(&self, address: usize, question: Question<'_>) -> Result<(), Status> {
        let in_memory = match self {
            Self::Built { index, lease } => lease.check().map(|()| index)?,
            Self::Memory(image) => &image.opened.as_ref().ok_or(FARWALK_ERR_NOT_READY)?.index,
            Self::Flash(flash) => return (flash.lend)(&flash.image, question),
            Self::Owned(owned) => return (owned.lend)(owned.owner, owned.map_id, question),
            Self::Shown(shown) => return shown.lend(address, question),
        };
        question(&in_memory.as_dynamic())
    }

    /// Returns `None` for a map that lies in no image, or whose image in memory is not open yet.
    pub(crate) fn image_facts(&self) -> Result<Option<ImageFacts>, Status> {
        let with_version = |version| ImageFacts { version, fallback: FARWALK_OK };
        Ok(match self {
            Self::Built { .. } => None,
            Self::Memory(image) => image.opened.as_ref().map(|opened| with_version(opened.version)),
            Self::Flash(flash) => Some(ImageFacts::of(&flash.image.found().map_err(flash_status)?)),
            Self::Owned(owned) => owned.image,
            // The core shows `accept` only an index, which has the image's id but no version.
            Self::Shown(_) => Some(with_version(0)),
        })
    }

    /// Takes a step of verifying the image. It begins anew if `restart` is set, or if no
    /// verification is under way.
    ///
    /// An `Err` makes the handle unusable. Any other outcome, even a failed read, is `Ok(status)`.
    pub(crate) fn verify_step(&mut self, restart: bool, budget: u32) -> Result<Status, Fault> {
        match self {
            Self::Memory(image) => image.verify_step(restart, budget),
            Self::Flash(flash) => (flash.verify_step)(&mut flash.image, restart, budget),
            Self::Built { .. } | Self::Owned(_) | Self::Shown(_) => Ok(FARWALK_ERR_INVALID),
        }
    }
}

/// An image in RAM or mapped flash. Once opened, it goes on answering while it is verified again.
pub(crate) struct InMemory {
    bytes: &'static [u8],
    /// The verification that is under way, if any.
    opening: Option<Opening<'static, AnyWidth<'static>>>,
    /// The image's index, which is `None` until the image has first been opened.
    opened: Option<Opened>,
}

struct Opened {
    index: IndexInMemory,
    version: u32,
}

impl Opened {
    fn of(image: &AnyImage<'static>) -> Self {
        Self { index: image.index(), version: image.version() }
    }
}

impl InMemory {
    pub(crate) fn opened(image: &AnyImage<'static>) -> Self {
        Self { bytes: image.bytes(), opening: None, opened: Some(Opened::of(image)) }
    }

    /// Checks the header, and leaves the rest to the steps.
    pub(crate) fn unverified(bytes: &'static [u8]) -> Result<Self, Fault> {
        Ok(Self { bytes, opening: Some(AnyImage::open_in_steps(bytes)?), opened: None })
    }

    fn verify_step(&mut self, restart: bool, budget: u32) -> Result<Status, Fault> {
        let mut opening = match self.opening.take() {
            Some(opening) if !restart => opening,
            _ => AnyImage::open_in_steps(self.bytes)?,
        };
        let Some(image) = opening.step(budget)? else {
            self.opening = Some(opening);
            return Ok(FARWALK_PENDING);
        };
        self.opened = Some(Opened::of(&image));
        Ok(FARWALK_OK)
    }
}

/// An image behind a read callback. Its two functions are opt-in.
pub(crate) struct InFlash {
    image: FlashImage<Driver>,
    lend: fn(&FlashImage<Driver>, Question<'_>) -> Result<(), Status>,
    verify_step: fn(&mut FlashImage<Driver>, bool, u32) -> Result<Status, Fault>,
}

impl InFlash {
    pub(crate) fn new(image: FlashImage<Driver>) -> Self {
        Self { image, lend: lend_from_flash, verify_step: verify_step_in_flash }
    }
}

fn lend_from_flash(image: &FlashImage<Driver>, question: Question<'_>) -> Result<(), Status> {
    // A query may not change its index, which threads can share. So it reads through a copy.
    let mut copy = *image;
    copy.with_index(|index| question(&index)).map_err(flash_status)?
}

fn verify_step_in_flash(
    image: &mut FlashImage<Driver>,
    restart: bool,
    budget: u32,
) -> Result<Status, Fault> {
    let is_under_way = matches!(image.found(), Err(FlashError::Searching));
    if restart || !is_under_way {
        // To start over, the image is replaced with an unverified one of the same flash.
        *image = image.flash_mut().image();
    }
    if image.step(budget).is_pending() {
        return Ok(FARWALK_PENDING);
    }
    match image.found() {
        Ok(_) => Ok(FARWALK_OK),
        Err(FlashError::Read) => Ok(FARWALK_ERR_READ),
        Err(error) => Err(error.into()),
    }
}

/// The map of a store or a server, which each query asks through that owner.
pub(crate) struct InOwner {
    /// The owner's handle. Only `lend` knows its type.
    pub(crate) owner: NonNull<()>,
    pub(crate) map_id: u32,
    /// The owner's opt-in function. It returns `FARWALK_ERR_STALE` if the map has another id now.
    pub(crate) lend: fn(owner: NonNull<()>, map_id: u32, Question<'_>) -> Result<(), Status>,
    pub(crate) image: Option<ImageFacts>,
}

/// An index that lasts for one callback only.
pub(crate) struct Shown {
    /// An `AnyIndex` on the stack of the call that makes the callback.
    index: NonNull<()>,
    /// The address of the handle that the callback was given. C may keep a copy of the handle for
    /// too long. The copy has another address, which shows that it is stale.
    home: usize,
}

impl Shown {
    /// # Safety
    ///
    /// `index` must outlive the handle at the address `home`.
    pub(crate) unsafe fn new(index: &AnyIndex<'_>, home: usize) -> Self {
        Self { index: NonNull::from(index).cast(), home }
    }

    fn lend(&self, address: usize, question: Question<'_>) -> Result<(), Status> {
        if address != self.home {
            return Err(FARWALK_ERR_STALE);
        }
        // SAFETY: the promise made to `new`.
        question(unsafe { self.index.cast().as_ref() })
    }
}
