//! Callbacks, as the core's flash driver.

use core::ffi::{c_int, c_void};
use core::ops::Range;

use farwalk_core::embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash,
};
use farwalk_core::wire::Accept;
use farwalk_core::{FlashImage, Store as CoreStore};

use crate::fault::Fault;
use crate::index::{self, AnyIndex, Index};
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

/// A region of flash that keeps an image, and takes new ones. `program` and `erase` return 0 once
/// they have finished, or any other value if they failed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Flash {
    pub read: ReadFn,
    /// Writes whole words that are erased, at most 32 bytes, from bytes that are aligned to 4.
    pub program: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            offset: u32,
            bytes: *const c_void,
            size: usize,
        ) -> c_int,
    >,
    /// Erases the sector that begins at `offset`.
    pub erase: Option<unsafe extern "C" fn(context: *mut c_void, offset: u32) -> c_int>,
    /// Says whether the firmware wants a new image, which has verified. If not, the old one stays.
    /// Only ask `index`, and do not act yet: if a read fails meanwhile, this verdict is dropped.
    pub accept: Option<unsafe extern "C" fn(context: *mut c_void, index: *const Index) -> bool>,
    /// It is only passed on to the callbacks, and may be null.
    pub context: *mut c_void,
    /// Where the region begins. It is made of whole sectors.
    pub offset: u32,
    pub size: u32,
    /// The least that the flash writes at once: 1 to 32 bytes.
    pub word_size: u32,
    /// The least that it erases at once.
    pub sector_size: u32,
}

impl Flash {
    /// The image in a flash that is only read. Its search has not begun.
    pub(crate) fn read_only(
        read: ReadFn,
        context: *mut c_void,
        offset: u32,
        size: u32,
    ) -> Result<FlashImage<Self>, Status> {
        read.ok_or(FARWALK_ERR_NULL)?;
        Ok(Self { read, context, offset, size, ..Self::default() }.image())
    }

    pub(crate) fn image(self) -> FlashImage<Self> {
        FlashImage::new(self, self.region())
    }

    pub(crate) fn store(self) -> Result<CoreStore<Self>, Fault> {
        self.read.and(self.program).and(self.erase).and(self.accept).ok_or(FARWALK_ERR_NULL)?;
        Ok(CoreStore::with_geometry(self, self.region(), self.word_size, self.sector_size)?)
    }

    fn region(&self) -> Range<u32> {
        self.offset..self.offset.saturating_add(self.size)
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let first = bytes.as_mut_ptr().cast();
        // SAFETY: the header's rules.
        outcome(self.read.map(|read| unsafe { read(self.context, offset, first, bytes.len()) }))
    }

    /// The region sets the limit.
    fn capacity(&self) -> usize {
        usize::MAX
    }
}

impl NorFlash for Flash {
    // The store is told the real sizes.
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 1;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        (from..to).step_by(self.sector_size.max(1) as usize).try_for_each(|offset| {
            // SAFETY: the header's rules.
            outcome(self.erase.map(|erase| unsafe { erase(self.context, offset) }))
        })
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let (first, size) = (bytes.as_ptr().cast(), bytes.len());
        // SAFETY: the header's rules.
        outcome(self.program.map(|program| unsafe { program(self.context, offset, first, size) }))
    }
}

impl Accept for Flash {
    fn accepts(&mut self, index: &AnyIndex<'_>) -> bool {
        let Some(accept) = self.accept else { return false };
        // SAFETY: the header's rules.
        index::show(index, |index| unsafe { accept(self.context, index) })
    }
}

fn outcome(returned: Option<c_int>) -> Result<(), NorFlashErrorKind> {
    if returned == Some(0) { Ok(()) } else { Err(NorFlashErrorKind::Other) }
}
