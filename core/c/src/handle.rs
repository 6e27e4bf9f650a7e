//! Keeps a Rust value inside a struct that C owns: an opaque *handle*.
//!
//! A handle holds a tag, and then either its state or the fault that ended it:
//!
//! | The handle is | Its tag | Calls on it return |
//! |---|---|---|
//! | Zeroed, or in the middle of a call | 0 | `FARWALK_ERR_NOT_READY` |
//! | Working | `T::TAG` | Their own result |
//! | Failed | `T::TAG` | The fault's status, until the next [`init`] |
//!
//! All casts between a handle and its contents are in this file.

use core::mem::MaybeUninit;
use core::ptr;

use crate::fault::Fault;
use crate::status::{FARWALK_ERR_NOT_READY, FARWALK_ERR_NULL, FARWALK_OK, Status};

/// A struct of the header whose fields only reserve memory.
pub(crate) trait Handle: Sized {
    /// What the handle holds while it works.
    type State;

    /// The handle's first word, once it is set up. No two types have the same tag.
    const TAG: [u8; 4];
}

type StateOrFault<T> = Result<<T as Handle>::State, Fault>;

/// What the memory of a handle really holds.
#[repr(C)]
struct Contents<T: Handle> {
    tag: u32,
    /// The value is initialised whenever the tag is set.
    value: MaybeUninit<StateOrFault<T>>,
}

impl<T: Handle> Contents<T> {
    /// Every cast uses this constant, so contents that do not fit their handle do not compile.
    const TAG: u32 = {
        assert!(size_of::<Self>() <= size_of::<T>(), "the state has outgrown its frozen size");
        assert!(align_of::<Self>() <= align_of::<T>());
        u32::from_le_bytes(T::TAG)
    };
}

/// Sets a handle up, whatever it held. If `make` fails, so does the handle.
pub(crate) fn init<T: Handle>(
    handle: Option<&mut T>,
    make: impl FnOnce() -> Result<T::State, Fault>,
) -> Status {
    let Some(handle) = handle else { return FARWALK_ERR_NULL };
    let write_value = |value: &mut MaybeUninit<StateOrFault<T>>| match value.write(make()) {
        Ok(_) => FARWALK_OK,
        Err(fault) => fault.status,
    };
    // SAFETY: the closure initialises the value.
    unsafe { while_untagged(handle, write_value) }
}

/// The state of a handle that works.
pub(crate) fn get<T: Handle>(handle: Option<&T>) -> Result<&T::State, Status> {
    state_or_fault(handle)?.as_ref().map_err(|fault| fault.status)
}

/// Why a handle cannot be used. If it can, the fault's status is `FARWALK_OK`.
pub(crate) fn fault<T: Handle>(handle: Option<&T>) -> Fault {
    match state_or_fault(handle) {
        Ok(Ok(_)) => FARWALK_OK.into(),
        Ok(Err(fault)) => *fault,
        Err(status) => status.into(),
    }
}

/// Changes a handle's state. The handle goes on working, even if `change` fails.
pub(crate) fn update<T: Handle, R>(
    handle: Option<&mut T>,
    change: impl FnOnce(&mut T::State) -> Result<R, Status>,
) -> Result<R, Status> {
    update_or_fail(handle, |state| Ok(change(state))).flatten()
}

/// Changes a handle's state. If `change` fails, the handle keeps that fault in place of its state.
pub(crate) fn update_or_fail<T: Handle, R>(
    handle: Option<&mut T>,
    change: impl FnOnce(&mut T::State) -> Result<R, Fault>,
) -> Result<R, Status> {
    let handle = handle.ok_or(FARWALK_ERR_NULL)?;
    state_or_fault(Some(handle))?;
    let change_value = |value: &mut MaybeUninit<StateOrFault<T>>| {
        // SAFETY: `state_or_fault` has found the tag, so the value is initialised.
        let value = unsafe { value.assume_init_mut() };
        let state = value.as_mut().map_err(|fault| fault.status)?;
        change(state).map_err(|fault| {
            *value = Err(fault);
            fault.status
        })
    };
    // SAFETY: the value is initialised, and the closure leaves it so.
    unsafe { while_untagged(handle, change_value) }
}

/// What a handle holds. It fails if the handle is null or has no tag.
fn state_or_fault<T: Handle>(handle: Option<&T>) -> Result<&StateOrFault<T>, Status> {
    let handle = handle.ok_or(FARWALK_ERR_NULL)?;
    // SAFETY: the contents fit, and the header asks for a struct that is zeroed or was set up.
    let contents = unsafe { &*ptr::from_ref(handle).cast::<Contents<T>>() };
    if contents.tag != Contents::<T>::TAG {
        return Err(FARWALK_ERR_NOT_READY);
    }
    // SAFETY: the tag is set, so the value is initialised.
    Ok(unsafe { contents.value.assume_init_ref() })
}

/// Clears the tag during `work`, and then sets it. So a callback that uses the same handle, or that
/// leaves by `longjmp`, cannot meet a state that is half changed.
///
/// # Safety
///
/// The value must be initialised when `work` returns.
unsafe fn while_untagged<T: Handle, R>(
    handle: &mut T,
    work: impl FnOnce(&mut MaybeUninit<StateOrFault<T>>) -> R,
) -> R {
    let contents = ptr::from_mut(handle).cast::<Contents<T>>();
    // SAFETY: the contents fit. The writes are volatile, or the compiler would drop the first: it
    // cannot know that a callback may read the tag.
    unsafe {
        (&raw mut (*contents).tag).write_volatile(0);
        let result = work(&mut (*contents).value);
        (&raw mut (*contents).tag).write_volatile(Contents::<T>::TAG);
        result
    }
}
