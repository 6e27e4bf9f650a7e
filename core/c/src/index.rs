//! The one struct that every query takes, wherever its tables lie.

use core::mem::{MaybeUninit, transmute};
use core::ptr::{self, NonNull};

use farwalk_core::{AnyWidth, Dynamic, FlashImage, Found, Index as CoreIndex, Opening};

use crate::arena::Claim;
use crate::fault::{Fault, flash_status};
use crate::flash::Flash;
use crate::image::Verify;
use crate::opaque::{self, Opaque};
use crate::pointers::give;
use crate::status::*;

/// Which of the two walks a map is for: FARWALK_PORTALS or FARWALK_MAZE.
pub type Kind = u32;

/// Cities that forward by the day.
pub const FARWALK_PORTALS: Kind = 1;
/// A rotor-router walk.
pub const FARWALK_MAZE: Kind = 2;

/// A map that is ready for queries. It borrows its tables, and may be copied.
#[repr(C)]
pub struct Index {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 62],
}

/// What an index is of.
#[derive(Default)]
#[repr(C)]
pub struct Info {
    pub kind: Kind,
    /// The number of cities or rooms.
    pub places: u32,
    /// The number of slots or exits.
    pub links: u32,
    /// The format of the image, or 0 for a map that was built here or is shown to `accept`.
    pub image_version: u32,
    /// The CRC-32 in the image's header, which `farwalk` prints as its id, or 0.
    pub image_checksum: u32,
    /// FARWALK_OK, or what is wrong with the newer image that should have been here instead.
    pub fallback: Status,
    /// Zeros, until a later version has a use for them.
    pub reserved: [u32; 6],
}

impl Opaque for Index {
    type State = Origin;
    const TAG: [u8; 4] = *b"fwIX";
}

