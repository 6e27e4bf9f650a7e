//! C's arrays and results, in Rust's terms.

use core::mem::MaybeUninit;
use core::slice;

use farwalk_core::Progress;

use crate::status::{
    FARWALK_ERR_INVALID, FARWALK_ERR_MISALIGNED, FARWALK_ERR_NULL, FARWALK_OK, FARWALK_PENDING,
    Status,
};

/// Stores what `work` comes to, or zero if it fails.
#[inline(always)]
pub(crate) fn give<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Result<T, Status>,
) -> Status {
    let Some(out) = out else { return FARWALK_ERR_NULL };
    let out = out.write(T::default());
    status(work().map(|result| *out = result))
}

pub(crate) fn status(outcome: Result<(), Status>) -> Status {
    outcome.err().unwrap_or(FARWALK_OK)
}

/// To C, a step that is not the last ends as an error does: with a status other than `FARWALK_OK`.
pub(crate) fn pending(progress: Progress) -> Result<(), Status> {
    if progress.is_done() { Ok(()) } else { Err(FARWALK_PENDING) }
}

/// # Safety
///
/// Unless it is null, `first` points to `len` elements that do not change during `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, len: usize) -> Result<&'a [T], Status> {
    check(first, len)?;
    // SAFETY: the caller's promise, and the check.
    Ok(unsafe { slice::from_raw_parts(first, len) })
}

/// # Safety
///
/// Unless it is null, `first` points to `len` elements that nothing else uses during `'a`.
pub(crate) unsafe fn array_mut<'a, T>(first: *mut T, len: usize) -> Result<&'a mut [T], Status> {
    check(first, len)?;
    // SAFETY: the caller's promise, and the check.
    Ok(unsafe { slice::from_raw_parts_mut(first, len) })
}

fn check<T>(first: *const T, len: usize) -> Result<(), Status> {
    if first.is_null() {
        Err(FARWALK_ERR_NULL)
    } else if !first.is_aligned() {
        Err(FARWALK_ERR_MISALIGNED)
    } else if len > isize::MAX as usize / size_of::<T>() {
        Err(FARWALK_ERR_INVALID)
    } else {
        Ok(())
    }
}
