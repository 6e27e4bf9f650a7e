//! The state machine that takes a map from its first number to its finished index.
//!
//! ```text
//! Empty → Receiving → Fingerprinting → Preparing → Building → Ready
//!              └─────────────┴─────────────┴───────────┴────→ Failed
//! ```
//!
//! Every builder, the holder and the map parser wrap a [`Lifecycle`]. It does not borrow the arena,
//! so it can be stored beside one. An engine plugs in by implementing [`Draft`] and [`Build`].

use core::fmt;

use super::arena::Arena;
use super::budget::{Budget, Pace, Progress};
use super::error::Error;
use super::fingerprint::Fingerprint;

/// A map that is still arriving. Its numbers are in the arena, and the draft counts them.
pub(crate) trait Draft {
    type Build: Build;

    /// Starts a fingerprint of all that has arrived.
    fn fingerprint(&self) -> Fingerprint;

    /// Checks that the map is complete, widens it if need be, and chooses its build. Returns `None`
    /// if the budget runs out first.
    fn prepare(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
        pace: Pace,
    ) -> Result<Option<Self::Build>, Error>;
}

/// A build under way: the pass that it is in, and how far that has come.
pub(crate) trait Build {
    /// The sizes that locate the finished index's tables in the arena.
    type Layout: Copy;

    /// Gives a finished layout the id of its map.
    fn with_id(layout: Self::Layout, id: u32) -> Self::Layout;

    /// Works until the index is finished. Returns `None` if the budget runs out first.
    fn run(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
    ) -> Result<Option<Self::Layout>, Error>;
}

type LayoutOf<D> = <<D as Draft>::Build as Build>::Layout;

/// The stage that a map has reached. A `u32` in a stage is the map's id, on its way to the layout.
// The explicit tag makes `Empty` all zeros, so a static that holds it takes no space in flash.
#[repr(u32)]
pub(crate) enum Lifecycle<D: Draft> {
    Empty = 0,
    Receiving(D),
    Fingerprinting(D, Fingerprint),
    Preparing(D, u32),
    Building(D::Build, u32),
    Ready(LayoutOf<D>),
    /// The error is kept, so that every later call repeats it.
    Failed(Error),
}

impl<D: Draft> Lifecycle<D> {
    /// The draft, if the map is still arriving.
    pub(crate) fn draft(&mut self) -> Result<&mut D, Error> {
        match self {
            Self::Receiving(draft) => Ok(draft),
            Self::Failed(error) => Err(*error),
            _ => Err(Error::NotReceiving),
        }
    }

    /// The layout of the index, once that is finished.
    pub(crate) fn layout(&self) -> Option<&LayoutOf<D>> {
        if let Self::Ready(layout) = self { Some(layout) } else { None }
    }

    pub(crate) fn error(&self) -> Option<Error> {
        if let Self::Failed(error) = *self { Some(error) } else { None }
    }

    /// Moves to `Failed` if `outcome` is an error, and passes `outcome` on.
    pub(crate) fn fail_on<T>(&mut self, outcome: Result<T, Error>) -> Result<T, Error> {
        outcome.inspect_err(|&error| *self = Self::Failed(error))
    }

    /// Implements `Debug` for a wrapper type called `name`. It shows only the stage.
    pub(crate) fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = match self {
            Self::Empty => "empty",
            Self::Receiving(_) => "receiving",
            Self::Fingerprinting(..) | Self::Preparing(..) | Self::Building(..) => "building",
            Self::Ready(_) => "ready",
            Self::Failed(_) => "failed",
        };
        f.debug_struct(name).field("stage", &stage).finish_non_exhaustive()
    }
}

impl<D: Draft + Copy> Lifecycle<D> {
    /// Takes a step of the build. After the first step, no more of the map may arrive.
    pub(crate) fn step(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: u32,
    ) -> Result<Progress, Error> {
        if let Self::Empty = self {
            return Err(Error::NotReceiving);
        }
        let pace = Pace::of(budget);
        // The largest maps take more units than a `u32` counts, so even that budget may run out.
        loop {
            let outcome = self.advance(arena, &mut Budget::new(budget), pace);
            self.fail_on(outcome)?;
            if pace == Pace::InSteps || self.layout().is_some() {
                return Ok(Progress::done_if(self.layout().is_some()));
            }
        }
    }

    /// Takes all the steps that are left.
    pub(crate) fn finish(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<LayoutOf<D>, Error> {
        let _ = self.step(arena, Budget::UNLIMITED)?;
        self.layout().copied().ok_or(Error::NotReceiving)
    }

    /// Goes through as many stages as the budget pays for.
    fn advance(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
        pace: Pace,
    ) -> Result<(), Error> {
        // A parser calls this on a finished map with little stack left. The test spares it the
        // large frame of `advance_to_build`.
        if self.layout().is_none() {
            self.advance_to_build(arena, budget, pace)?;
        }
        if let Self::Building(build, id) = self
            && let Some(layout) = build.run(arena, budget)?
        {
            *self = Self::Ready(D::Build::with_id(layout, *id));
        }
        self.error().map_or(Ok(()), Err)
    }

    /// Goes through the stages that come before `Building`.
    #[inline(never)] // Inlined, its copies of the draft would stay on the stack during the build.
    fn advance_to_build(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        budget: &mut Budget,
        pace: Pace,
    ) -> Result<(), Error> {
        if let Self::Receiving(draft) = *self {
            *self = Self::Fingerprinting(draft, draft.fingerprint());
        }
        if let Self::Fingerprinting(draft, fingerprint) = self
            && let Some(id) = fingerprint.run(arena.words(), budget)
        {
            *self = Self::Preparing(*draft, id);
        }
        if let Self::Preparing(draft, id) = self
            && let Some(build) = draft.prepare(arena, budget, pace)?
        {
            *self = Self::Building(build, *id);
        }
        Ok(())
    }
}
