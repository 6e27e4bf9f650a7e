//! An image region that is mapped into memory.

use embedded_storage::nor_flash::{ErrorType, NorFlashErrorKind, ReadNorFlash};

unsafe extern "C" {
    static mut _image_start: u8;
    static mut _image_end: u8;
}

/// The memory that the board's `memory.x` sets aside for an image.
#[derive(Clone, Copy)]
pub struct Region(());

impl Region {
    /// A driver that writes to the region must make the only `Region`, and keep it to itself.
    pub(crate) fn new() -> Self {
        Self(())
    }

    /// The region as plain memory.
    pub fn into_bytes(self) -> &'static [u8] {
        // SAFETY: the region is readable, and a driver that writes is consumed when it calls this.
        unsafe { core::slice::from_raw_parts(self.pointer_to(0), self.capacity()) }
    }

    pub(crate) fn pointer_to(&self, offset: u32) -> *mut u8 {
        (&raw mut _image_start).wrapping_add(offset as usize)
    }
}

impl ErrorType for Region {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Region {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        embedded_storage::nor_flash::check_read(self, offset, bytes.len())?;
        for (offset, byte) in (offset..).zip(bytes) {
            // SAFETY: the byte is inside the region. The read is volatile, since erasing changes
            // memory in a way that the compiler cannot see.
            *byte = unsafe { self.pointer_to(offset).read_volatile() };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        (&raw const _image_end).addr() - (&raw const _image_start).addr()
    }
}
