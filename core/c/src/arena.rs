//! Detects the use of an arena that has been given to something else since.
//!
//! C has no borrow checker, so the arena itself says who may use it. Its first word is a *stamp*,
//! much like a generation counter, and each user remembers the stamp that it wrote:
//!
//! - Work under way writes its handle's address, which no other handle has meanwhile.
//! - Finished work writes a digest of its result, since the same handle may begin again.

use core::ptr::{self, NonNull};

use crate::pointers::array_mut;
use crate::status::{FARWALK_ERR_STALE, Status};

pub(crate) const STAMP_BYTES: u64 = size_of::<u32>() as u64;

/// A handle's right to an arena, which lasts while the arena bears its stamp.
#[derive(Clone, Copy)]
pub(crate) struct Lease {
    /// The arena's first word, unless the arena is empty.
    stamp_word: Option<NonNull<u32>>,
    stamp: u32,
}

impl Lease {
    /// Ends every earlier lease of an arena of `size` bytes, and returns the words after the stamp.
    /// They may be uninitialised, since the core reads none that it has not written.
    ///
    /// # Safety
    ///
    /// The rule of [`array_mut`] must hold for as long as the lease or the words are in use.
    pub(crate) unsafe fn take(
        first: *mut u32,
        size: usize,
        stamp: u32,
    ) -> Result<(Self, &'static mut [u32]), Status> {
        // SAFETY: the caller's promise.
        let mut words = unsafe { array_mut(first, size / size_of::<u32>()) }?;
        let stamp_word = words.split_off_first_mut().and(NonNull::new(first));
        let mut lease = Self { stamp_word, stamp };
        lease.restamp(stamp);
        Ok((lease, words))
    }

    /// Writes another stamp. That ends every copy of this lease which has the old one.
    pub(crate) fn restamp(&mut self, stamp: u32) {
        self.stamp = stamp;
        if let Some(word) = self.stamp_word {
            // SAFETY: the promise made to `take`.
            unsafe { word.write(stamp) };
        }
    }

    /// Fails if the arena has been leased again.
    pub(crate) fn check(self) -> Result<(), Status> {
        // SAFETY: the promise made to `take`.
        let is_kept = self.stamp_word.is_none_or(|word| unsafe { word.read() } == self.stamp);
        if is_kept { Ok(()) } else { Err(FARWALK_ERR_STALE) }
    }
}

/// The stamp for the work that a handle is about to begin.
pub(crate) fn stamp_of<T>(handle: Option<&T>) -> u32 {
    handle.map_or(0, |handle| ptr::from_ref(handle).addr() as u32)
}

/// Ends every lease of an arena, and returns all its words for a server. A server needs no stamp,
/// since its indexes ask it whether they are stale.
///
/// # Safety
///
/// The rule of [`Lease::take`] must hold.
pub(crate) unsafe fn take_whole(
    first: *mut u32,
    size: usize,
) -> Result<&'static mut [u32], Status> {
    // SAFETY: the caller's promise.
    unsafe {
        // This lease is dropped at once. It is taken only to overwrite the old stamp.
        Lease::take(first, size, 0)?;
        array_mut(first, size / size_of::<u32>())
    }
}
