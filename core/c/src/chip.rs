//! A read callback, as the core's flash driver.

use core::ffi::{c_int, c_void};
use core::ops::Range;

use farwalk_core::embedded_storage::nor_flash::{
    ErrorType, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};

use crate::status::{FARWALK_ERR_NULL, Status};

/// Reads `size` bytes at `offset` of a flash into `buffer`, and returns 0. Any other value says
/// that the read failed. A read has 1 to 64 bytes at any offset, and the buffer is aligned to 4.
pub type ReadFn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        offset: u32,
        buffer: *mut c_void,
        size: usize,
    ) -> c_int,
>;

#[derive(Clone, Copy)]
pub(crate) struct Chip {
    read: unsafe extern "C" fn(*mut c_void, u32, *mut c_void, usize) -> c_int,
    context: *mut c_void,
}

impl Chip {
    /// # Safety
    ///
    /// `read` does what its type says with this `context`, for as long as the chip is in use.
    pub(crate) unsafe fn new(read: ReadFn, context: *mut c_void) -> Result<Self, Status> {
        Ok(Self { read: read.ok_or(FARWALK_ERR_NULL)?, context })
    }
}

pub(crate) fn region(offset: u32, size: u32) -> Range<u32> {
    offset..offset.saturating_add(size)
}

#[derive(Debug)]
pub(crate) struct ReadFailed;

impl NorFlashError for ReadFailed {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}

impl ErrorType for Chip {
    type Error = ReadFailed;
}

impl ReadNorFlash for Chip {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), ReadFailed> {
        // SAFETY: the promise made to `new`.
        match unsafe { (self.read)(self.context, offset, bytes.as_mut_ptr().cast(), bytes.len()) } {
            0 => Ok(()),
            _ => Err(ReadFailed),
        }
    }

    /// The region sets the limit.
    fn capacity(&self) -> usize {
        usize::MAX
    }
}
