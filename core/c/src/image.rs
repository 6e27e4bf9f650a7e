//! The calls that open and verify an image.

use core::ffi::c_void;

use farwalk_core::AnyImage;

use crate::driver::{Driver, ReadFn};
use crate::handle;
use crate::index::Index;
use crate::origin::{InFlash, InMemory, Origin};
use crate::pointers::array;
use crate::status::{FARWALK_PENDING, Status};

/// Verifies and opens the image at the front of `size` bytes of RAM or mapped flash, in either
/// format. They must be aligned to 4, as `farwalk pack --c-array` has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    handle::init(index, || Ok(Origin::Memory(InMemory::opened(&AnyImage::open(bytes?)?))))
}

/// Opens an image as farwalk_image_open does, but leaves the verification to
/// farwalk_image_verify_step. The index answers nothing before the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_in_steps(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    handle::init(index, || Ok(Origin::Memory(InMemory::unverified(bytes?)?)))
}

/// Opens an image in constant time, which suits one that is compiled in. It checks only the
/// header: a damaged image gives wrong answers, though no query hangs or reads outside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_unchecked(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    handle::init(index, || Ok(Origin::Memory(InMemory::opened(&AnyImage::open_unchecked(bytes?)?))))
}

/// Verifies and opens an image in the `size` bytes at `offset` of a flash that is read by a
/// callback. It finds an image that begins there, or the one that a store left at either end of
/// them. `context` is only passed on to `read`, and may be null.
///
/// A call in which a read fails gives FARWALK_ERR_READ and no answer, and may be made again. Once a
/// store has erased the image, the index gives FARWALK_ERR_STALE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_flash(
    index: Option<&mut Index>,
    read: ReadFn,
    context: *mut c_void,
    offset: u32,
    size: u32,
) -> Status {
    handle::init(index, || {
        let mut image = Driver::read_only(read, context, offset, size)?.image();
        while image.step(u32::MAX).is_pending() {}
        image.found()?;
        Ok(Origin::Flash(InFlash::new(image)))
    })
}

/// Opens an image as farwalk_image_open_flash does, but leaves all the work to
/// farwalk_image_verify_step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_flash_in_steps(
    index: Option<&mut Index>,
    read: ReadFn,
    context: *mut c_void,
    offset: u32,
    size: u32,
) -> Status {
    handle::init(index, || {
        let image = Driver::read_only(read, context, offset, size)?.image();
        Ok(Origin::Flash(InFlash::new(image)))
    })
}

/// Verifies an image from its beginning, as opening does. If it is damaged, the index has failed. A
/// built map has no checksum, and gives FARWALK_ERR_INVALID.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_image_verify(mut index: Option<&mut Index>) -> Status {
    let mut status = verify_step(index.as_deref_mut(), /* restart */ true, u32::MAX);
    while status == FARWALK_PENDING {
        status = verify_step(index.as_deref_mut(), /* restart */ false, u32::MAX);
    }
    status
}

/// Takes a step of farwalk_image_verify, over 4 bytes for each unit of the budget. After the last
/// step or a failed read, the next step begins again. An index that is read by a callback answers
/// nothing until the last step, but a copy of it from before the first step does.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_image_verify_step(index: Option<&mut Index>, budget: u32) -> Status {
    verify_step(index, /* restart */ false, budget)
}

fn verify_step(index: Option<&mut Index>, restart: bool, budget: u32) -> Status {
    match handle::update_or_fail(index, |origin| origin.verify_step(restart, budget)) {
        Ok(status) | Err(status) => status,
    }
}
