//! The public way to build a portal map.

use core::fmt;

use crate::base::lifecycle::Lifecycle;
use crate::base::{Arena, Error, Progress};
use crate::portals::{AnyPeriods, Draft, Portals};

/// Builds the index of a portal map in an arena: first all the periods, then all the targets.
///
/// Either list may come in any number of pieces. After an error, the builder still has
/// everything up to the number that it refused.
///
/// ```
/// use farwalk_core::{Portals, PortalsBuilder, Trip};
///
/// let mut arena = [0; Portals::arena_len(2, 5)]; // cities, the sum of their periods
/// let mut builder = PortalsBuilder::new(&mut arena, 2)?;
/// builder.periods([4, 1])?;
/// builder.targets([1, 1, 1, 2])?; // city 1 keeps the walker, except on every fourth day
/// builder.targets([1])?; // city 2 sends it straight back
/// let portals = builder.finish()?;
///
/// assert_eq!(portals.city_after(Trip { city: 1, day: 0, moves: 1_000_000_000_000 })?, 2);
/// # Ok::<(), farwalk_core::Error>(())
/// ```
pub struct PortalsBuilder<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    lifecycle: Lifecycle<Draft>,
}

impl<'a, A: Arena + ?Sized> PortalsBuilder<'a, A> {
    /// Starts a map of this many cities. [`Portals::arena_len`] sizes the arena.
    ///
    /// # Errors
    ///
    /// [`Error::PlaceCount`].
    pub fn new(arena: &'a mut A, cities: u32) -> Result<Self, Error> {
        Ok(Self { arena, lifecycle: Lifecycle::Receiving(Draft::new(cities.into())?) })
    }

    /// Takes periods that do not divide each other too, by *widening*: it repeats the lists of
    /// some cities until they do, which changes no walk. The index then has the widened periods.
    ///
    /// [`Portals::widened_slots`] sizes the arena. More than `max_slots` are refused before any is
    /// made, unless the map needs no widening. With the `fast` feature, the call that adds the last
    /// period counts them. Otherwise the build does, in steps.
    ///
    /// ```
    /// use farwalk_core::{Portals, PortalsBuilder, Trip};
    ///
    /// const SLOTS: u32 = Portals::widened_slots(&[2, 3]);
    /// let mut arena = [0; Portals::arena_len(2, SLOTS)];
    /// let mut builder = PortalsBuilder::new(&mut arena, 2)?.any_periods(SLOTS);
    /// builder.periods([2, 3])?;
    /// builder.targets([1, 2, 2, 2, 1])?;
    /// assert_eq!(builder.finish()?.city_after(Trip { city: 1, day: 0, moves: 3 })?, 1);
    /// # Ok::<(), farwalk_core::Error>(())
    /// ```
    #[must_use]
    pub fn any_periods(mut self, max_slots: u32) -> Self {
        if let Ok(draft) = self.lifecycle.draft() {
            draft.allow(AnyPeriods::up_to(max_slots));
        }
        self
    }

    /// Adds the periods of the next cities. They must be *harmonic*: of any two, the shorter
    /// divides the longer. [`any_periods`](Self::any_periods) lifts that.
    ///
    /// # Errors
    ///
    /// [`Error::NoLinks`], [`Error::PeriodsClash`] or [`Error::TooWide`],
    /// [`Error::TooManyLinks`], a full arena, or [`Error::Miscount`] for more periods than cities.
    pub fn periods(&mut self, periods: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        let draft = self.lifecycle.draft()?;
        periods.into_iter().try_for_each(|period| {
            self.arena.grow(draft.len() + 1)?;
            draft.period(self.arena.words(), period.into())
        })
    }

    /// Adds the targets of the next slots, city by city.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTarget`], a full arena, or [`Error::Miscount`] for missing periods or more
    /// targets than slots.
    pub fn targets(&mut self, targets: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        let draft = self.lifecycle.draft()?;
        targets.into_iter().try_for_each(|target| {
            self.arena.grow(draft.len() + 1)?;
            draft.target(self.arena.words(), target.into())
        })
    }

    /// Takes a step of the build, as [`Progress`] describes. After the first step, the map takes no
    /// additions. [`finish`](Self::finish) then takes the steps that are left, if any.
    ///
    /// # Errors
    ///
    /// As [`finish`](Self::finish), now and on every later call.
    pub fn step(&mut self, budget: u32) -> Result<Progress, Error> {
        self.lifecycle.step(self.arena, budget)
    }

    /// Builds the index, in O(slots × distinct periods) time at worst.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] if the map is incomplete; [`Error::TooWide`], [`Error::ArenaTooSmall`]
    /// or [`Error::OutOfMemory`].
    pub fn finish(mut self) -> Result<Portals<'a>, Error> {
        let layout = self.lifecycle.finish(self.arena)?;
        Ok(Portals::view(layout, self.arena.words()))
    }
}

impl<A: Arena + ?Sized> fmt::Debug for PortalsBuilder<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lifecycle.describe("PortalsBuilder", f)
    }
}
