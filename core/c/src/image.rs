//! Opening and verifying images.

use core::ffi::c_void;

use farwalk_core::{AnyImage, Checksum, FlashError, FlashImage};

use crate::chip::{self, Chip, ReadFn};
use crate::index::{self, Index, Source, State};
use crate::opaque;
use crate::pointers::{array, pending, status};
use crate::status::{FARWALK_ERR_INVALID, FARWALK_ERR_READ, FARWALK_PENDING, Status};

/// Opens the image at the front of `size` bytes of RAM or mapped flash, in either format. They
/// must be aligned to 4, as `farwalk pack --c-array` has them.
///
/// This checks only the header, in constant time. An image that is damaged further in gives wrong
/// answers until it is verified, but no query then hangs or reads outside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open(
    index: Option<&mut Index>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    index::open(index, || {
        // SAFETY: the header's rules.
        let bytes = unsafe { array(bytes.cast(), size) }?;
        Ok(Source::image(AnyImage::open(bytes)?))
    })
}

/// As farwalk_image_open, for a flash that is not mapped. The image begins at `offset`, which need
/// not be aligned, and nothing is read beyond `size` bytes from there. `context` is only passed on
/// to `read`, and may be null.
///
/// A call in which a read fails gives FARWALK_ERR_READ and no answer, and may be made again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_image_open_flash(
    index: Option<&mut Index>,
    read: ReadFn,
    context: *mut c_void,
    offset: u32,
    size: u32,
) -> Status {
    index::open(index, || {
        // SAFETY: the header's rules.
        let mut chip = unsafe { Chip::new(read, context) }?;
        Ok(Source::in_flash(FlashImage::open(&mut chip, chip::region(offset, size))?, chip))
    })
}

/// Reads the whole image, and compares its checksum. If that is wrong, the index has failed with
/// FARWALK_ERR_DAMAGED. A map that was built here has none, and gives FARWALK_ERR_INVALID.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_image_verify(mut index: Option<&mut Index>) -> Status {
    if let Ok(state) = opaque::get_mut(index.as_deref_mut()) {
        state.checksum = Checksum::new();
    }
    loop {
        match farwalk_image_verify_step(index.as_deref_mut(), u32::MAX) {
            FARWALK_PENDING => {}
            ended => return ended,
        }
    }
}

/// Takes a step of farwalk_image_verify, over 4 bytes for each unit of the budget. After the last
/// step, the next begins again.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_image_verify_step(index: Option<&mut Index>, budget: u32) -> Status {
    let stepped = opaque::update(index, |State { source, checksum }| {
        // The inner errors leave the index as it is.
        let progress = match source {
            Source::Memory { image: None, .. } => return Ok(Err(FARWALK_ERR_INVALID)),
            Source::Memory { image: Some(image), .. } => image.verify_step(checksum, budget)?,
            Source::Flash { image, chip, .. } => match image.verify_step(chip, checksum, budget) {
                Err(FlashError::Read(_)) => return Ok(Err(FARWALK_ERR_READ)),
                stepped => stepped?,
            },
        };
        if progress.is_done() {
            *checksum = Checksum::new();
        }
        Ok(pending(progress))
    });
    status(stepped.flatten())
}
