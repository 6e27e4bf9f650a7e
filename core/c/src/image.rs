//! Opening and verifying images.

use core::ffi::c_void;

use farwalk_core::{AnyImage, FlashError, FlashImage};

use crate::fault::{Fault, flash_status};
use crate::flash::{Flash, ReadFn};
use crate::index::{Index, Origin, Question};
use crate::opaque;
use crate::pointers::array;
use crate::status::*;

/// Verifies and opens the image at the front of `size` bytes of RAM or mapped flash, in either
/// format. They must be aligned to 4, as `farwalk pack --c-array` has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    opaque::set(index, || Ok(Origin::image(AnyImage::open(unsafe { array(bytes.cast(), size) }?)?)))
}

/// As farwalk_image_open, but it leaves the verification to farwalk_image_verify_step. The index
/// answers nothing before the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_in_steps(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    opaque::set(index, || {
        // SAFETY: the header's rules.
        let bytes = unsafe { array(bytes.cast(), size) }?;
        Ok(Origin::Image { bytes, opening: Some(AnyImage::open_in_steps(bytes)?), opened: None })
    })
}

/// As farwalk_image_open in constant time, for an image that is compiled in. It checks only the
/// header: a damaged image gives wrong answers, though no query hangs or reads outside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_unchecked(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    opaque::set(index, || Ok(Origin::image(AnyImage::open_unchecked(bytes?)?)))
}

/// As farwalk_image_open, for the `size` bytes at `offset` of a flash that is read by a callback.
/// It finds an image that begins there, or the one that a store left at either end of them.
/// `context` is only passed on to `read`, and may be null.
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
    opaque::set(index, || {
        let mut image = Flash::read_only(read, context, offset, size)?;
        while image.step(u32::MAX).is_pending() {}
        image.found()?;
        Ok(Origin::in_flash(image))
    })
}

/// As farwalk_image_open_flash, but it leaves all the work to farwalk_image_verify_step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_flash_in_steps(
    index: Option<&mut Index>,
    read: ReadFn,
    context: *mut c_void,
    offset: u32,
    size: u32,
) -> Status {
    opaque::set(index, || Ok(Origin::in_flash(Flash::read_only(read, context, offset, size)?)))
}

/// Verifies an image from its beginning, as opening does. If it is damaged, the index has failed. A
/// built map has no checksum, and gives FARWALK_ERR_INVALID.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_image_verify(mut index: Option<&mut Index>) -> Status {
    let mut status = verify(index.as_deref_mut(), true, u32::MAX);
    while status == FARWALK_PENDING {
        status = verify(index.as_deref_mut(), false, u32::MAX);
    }
    status
}

/// Takes a step of farwalk_image_verify, over 4 bytes for each unit of the budget. After the last
/// step or a failed read, the next begins again. An index behind a callback answers nothing
/// meanwhile, but a copy of it does.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_image_verify_step(index: Option<&mut Index>, budget: u32) -> Status {
    verify(index, false, budget)
}

fn verify(index: Option<&mut Index>, is_anew: bool, budget: u32) -> Status {
    let stepped = opaque::update(index, |origin| match origin {
        Origin::Flash { image, verify, .. } => verify(image, is_anew, budget),
        Origin::Image { bytes, opening, opened } => {
            let mut begun = match opening.take() {
                Some(begun) if !is_anew => begun,
                _ => AnyImage::open_in_steps(bytes)?,
            };
            match begun.step(budget)? {
                Some(image) => *opened = Some((image.index(), image.version())),
                None => *opening = Some(begun),
            }
            Ok(if opening.is_some() { FARWALK_PENDING } else { FARWALK_OK })
        }
        _ => Ok(FARWALK_ERR_INVALID),
    });
    stepped.unwrap_or_else(|failure| failure)
}

/// A status leaves the index as it is, and a fault ends it.
pub(crate) type Verify = fn(&mut FlashImage<Flash>, bool, u32) -> Result<Status, Fault>;

impl Origin {
    fn image(image: AnyImage<'static>) -> Self {
        Self::Image {
            bytes: image.bytes(),
            opening: None,
            opened: Some((image.index(), image.version())),
        }
    }

    fn in_flash(image: FlashImage<Flash>) -> Self {
        let verify: Verify = |image, is_anew, budget| {
            if is_anew || !matches!(image.found(), Err(FlashError::Searching)) {
                *image = image.flash_mut().image();
            }
            let _ = image.step(budget);
            match image.found() {
                Ok(_) => Ok(FARWALK_OK),
                Err(FlashError::Searching) => Ok(FARWALK_PENDING),
                Err(FlashError::Read) => Ok(FARWALK_ERR_READ),
                Err(error) => Err(error.into()),
            }
        };
        let lend = |image: &FlashImage<Flash>, question: Question<'_>| {
            { *image }.with_index(|index| question(&index)).map_err(flash_status)?
        };
        Self::Flash { image, verify, lend }
    }
}
