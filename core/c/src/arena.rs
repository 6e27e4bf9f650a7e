//! C cannot say who has borrowed an arena, so the arena says it: its first word is a stamp, which
//! changes whenever the arena is begun again.

use core::ptr::NonNull;

use crate::pointers::array_mut;
use crate::status::{FARWALK_ERR_STALE, Status};

pub(crate) const STAMP_BYTES: u64 = size_of::<u32>() as u64;

/// A struct's right to an arena, which lasts while the arena bears its stamp.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    /// An arena of no words has none.
    word: Option<NonNull<u32>>,
    stamp: u32,
}

impl Claim {
    /// Ends every earlier claim, and gives the words behind the stamp. The core reads none that it
    /// has not written. The `size` is in bytes, so a count of words by mistake does no harm.
    ///
    /// # Safety
    ///
    /// As [`array_mut`], for as long as the claim or the words are in use.
    pub(crate) unsafe fn take(
        first: *mut u32,
        size: usize,
        stamp: u32,
    ) -> Result<(Self, &'static mut [u32]), Status> {
        // SAFETY: the caller's promise.
        let mut words = unsafe { array_mut(first, size / size_of::<u32>()) }?;
        let mut claim = Self { word: words.split_off_first_mut().and(NonNull::new(first)), stamp };
        claim.restamp(stamp);
        Ok((claim, words))
    }

    /// Work under way bears its struct's address, which no other has meanwhile. Finished work bears
    /// a digest of what it holds, since the same struct may begin again.
    pub(crate) fn restamp(&mut self, stamp: u32) {
        self.stamp = stamp;
        // SAFETY: the promise made to `take`.
        self.word.inspect(|word| unsafe { word.write(stamp) });
    }

    pub(crate) fn check(self) -> Result<(), Status> {
        // SAFETY: the promise made to `take`.
        let is_kept = self.word.is_none_or(|word| unsafe { word.read() } == self.stamp);
        if is_kept { Ok(()) } else { Err(FARWALK_ERR_STALE) }
    }
}

/// Ends every claim, and gives all the words to a server, whose indexes ask it and not the arena.
///
/// # Safety
///
/// As [`Claim::take`].
pub(crate) unsafe fn take_over(first: *mut u32, size: usize) -> Result<&'static mut [u32], Status> {
    // SAFETY: the caller's promise.
    unsafe { Claim::take(first, size, 0).and_then(|_| array_mut(first, size / size_of::<u32>())) }
}

pub(crate) fn address_of<T>(user: &Option<&mut T>) -> u32 {
    user.as_deref().map_or(0, |user| core::ptr::from_ref(user).addr() as u32)
}
