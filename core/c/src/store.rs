//! `farwalk_store`, which replaces the image in a flash without a server.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use farwalk_core::wire::Accept;
use farwalk_core::{IfFull, Store as CoreStore};

use crate::driver::Driver;
use crate::fault::flash_status;
use crate::flash::{Acceptor, Flash};
use crate::handle::{self, Handle};
use crate::index::Index;
use crate::origin::{ImageFacts, InOwner, Origin, Question};
use crate::pointers::{array, ok_or_pending, status, write_output};
use crate::status::{FARWALK_ERR_NULL, FARWALK_ERR_STALE, Status};

/// Keeps an image in a farwalk_flash, and takes new ones. If the power is cut at any moment, it
/// comes up with the old image or the new. An update that fails leaves the store itself usable.
/// The calls of that update give the same code until the next update begins.
#[repr(C)]
pub struct Store {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 126],
}

impl Handle for Store {
    type State = State;
    const TAG: [u8; 4] = *b"fwST";
}

pub(crate) struct State {
    store: CoreStore<Driver>,
    acceptor: Acceptor,
}

impl State {
    /// Takes the steps that are left of the search for the image, and returns the store.
    fn searched(&mut self) -> &mut CoreStore<Driver> {
        while self.store.step(u32::MAX).is_pending() {}
        &mut self.store
    }
}

/// Sets a store up, with a copy of `flash`. It reads nothing yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_store_init(
    store: Option<&mut Store>,
    flash: Option<&Flash>,
) -> Status {
    handle::init(store, || {
        let flash = flash.ok_or(FARWALK_ERR_NULL)?;
        Ok(State { acceptor: flash.acceptor()?, store: flash.store()? })
    })
}

/// Takes a step of finding and verifying the image, after the init or a failed update. A call that
/// needs the image takes the steps that are left.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_step(store: Option<&mut Store>, budget: u32) -> Status {
    status(handle::update(store, |state| ok_or_pending(state.store.step(budget))))
}

/// Opens the store's image, or fails with why there is none. The index asks through the store, and
/// gives FARWALK_ERR_STALE once that has another image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_store_index(
    mut store: Option<&mut Store>,
    index: Option<&mut Index>,
) -> Status {
    handle::init(index, || {
        let found = handle::update(store.as_deref_mut(), |state| Ok(state.searched().found()))??;
        let owner = NonNull::from(store.ok_or(FARWALK_ERR_NULL)?).cast();
        let image = Some(ImageFacts::of(&found));
        Ok(Origin::Owned(InOwner { owner, map_id: found.id, lend: lend_from_store, image }))
    })
}

fn lend_from_store(owner: NonNull<()>, map_id: u32, question: Question<'_>) -> Result<(), Status> {
    // SAFETY: the owner is a store, which by the header's rules outlasts its indexes and stays put.
    let store = unsafe { owner.cast::<Store>().as_mut() };
    handle::update(Some(store), |state| {
        let answer = state.searched().with_index(|index| {
            if index.id() == map_id { question(&index) } else { Err(FARWALK_ERR_STALE) }
        });
        answer.map_err(flash_status)?
    })
}

/// Gives the size of the largest image that fits beside the present one, and of the largest that
/// fits in its place.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_space(
    store: Option<&mut Store>,
    free_size: Option<&mut MaybeUninit<u32>>,
    total_size: Option<&mut MaybeUninit<u32>>,
) -> Status {
    let free_size = free_size.map(|size| size.write(0));
    write_output(total_size, || {
        let free_size = free_size.ok_or(FARWALK_ERR_NULL)?;
        let space = handle::update(store, |state| Ok(state.searched().space()))?;
        *free_size = space.free_bytes;
        Ok(space.total_bytes)
    })
}

/// Drops any earlier update, and begins one with an image of `size` bytes. One that does not fit
/// beside the present image gives FARWALK_ERR_NO_SPACE, unless it `may_overwrite` that: a power cut
/// or a refusal then leaves none.
///
/// Without `may_overwrite` it gives FARWALK_ERR_READ if a failed read may have hidden the only
/// image, and the next call searches again. So flash that cannot be read while it is blank needs
/// `may_overwrite` for its first image.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_begin(
    store: Option<&mut Store>,
    size: u32,
    may_overwrite: bool,
) -> Status {
    let if_full = if may_overwrite { IfFull::Overwrite } else { IfFull::Refuse };
    status(handle::update(store, |state| {
        state.searched().begin(size, if_full).map_err(flash_status)
    }))
}

/// Takes `size` bytes of the new image from `offset` on, and skips those that it has already. With
/// FARWALK_PENDING it has only erased a sector, so call it again with the same arguments.
///
/// After a gap it gives FARWALK_ERR_OUT_OF_ORDER, and the update can go on. FARWALK_ERR_OUT_OF_TURN
/// ends the update. It says that a begin has been missed: the last update is committed, or has
/// other bytes at this offset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_store_write(
    store: Option<&mut Store>,
    offset: u32,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    status(handle::update(store, |state| {
        ok_or_pending(state.store.write(offset, bytes?).map_err(flash_status)?)
    }))
}

/// Gives how many bytes of the new image have arrived, which is the offset to write next. If the
/// update has failed it returns that code, and if none has begun, FARWALK_ERR_OUT_OF_TURN.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_received(
    store: Option<&Store>,
    size: Option<&mut MaybeUninit<u32>>,
) -> Status {
    write_output(size, || handle::get(store)?.store.received().map_err(flash_status))
}

/// Takes a step of verifying the new image, asking `accept`, and putting it in the old one's place.
/// A step makes at most one write or erase. With FARWALK_OK, the new image survives a reset.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_commit(store: Option<&mut Store>, budget: u32) -> Status {
    status(handle::update(store, |State { store, acceptor }| {
        ok_or_pending(store.finish(budget, |index| acceptor.accepts(index)).map_err(flash_status)?)
    }))
}
