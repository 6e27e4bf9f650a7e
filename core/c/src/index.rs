//! `farwalk_index`, the one handle that every query takes. `origin.rs` has what it holds.

use core::mem::MaybeUninit;
use core::ptr;

use crate::handle::{self, Handle};
use crate::origin::{AnyIndex, Origin, Question, Shown};
use crate::pointers::write_output;
use crate::status::{FARWALK_ERR_INVALID, FARWALK_OK, Status};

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

/// The facts of an index's map, and of the image that holds it.
#[derive(Default)]
#[repr(C)]
pub struct Info {
    pub kind: Kind,
    /// The number of cities or rooms.
    pub places: u32,
    /// The number of slots or exits.
    pub links: u32,
    /// The format of the image, or 0 for a map that was built here or is shown to the `accept`
    /// callback of a farwalk_flash.
    pub image_version: u32,
    /// The CRC-32 in the image's header, which `farwalk` prints as its id, or 0.
    pub image_checksum: u32,
    /// FARWALK_OK, or why a newer image that the flash may hold is not the one that is served.
    pub fallback: Status,
    /// Zeros, until a later version has a use for them.
    pub reserved: [u32; 6],
}

impl Handle for Index {
    type State = Origin;
    const TAG: [u8; 4] = *b"fwIX";
}

/// Says which map an index answers for.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_index_info(
    index: Option<&Index>,
    info: Option<&mut MaybeUninit<Info>>,
) -> Status {
    write_output(info, || {
        let image = handle::get(index)?.image_facts()?;
        ask(index, |index| {
            Ok(Info {
                kind: if let AnyIndex::Maze(_) = index { FARWALK_MAZE } else { FARWALK_PORTALS },
                places: index.places(),
                links: index.links(),
                image_version: image.map_or(0, |image| image.version),
                image_checksum: if image.is_some() { index.id() } else { 0 },
                fallback: image.map_or(FARWALK_OK, |image| image.fallback),
                reserved: [0; _],
            })
        })
    })
}

/// Runs `question` on the core's index and returns its answer, unless the index is stale or a read
/// failed meanwhile. Every query goes through here.
pub(crate) fn ask<T: Default>(
    index: Option<&Index>,
    mut question: impl FnMut(&AnyIndex<'_>) -> Result<T, Status>,
) -> Result<T, Status> {
    let mut answer = T::default();
    lend(index, &mut |index| {
        answer = question(index)?;
        Ok(())
    })?;
    Ok(answer)
}

/// The part of [`ask`] that is not generic, and so is linked once for all queries.
fn lend(index: Option<&Index>, question: Question<'_>) -> Result<(), Status> {
    let address = index.map_or(0, |index| ptr::from_ref(index).addr());
    handle::get(index)?.lend(address, question)
}

/// Gives `callback` a handle to an index of the core. A copy of that handle is stale.
pub(crate) fn show<T>(index: &AnyIndex<'_>, callback: impl FnOnce(&Index) -> T) -> T {
    let mut shown = Index { aligned: MaybeUninit::uninit(), opaque: [MaybeUninit::uninit(); _] };
    // SAFETY: the handle is a local of this function, so `index` outlives it.
    let origin = unsafe { Shown::new(index, (&raw const shown).addr()) };
    handle::init(Some(&mut shown), || Ok(Origin::Shown(origin)));
    callback(&shown)
}

pub(crate) fn core_kind(kind: Kind) -> Result<farwalk_core::Kind, Status> {
    match kind {
        FARWALK_PORTALS => Ok(farwalk_core::Kind::Portals),
        FARWALK_MAZE => Ok(farwalk_core::Kind::Maze),
        _ => Err(FARWALK_ERR_INVALID),
    }
}