pub(crate) type AnyIndex<'a> = CoreIndex<'a, Dynamic<'a>>;
pub(crate) type Question<'q> = &'q mut dyn FnMut(&AnyIndex<'_>) -> Result<(), Status>;
/// Asks a store or a server, unless its map has another id by now.
pub(crate) type Lend = fn(NonNull<()>, u32, Question<'_>) -> Result<(), Status>;
type InMemory = CoreIndex<'static, AnyWidth<'static>>;

/// Only the call that makes an origin names its functions, so other firmware does not link them.
pub(crate) enum Origin {
    Built {
        index: InMemory,
        claim: Claim,
    },
    /// Once it is `opened`, with its version, it may be verified again while it answers.
    Image {
        bytes: &'static [u8],
        opening: Option<Opening<'static, AnyWidth<'static>>>,
        opened: Option<(InMemory, u32)>,
    },
    Flash {
        image: FlashImage<Flash>,
        verify: Verify,
        lend: fn(&FlashImage<Flash>, Question<'_>) -> Result<(), Status>,
    },
    Lent {
        owner: NonNull<()>,
        id: u32,
        lend: Lend,
        version: Option<u32>,
        fallback: Status,
    },
    /// It lasts for one callback. A copy might outlive that, and is known by not being at `home`.
    Shown {
        index: NonNull<()>,
        home: *const Index,
    },
}

/// Gives a callback an index that it cannot keep.
pub(crate) fn show<T>(shown: &AnyIndex<'_>, callback: impl FnOnce(&Index) -> T) -> T {
    let mut index = Index { aligned: MaybeUninit::uninit(), opaque: [MaybeUninit::uninit(); _] };
    let origin = Origin::Shown { index: NonNull::from(shown).cast(), home: &raw const index };
    opaque::set(Some(&mut index), || Ok(origin));
    callback(&index)
}

/// Takes a step of a build, and leaves `index` as far as that is: unfinished, failed or ready.
///
/// # Safety
///
/// `step` gives an index that lies in the arena of the claim.
#[inline(always)]
pub(crate) unsafe fn step_towards<S, T: Opaque<State = (Claim, S)>>(
    index: Option<&mut Index>,
    mut build: Option<&mut T>,
    step: impl FnOnce(&mut S) -> Result<Option<CoreIndex<'_>>, Fault>,
) -> Status {
    let Some(index) = index else { return FARWALK_ERR_NULL };
    let built = opaque::update(build.as_deref_mut(), |(claim, state)| {
        claim.check()?;
        let Some(built) = step(state)? else { return Ok(None) };
        claim.restamp(built.id() ^ built.kind() as u32);
        // SAFETY: the arena does not change while it bears the stamp.
        Ok(Some((unsafe { transmute::<CoreIndex<'_>, CoreIndex<'static>>(built) }, *claim)))
    });
    follow(index, &built, build.as_deref())
}

#[inline(never)] // Its copy of the index is not on the stack during the build.
fn follow(
    index: &mut Index,
    built: &Result<Option<(CoreIndex<'static>, Claim)>, Status>,
    build: Option<&impl Opaque>,
) -> Status {
    let status = opaque::set(Some(index), || match built {
        Ok(Some((index, claim))) => {
            Ok(Origin::Built { index: index.to_any_width(), claim: *claim })
        }
        Ok(None) => Err(FARWALK_ERR_NOT_READY.into()),
        Err(_) => Err(opaque::fault(build)),
    });
    if let Ok(None) = built { FARWALK_PENDING } else { status }
}

/// What `question` makes of an index, unless a read failed meanwhile.
#[inline(always)]
pub(crate) fn ask<T: Default>(
    index: Option<&Index>,
    mut question: impl FnMut(&AnyIndex<'_>) -> Result<T, Status>,
) -> Result<T, Status> {
    let mut answer = T::default();
    lend(index, &mut |index| question(index).map(|given| answer = given))?;
    Ok(answer)
}

#[inline(never)] // One copy serves every query.
fn lend(index: Option<&Index>, question: Question<'_>) -> Result<(), Status> {
    let in_memory = match opaque::get(index)? {
        Origin::Built { index, claim } => claim.check().map(|()| index)?,
        Origin::Image { opened, .. } => &opened.as_ref().ok_or(FARWALK_ERR_NOT_READY)?.0,
        Origin::Flash { image, lend, .. } => return lend(image, question),
        Origin::Lent { owner, id, lend, .. } => return lend(*owner, *id, question),
        Origin::Shown { index: shown, home } if index.map(ptr::from_ref) == Some(*home) => {
            // SAFETY: `show` keeps both until its callback returns.
            return question(unsafe { shown.cast().as_ref() });
        }
        Origin::Shown { .. } => return Err(FARWALK_ERR_STALE),
    };
    question(&in_memory.as_dynamic())
}

pub(crate) fn fallback_of(found: &Found) -> Status {
    found.fallback.map_or(FARWALK_OK, flash_status)
}

pub(crate) fn kind_from(kind: Kind) -> Result<farwalk_core::Kind, Status> {
    match kind {
        FARWALK_PORTALS => Ok(farwalk_core::Kind::Portals),
        FARWALK_MAZE => Ok(farwalk_core::Kind::Maze),
        _ => Err(FARWALK_ERR_INVALID),
    }
}

/// Says what an index is of.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_index_info(
    index: Option<&Index>,
    info: Option<&mut MaybeUninit<Info>>,
) -> Status {
    give(info, || {
        let (version, fallback) = match opaque::get(index)? {
            Origin::Image { opened: Some((_, version)), .. } => (Some(*version), FARWALK_OK),
            Origin::Flash { image, .. } => {
                let found = image.found().map_err(flash_status)?;
                (Some(found.version), fallback_of(&found))
            }
            &Origin::Lent { version, fallback, .. } => (version, fallback),
            Origin::Shown { .. } => (Some(0), FARWALK_OK),
            _ => (None, FARWALK_OK),
        };
        ask(index, |index| {
            Ok(Info {
                kind: if let AnyIndex::Maze(_) = index { FARWALK_MAZE } else { FARWALK_PORTALS },
                places: index.places(),
                links: index.links(),
                image_version: version.unwrap_or(0),
                image_checksum: version.map_or(0, |_| index.id()),
                fallback,
                reserved: [0; _],
            })
        })
    })
}
