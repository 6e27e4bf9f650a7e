//! Keeps a Rust value in a struct that C owns.

use core::mem::MaybeUninit;
use core::ptr;

use crate::arena::Claim;
use crate::fault::Fault;
use crate::pointers::status;
use crate::status::{FARWALK_ERR_NOT_READY, FARWALK_ERR_NULL, FARWALK_OK, Status};

/// A struct of the header whose fields only reserve memory.
pub(crate) trait Opaque: Sized {
    /// What it holds, until it fails.
    type State;

    /// Its first word between calls, once it has been set up. No two types have the same.
    const TAG: [u8; 4];
}

type Outcome<T> = Result<<T as Opaque>::State, Fault>;

#[repr(C)]
struct Contents<T: Opaque> {
    tag: u32,
    state: MaybeUninit<Outcome<T>>,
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
    // SAFETY: the work writes the state.
    unsafe {
        untagged(opaque, |state| {
            state.write(make()).as_ref().map_or_else(|fault| fault.status, |_| FARWALK_OK)
        })
    }
}

/// What a struct holds, or why it has failed.
fn outcome<T: Opaque>(opaque: Option<&T>) -> Result<&Outcome<T>, Status> {
    // SAFETY: the contents fit, and the header asks for a struct that is zeroed or was set up.
    let contents =
        unsafe { &*ptr::from_ref(opaque.ok_or(FARWALK_ERR_NULL)?).cast::<Contents<T>>() };
    if contents.tag != Contents::<T>::TAG {
        return Err(FARWALK_ERR_NOT_READY);
    }
    // SAFETY: the tag vouches for the state.
    Ok(unsafe { contents.state.assume_init_ref() })
}

pub(crate) fn get<T: Opaque>(opaque: Option<&T>) -> Result<&T::State, Status> {
    outcome(opaque)?.as_ref().map_err(|fault| fault.status)
}

/// Why a struct cannot be used. Its status is `FARWALK_OK` if it can.
pub(crate) fn fault<T: Opaque>(opaque: Option<&T>) -> Fault {
    match outcome(opaque) {
        Ok(Ok(_)) => FARWALK_OK.into(),
        Ok(Err(fault)) => *fault,
        Err(status) => status.into(),
    }
}

/// Works on a struct. If that fails, so does the struct, until it is set up again.
#[inline(always)]
pub(crate) fn update<T: Opaque, R>(
    opaque: Option<&mut T>,
    work: impl FnOnce(&mut T::State) -> Result<R, Fault>,
) -> Result<R, Status> {
    let opaque = opaque.ok_or(FARWALK_ERR_NULL)?;
    outcome(Some(opaque))?;
    // SAFETY: `outcome` has found the tag, so there is a state.
    unsafe {
        untagged(opaque, |outcome| {
            let outcome = outcome.assume_init_mut();
            let state = outcome.as_mut().map_err(|fault| fault.status)?;
            work(state).inspect_err(|&fault| *outcome = Err(fault)).map_err(|fault| fault.status)
        })
    }
}

/// Works on a struct that outlasts a failure of the work.
#[inline(always)]
pub(crate) fn with<T: Opaque, R>(
    opaque: Option<&mut T>,
    work: impl FnOnce(&mut T::State) -> Result<R, Status>,
) -> Result<R, Status> {
    update(opaque, |state| Ok(work(state))).flatten()
}

/// As [`update`], for a struct that is at work in an arena, unless that has been begun again.
#[inline(always)]
pub(crate) fn in_arena<S, T: Opaque<State = (Claim, S)>>(
    opaque: Option<&mut T>,
    work: impl FnOnce(&mut S) -> Result<(), Fault>,
) -> Status {
    status(update(opaque, |(claim, state)| {
        claim.check().map_err(Fault::from).and_then(|()| work(state))
    }))
}

/// Takes the tag away during `work`. So a callback that turns to the struct, or never returns,
/// cannot meet half a state.
///
/// # Safety
///
/// `work` leaves a state behind.
#[inline(always)]
unsafe fn untagged<T: Opaque, R>(
    opaque: &mut T,
    work: impl FnOnce(&mut MaybeUninit<Outcome<T>>) -> R,
) -> R {
    let contents = ptr::from_mut(opaque).cast::<Contents<T>>();
    // SAFETY: the contents fit. The writes are volatile, since no Rust code sees the first.
    unsafe {
        (&raw mut (*contents).tag).write_volatile(0);
        let result = work(&mut (*contents).state);
        (&raw mut (*contents).tag).write_volatile(Contents::<T>::TAG);
        result
    }
}
