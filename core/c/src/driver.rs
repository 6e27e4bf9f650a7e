//! Makes C's flash callbacks into an `embedded-storage` driver for the core.

use core::ffi::{c_int, c_void};
use core::ops::Range;

use farwalk_core::FlashImage;
use farwalk_core::embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash,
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

/// C's callbacks, and the region that they reach. Read-only flash has this type too, with no
/// `program` or `erase`, so that the core's code for reading is linked once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Driver {
    pub(crate) read: ReadFn,
    pub(crate) program:
        Option<unsafe extern "C" fn(*mut c_void, u32, *const c_void, usize) -> c_int>,
    pub(crate) erase: Option<unsafe extern "C" fn(*mut c_void, u32) -> c_int>,
    pub(crate) context: *mut c_void,
    /// Where the region begins.
    pub(crate) offset: u32,
    /// The size of the region, in bytes.
    pub(crate) size: u32,
    pub(crate) sector_size: u32,
}

impl Driver {
    pub(crate) fn read_only(
        read: ReadFn,
        context: *mut c_void,
        offset: u32,
        size: u32,
    ) -> Result<Self, Status> {
        read.ok_or(FARWALK_ERR_NULL)?;
        Ok(Self { read, context, offset, size, ..Self::default() })
    }

    pub(crate) fn region(&self) -> Range<u32> {
        self.offset..self.offset.saturating_add(self.size)
    }

    /// The image in the region, whose search has not begun.
    pub(crate) fn image(self) -> FlashImage<Self> {
        FlashImage::new(self, self.region())
    }
}

impl ErrorType for Driver {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let read = self.read.ok_or(NorFlashErrorKind::Other)?;
        // SAFETY: the header's rules.
        outcome(unsafe { read(self.context, offset, bytes.as_mut_ptr().cast(), bytes.len()) })
    }

    /// C does not say how large the chip is, so only the region sets a limit.
    fn capacity(&self) -> usize {
        usize::MAX
    }
}

impl NorFlash for Driver {
    // The real sizes are known only at run time, and go to `Store::with_geometry`.
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 1;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        let erase = self.erase.ok_or(NorFlashErrorKind::Other)?;
        for sector in (from..to).step_by(self.sector_size.max(1) as usize) {
            // SAFETY: the header's rules.
            outcome(unsafe { erase(self.context, sector) })?;
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let program = self.program.ok_or(NorFlashErrorKind::Other)?;
        // SAFETY: the header's rules.
        outcome(unsafe { program(self.context, offset, bytes.as_ptr().cast(), bytes.len()) })
    }
}

fn outcome(returned: c_int) -> Result<(), NorFlashErrorKind> {
    if returned == 0 { Ok(()) } else { Err(NorFlashErrorKind::Other) }
}
