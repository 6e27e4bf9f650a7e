//! The life of a map, from its first number to its index. Everything that builds wraps this.

use core::fmt;

use super::arena::Arena;
use super::budget::{Budget, Progress};
use super::error::Error;
use super::fingerprint::Fingerprint;

/// A map that is arriving. What has arrived is in an arena, which a draft does not borrow.
pub(crate) trait Draft {
    type Build: Build;

    /// One that is to be taken of all that has arrived.
    fn fingerprint(&self) -> Fingerprint;

    /// Checks that the map is complete, and gives its build: or `None`, while the draft itself has
    /// work left.
    fn close(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Self::Build>, Error>;
}

/// A build under way: its pass, a cursor and a few running values.
pub(crate) trait Build {
    /// All that it takes to find the finished index in the arena.
    type Layout: Copy;

    fn with_id(layout: Self::Layout, id: u32) -> Self::Layout;

    /// Works until the budget is spent, or the index is finished.
    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Self::Layout>, Error>;
}

type LayoutOf<D> = <<D as Draft>::Build as Build>::Layout;

// With the tag spelt out, `Empty` is all zeros. So a static that holds it, and an arena beside it,
// needs no initial value in flash.
#[repr(u32)]
pub(crate) enum Lifecycle<D: Draft> {
    Empty = 0,
    Receiving(D),
    /// No more may arrive. What has is given an id, which the later stages hand on.
    Naming(D, Fingerprint),
    /// The draft has work of its own to do.
    Closing(D, u32),
    Building(D::Build, u32),
    Ready(LayoutOf<D>),
    /// Kept, so that every later call is refused in the same words.
    Failed(Error),
}

impl<D: Draft> Lifecycle<D> {
    /// The draft, while it takes more.
    pub(crate) fn draft(&mut self) -> Result<&mut D, Error> {
        match self {
            Self::Receiving(draft) => Ok(draft),
            Self::Failed(error) => Err(*error),
            _ => Err(Error::NotReceiving),
        }
    }

    pub(crate) fn layout(&self) -> Option<&LayoutOf<D>> {
        if let Self::Ready(layout) = self { Some(layout) } else { None }
    }

    pub(crate) fn error(&self) -> Option<Error> {
        if let Self::Failed(error) = *self { Some(error) } else { None }
    }

    /// Ends the map's life if `outcome` is an error.
    pub(crate) fn fail_on<T>(&mut self, outcome: Result<T, Error>) -> Result<T, Error> {
        outcome.inspect_err(|&error| *self = Self::Failed(error))
    }

    /// `Debug` for a type of this `name` that wraps it. It shows nothing of the arena.
    pub(crate) fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = match self {
            Self::Empty => "empty",
            Self::Receiving(_) => "receiving",
            Self::Naming(..) | Self::Closing(..) | Self::Building(..) => "building",
            Self::Ready(_) => "ready",
            Self::Failed(_) => "failed",
        };
        f.debug_struct(name).field("stage", &stage).finish_non_exhaustive()
    }
}

impl<D: Draft + Copy> Lifecycle<D> {
    /// Takes a step of the build. The first ends the receiving.
    #[inline(never)] // Its locals leave the stack with it.
    pub(crate) fn step(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: u32,
    ) -> Result<Progress, Error> {
        if let Self::Empty = self {
            return Err(Error::NotReceiving);
        }
        loop {
            let outcome = self.advance(arena, &mut Budget::new(budget));
            self.fail_on(outcome)?;
            // The very largest maps take more units than the largest budget has.
            if budget != u32::MAX || self.layout().is_some() {
                break;
            }
        }
        Ok(Progress::done_if(self.layout().is_some()))
    }

    /// Takes all the steps that are left.
    pub(crate) fn finish(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<LayoutOf<D>, Error> {
        let _ = self.step(arena, u32::MAX)?;
        self.layout().copied().ok_or(Error::NotReceiving)
    }

    fn advance(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<(), Error> {
        // A parser's `finish` comes here with much on the stack already.
        if self.layout().is_none() {
            self.close(arena, budget)?;
        }
        if let Self::Building(build, id) = self
            && let Some(layout) = build.run(arena, budget)?
        {
            *self = Self::Ready(D::Build::with_id(layout, *id));
        }
        self.error().map_or(Ok(()), Err)
    }

    /// The stages between the receiving and the build.
    #[inline(never)] // Its copies of the draft are not on the stack during the build.
    fn close(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<(), Error> {
        if let Self::Receiving(draft) = *self {
            *self = Self::Naming(draft, draft.fingerprint());
        }
        // An unlimited budget is still so when the draft picks its build.
        let mut spare = *budget;
        let for_naming = if budget.is_unlimited() { &mut spare } else { &mut *budget };
        if let Self::Naming(draft, fingerprint) = self
            && let Some(id) = fingerprint.run(arena.words(), for_naming)
        {
            *self = Self::Closing(*draft, id);
        }
        if let Self::Closing(draft, id) = self
            && let Some(build) = draft.close(arena, budget)?
        {
            *self = Self::Building(build, *id);
        }
        Ok(())
    }
}
