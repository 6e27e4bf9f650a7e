//! Keeps a Rust value in a struct that C owns.

use core::mem::MaybeUninit;
use core::ptr;

use crate::fault::Fault;
use crate::status::{FARWALK_ERR_NOT_READY, FARWALK_ERR_NULL, FARWALK_OK, Status};

/// A struct of the header whose fields only reserve memory.
pub(crate) trait Opaque: Sized {
    /// What it holds, until it fails.
    type State;

    /// Its first word once it has been set up. No two types have the same.
    const TAG: [u8; 4];
}

#[repr(C)]
struct Contents<T: Opaque> {
    tag: u32,
    state: MaybeUninit<Result<T::State, Fault>>,
}

impl<T: Opaque> Contents<T> {
    const TAG: u32 = {
        assert!(size_of::<Self>() <= size_of::<T>(), "the state has outgrown its frozen size");
        assert!(align_of::<Self>() <= align_of::<T>());
        u32::from_le_bytes(T::TAG)
    };
}

/// Sets a struct up, whatever it held.
#[inline(always)] // The state is then made in place.
pub(crate) fn set<T: Opaque>(
    opaque: Option<&mut T>,
    make: impl FnOnce() -> Result<T::State, Fault>,
) -> Status {
    let Some(opaque) = opaque else { return FARWALK_ERR_NULL };
    let contents = ptr::from_mut(opaque).cast::<Contents<T>>();
    // SAFETY: the contents fit, and the tag is written with the state that it vouches for.
    let state = unsafe {
        (*contents).tag = Contents::<T>::TAG;
        (*contents).state.write(make())
    };
    state.as_ref().map_or_else(|fault| fault.status, |_| FARWALK_OK)
}

/// What a struct holds, or why it has failed.
pub(crate) fn outcome<T: Opaque>(opaque: Option<&T>) -> Result<&Result<T::State, Fault>, Status> {
    // SAFETY: the contents fit, and the header asks for a struct that is zeroed or was set up.
    let contents =
        unsafe { &*ptr::from_ref(opaque.ok_or(FARWALK_ERR_NULL)?).cast::<Contents<T>>() };
    if contents.tag != Contents::<T>::TAG {
        return Err(FARWALK_ERR_NOT_READY);
    }
    // SAFETY: only `set` writes the tag.
    Ok(unsafe { contents.state.assume_init_ref() })
}

pub(crate) fn outcome_mut<T: Opaque>(
    opaque: Option<&mut T>,
) -> Result<&mut Result<T::State, Fault>, Status> {
    let opaque = opaque.ok_or(FARWALK_ERR_NULL)?;
    outcome(Some(opaque))?;
    // SAFETY: `outcome` has found the tag.
    Ok(unsafe { (*ptr::from_mut(opaque).cast::<Contents<T>>()).state.assume_init_mut() })
}

pub(crate) fn get<T: Opaque>(opaque: Option<&T>) -> Result<&T::State, Status> {
    outcome(opaque)?.as_ref().map_err(|fault| fault.status)
}

pub(crate) fn get_mut<T: Opaque>(opaque: Option<&mut T>) -> Result<&mut T::State, Status> {
    outcome_mut(opaque)?.as_mut().map_err(|fault| fault.status)
}

/// Works on a struct. If that fails, so does the struct, until it is set up again.
#[inline(always)]
pub(crate) fn update<T: Opaque, R>(
    opaque: Option<&mut T>,
    work: impl FnOnce(&mut T::State) -> Result<R, Fault>,
) -> Result<R, Status> {
    let outcome = outcome_mut(opaque)?;
    let state = outcome.as_mut().map_err(|fault| fault.status)?;
    work(state).inspect_err(|&fault| *outcome = Err(fault)).map_err(|fault| fault.status)
}
