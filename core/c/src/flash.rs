//! `farwalk_flash`, in which C describes a writable flash. A store is made from it, and so is the
//! `Acceptor`, which asks the firmware whether it wants a new image.

use core::ffi::{c_int, c_void};

use farwalk_core::Store as CoreStore;
use farwalk_core::wire::Accept;

use crate::driver::{Driver, ReadFn};
use crate::fault::Fault;
use crate::index::{self, Index};
use crate::origin::AnyIndex;
use crate::status::FARWALK_ERR_NULL;

/// A region of flash that keeps an image, and takes new ones. `program` and `erase` return 0 once
/// they have finished, or any other value if they failed.
#[repr(C)]
pub struct Flash {
    pub read: ReadFn,
    /// Writes whole words that are erased, from bytes that are aligned to 4. A call has at most 32
    /// bytes. If `word_size` is a power of two, it never crosses the end of a 256-byte page.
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
    /// Says whether the firmware wants a new image, which has been verified. If not, the old one
    /// stays. Only query `index`, and do not act yet: if a read fails meanwhile, this verdict is
    /// dropped.
    pub accept: Option<unsafe extern "C" fn(context: *mut c_void, index: *const Index) -> bool>,
    /// This is only passed on to the callbacks, and may be null.
    pub context: *mut c_void,
    /// Where the region begins. The region is whole sectors, and an update may erase any of them.
    pub offset: u32,
    /// The size of the region, in bytes.
    pub size: u32,
    /// The least that the flash writes at once: 1 to 32 bytes.
    pub word_size: u32,
    /// The least that the flash erases at once.
    pub sector_size: u32,
}

impl Flash {
    /// A store in the region, whose search has not begun.
    pub(crate) fn store(&self) -> Result<CoreStore<Driver>, Fault> {
        let Self { read, program, erase, context, offset, size, sector_size, .. } = *self;
        read.and(program).and(erase).ok_or(FARWALK_ERR_NULL)?;
        let driver = Driver { read, program, erase, context, offset, size, sector_size };
        Ok(CoreStore::with_geometry(driver, driver.region(), self.word_size, sector_size)?)
    }

    pub(crate) fn acceptor(&self) -> Result<Acceptor, Fault> {
        Ok(Acceptor { accept: self.accept.ok_or(FARWALK_ERR_NULL)?, context: self.context })
    }
}

/// Asks the `accept` callback about a new image.
pub(crate) struct Acceptor {
    accept: unsafe extern "C" fn(*mut c_void, *const Index) -> bool,
    context: *mut c_void,
}

impl Accept for Acceptor {
    fn accepts(&mut self, index: &AnyIndex<'_>) -> bool {
        // SAFETY: the header's rules.
        index::show(index, |handle| unsafe { (self.accept)(self.context, handle) })
    }
}
