//! The one struct that every query takes, wherever its tables lie.

use core::mem::{MaybeUninit, transmute};

use farwalk_core::{AnyImage, Checksum, Dynamic, FlashImage, Index as CoreIndex, Packed};

use crate::chip::Chip;
use crate::fault::Fault;
use crate::opaque::{self, Opaque};
use crate::pointers::give;
use crate::status::{
    FARWALK_ERR_INVALID, FARWALK_ERR_NOT_READY, FARWALK_ERR_NULL, FARWALK_ERR_READ, FARWALK_OK,
    FARWALK_PENDING, Status,
};

/// Which of the two walks a map is for: FARWALK_PORTALS or FARWALK_MAZE.
pub type Kind = u32;

/// Cities that forward by the day.
pub const FARWALK_PORTALS: Kind = 1;
/// A rotor-router walk.
pub const FARWALK_MAZE: Kind = 2;

/// A map that is ready for queries. It borrows its tables from an image or from an arena.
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
    /// The format of the image, or 0 for a map that was built here.
    pub image_version: u32,
    /// The CRC-32 in the image's header, or 0.
    pub image_checksum: u32,
    /// Zeros, until a later version has a use for them.
    pub reserved: [u32; 7],
}

impl Opaque for Index {
    type State = State;
    const TAG: [u8; 4] = *b"fwIX";
}

pub(crate) struct State {
    pub(crate) source: Source,
    /// How far a verification in steps has come.
    pub(crate) checksum: Checksum,
}

pub(crate) enum Source {
    Memory {
        index: CoreIndex<'static, Packed<'static>>,
        image: Option<AnyImage<'static>>,
    },
    /// Only `Source::in_flash` names the function, so that firmware without flash has no reader.
    Flash {
        image: FlashImage,
        chip: Chip,
        lend: Lend,
    },
}

pub(crate) type AnyIndex<'a> = CoreIndex<'a, Dynamic<'a>>;
type Question<'q> = &'q mut dyn FnMut(&AnyIndex<'_>) -> Result<(), Status>;
type Lend = fn(&FlashImage, Chip, Question<'_>) -> Result<(), Status>;

impl Source {
    pub(crate) fn image(image: AnyImage<'static>) -> Self {
        Self::Memory { index: image.index(), image: Some(image) }
    }

    /// # Safety
    ///
    /// The arena of `index` does not change while the source is in use.
    pub(crate) unsafe fn built(index: CoreIndex<'_>) -> Self {
        // SAFETY: the caller's promise.
        let index: CoreIndex<'static> = unsafe { transmute(index) };
        Self::Memory { index: index.to_packed(), image: None }
    }

    pub(crate) fn in_flash(image: FlashImage, chip: Chip) -> Self {
        let lend: Lend = |image, mut chip, question| {
            let answer = image.with_index(&mut chip, |index| question(&index.as_dynamic()));
            answer.unwrap_or(Err(FARWALK_ERR_READ))
        };
        Self::Flash { image, chip, lend }
    }
}

/// Sets an index up.
#[inline(always)]
pub(crate) fn open(
    index: Option<&mut Index>,
    source: impl FnOnce() -> Result<Source, Fault>,
) -> Status {
    opaque::set(index, || Ok(State { source: source()?, checksum: Checksum::new() }))
}

/// Takes a step of a build, and leaves `index` as far as that is: unfinished, failed or ready.
#[inline(always)]
pub(crate) fn step_towards<T: Opaque>(
    index: Option<&mut Index>,
    build: Option<&mut T>,
    step: impl FnOnce(&mut T::State) -> Result<Option<Source>, Fault>,
) -> Status {
    let mut status = FARWALK_ERR_NULL;
    open(index, || {
        let outcome = opaque::outcome_mut(build).inspect_err(|&refusal| status = refusal)?;
        let stepped = outcome.as_mut().map_err(|fault| *fault).and_then(step);
        let source =
            stepped.inspect_err(|&fault| (status, *outcome) = (fault.status, Err(fault)))?;
        status = if source.is_some() { FARWALK_OK } else { FARWALK_PENDING };
        source.ok_or(FARWALK_ERR_NOT_READY.into())
    });
    status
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
    match &opaque::get(index)?.source {
        Source::Memory { index, .. } => question(&index.as_dynamic()),
        Source::Flash { image, chip, lend } => lend(image, *chip, question),
    }
}

pub(crate) fn kind_from(kind: Kind) -> Result<farwalk_core::Kind, Status> {
    match kind {
        FARWALK_PORTALS => Ok(farwalk_core::Kind::Portals),
        FARWALK_MAZE => Ok(farwalk_core::Kind::Maze),
        _ => Err(FARWALK_ERR_INVALID),
    }
}

/// Says what an index is of. It reads no flash.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_index_info(
    index: Option<&Index>,
    info: Option<&mut MaybeUninit<Info>>,
) -> Status {
    give(info, || {
        let (image_version, image_checksum) = match &opaque::get(index)?.source {
            Source::Memory { image: None, .. } => (0, 0),
            Source::Memory { image: Some(image), .. } => (image.version(), image.checksum()),
            Source::Flash { image, .. } => (image.version(), image.checksum()),
        };
        ask(index, |index| {
            let kind = if index.kind() == farwalk_core::Kind::Maze {
                FARWALK_MAZE
            } else {
                FARWALK_PORTALS
            };
            let (places, links) = (index.places(), index.links());
            Ok(Info { kind, places, links, image_version, image_checksum, reserved: [0; _] })
        })
    })
}
