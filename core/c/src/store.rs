//! Replacing the image in a flash, without a server.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use farwalk_core::wire::Accept;
use farwalk_core::{IfFull, Store as CoreStore};

use crate::fault::flash_status;
use crate::flash::Flash;
use crate::index::{self, Index, Lend, Origin};
use crate::opaque::{self, Opaque};
use crate::pointers::{array, give, pending, status};
use crate::status::{FARWALK_ERR_NULL, FARWALK_ERR_STALE, FARWALK_PENDING, Status};

/// Keeps an image in a farwalk_flash, and takes new ones. If the power is cut at any moment, it
/// comes up with the old image or the new. An update that fails leaves the store itself in order,
/// and its calls give the same code until the next begins.
#[repr(C)]
pub struct Store {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 126],
}

impl Opaque for Store {
    type State = State;
    const TAG: [u8; 4] = *b"fwST";
}

pub(crate) struct State {
    store: CoreStore<Flash>,
    is_checked: bool,
}

impl State {
    fn searched(&mut self) -> &mut CoreStore<Flash> {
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
    opaque::set(store, || {
        Ok(State { store: flash.ok_or(FARWALK_ERR_NULL)?.store()?, is_checked: false })
    })
}

/// Takes a step of finding and verifying its image, after its init or a failed update. A call that
/// needs the image takes the steps that are left.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_step(store: Option<&mut Store>, budget: u32) -> Status {
    status(opaque::with(store, |state| pending(state.store.step(budget))))
}

/// Opens its image, or fails with why there is none. The index asks through the store, and gives
/// FARWALK_ERR_STALE once that has another image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_store_index(
    mut store: Option<&mut Store>,
    index: Option<&mut Index>,
) -> Status {
    let lend: Lend = |owner, id, question| {
        // SAFETY: the header's rules.
        opaque::with(Some(unsafe { owner.cast::<Store>().as_mut() }), |state| {
            let answer = state.searched().with_index(|index| {
                if index.id() == id { question(&index) } else { Err(FARWALK_ERR_STALE) }
            });
            answer.map_err(flash_status)?
        })
    };
    opaque::set(index, || {
        let found = opaque::with(store.as_deref_mut(), |state| Ok(state.searched().found()))??;
        let owner = store.map(NonNull::from).ok_or(FARWALK_ERR_NULL)?.cast();
        let (id, version, fallback) = (found.id, Some(found.version), index::fallback_of(&found));
        Ok(Origin::Lent { owner, id, lend, version, fallback })
    })
}

/// The largest image that fits beside the present one, and the largest that fits in its place.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_space(
    store: Option<&mut Store>,
    free_size: Option<&mut MaybeUninit<u32>>,
    total_size: Option<&mut MaybeUninit<u32>>,
) -> Status {
    let space = opaque::with(store, |state| Ok(state.searched().space()));
    let free = give(free_size, || Ok(space?.free_bytes));
    give(total_size, || if free < 0 { Err(free) } else { Ok(space?.total_bytes) })
}

/// Drops any earlier update, and begins one with an image of `size` bytes. One that does not fit
/// beside the present image gives FARWALK_ERR_NO_SPACE, unless it `may_overwrite` that: a power cut
/// or a refusal then leaves none.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_begin(
    store: Option<&mut Store>,
    size: u32,
    may_overwrite: bool,
) -> Status {
    let if_full = if may_overwrite { IfFull::Overwrite } else { IfFull::Refuse };
    status(opaque::with(store, |state| {
        state
            .searched()
            .begin(size, if_full)
            .map(|()| state.is_checked = false)
            .map_err(flash_status)
    }))
}

/// Takes `size` bytes of the new image from `offset` on, and skips those that it has already. With
/// FARWALK_PENDING it has only erased a sector, so call it again with the same. After a gap it
/// gives FARWALK_ERR_OUT_OF_ORDER, and can go on from the end of what it took. That code ends the
/// update if a begin has been missed: it is committed, or has other bytes there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_store_write(
    store: Option<&mut Store>,
    offset: u32,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    status(opaque::with(store, |state| {
        pending(state.store.write(offset, bytes?).map_err(flash_status)?)
    }))
}

/// Takes a step of verifying the new image, asking `accept`, and putting it in the old one's place.
/// A step makes at most one write or erase. With FARWALK_OK, the new image survives a reset.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_store_commit(store: Option<&mut Store>, budget: u32) -> Status {
    status(opaque::with(store, |State { store, is_checked }| {
        if *is_checked {
            return pending(store.commit().map_err(flash_status)?);
        }
        pending(store.verify(budget).map_err(flash_status)?)?;
        let mut flash = *store.flash_mut();
        if !store.with_new_index(|index| flash.accepts(&index)).map_err(flash_status)? {
            store.refuse().map_err(flash_status)?;
        }
        *is_checked = true;
        Err(FARWALK_PENDING)
    }))
}
