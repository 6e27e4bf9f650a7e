//! Converts between C's conventions and Rust's: arrays, output pointers and status codes.

use core::mem::MaybeUninit;
use core::slice;

use farwalk_core::Progress;

use crate::status::{
    FARWALK_ERR_INVALID, FARWALK_ERR_MISALIGNED, FARWALK_ERR_NULL, FARWALK_OK, FARWALK_PENDING,
    Status,
};

/// Writes the result of `work` through a call's output pointer, or zero if it fails.
pub(crate) fn write_output<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Result<T, Status>,
) -> Status {
    let Some(out) = out else { return FARWALK_ERR_NULL };
    let out = out.write(T::default());
    status(work().map(|result| *out = result))
}

/// The code that a call returns for this outcome.
pub(crate) fn status(outcome: Result<(), Status>) -> Status {
    outcome.err().unwrap_or(FARWALK_OK)
}

/// Makes a step that is not the last into `FARWALK_PENDING`, which `?` passes on as it does an
/// error.
pub(crate) fn ok_or_pending(progress: Progress) -> Result<(), Status> {
    if progress.is_done() { Ok(()) } else { Err(FARWALK_PENDING) }
}

/// The slice for an array that C passes in.
///
/// # Safety
///
/// Unless it is null, `first` points to `len` elements that do not change during `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, len: usize) -> Result<&'a [T], Status> {
    check(first, len)?;
    // SAFETY: the caller's promise, and the check.
    Ok(unsafe { slice::from_raw_parts(first, len) })
}

/// The slice for an array that a call writes to.
///
/// # Safety
///
/// Unless it is null, `first` points to `len` elements that nothing else uses during `'a`.
pub(crate) unsafe fn array_mut<'a, T>(first: *mut T, len: usize) -> Result<&'a mut [T], Status> {
    check(first, len)?;
    // SAFETY: the caller's promise, and the check.
    Ok(unsafe { slice::from_raw_parts_mut(first, len) })
}

/// Checks those requirements of a slice that can be tested from a pointer and a length.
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
