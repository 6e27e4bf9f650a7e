//! How firmware links only the code that it asks for.

use core::ops::Deref;

/// A pointer to a function that most firmware does not need.
///
/// Were the choice a flag, the code that tests the flag would name the function, and every program
/// would link it. So only the method that switches the capability on names the function, and stores
/// it here. If a program never calls that method, the linker drops the function.
#[derive(Clone, Copy)]
pub(crate) struct OptIn<F>(pub(crate) F);

impl<F> Deref for OptIn<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.0
    }
}
