//! The public way to build a portal map.

use super::{Draft, Portals};
use crate::{Arena, Error, index};

/// Builds the index of a portal map in an arena: first all the periods, then all the targets.
///
/// Either list may come in any number of pieces. After an error, the builder still has
/// everything up to the number that it refused.
///
/// ```
/// use farwalk_core::{Portals, PortalsBuilder, Trip};
///
/// let mut arena = [0; Portals::arena_len(3, 7)];
/// let mut builder = PortalsBuilder::new(&mut arena, 3)?;
/// builder.periods([1, 5, 1])?;
/// for targets in [&[2][..], &[1, 1, 3, 1, 1], &[2]] {
///     builder.targets(targets.iter().copied())?;
/// }
/// let portals = builder.finish()?;
/// assert_eq!(portals.city_after(Trip { city: 1, day: 1, moves: 2 })?, 3);
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Debug)]
pub struct PortalsBuilder<'a, A: Arena + ?Sized = [u32]> {
    arena: &'a mut A,
    draft: Draft,
}

impl<'a, A: Arena + ?Sized> PortalsBuilder<'a, A> {
    /// Starts a map of this many cities. [`Portals::arena_len`] sizes the arena.
    ///
    /// # Errors
    ///
    /// [`Error::PlaceCount`].
    pub fn new(arena: &'a mut A, cities: u32) -> Result<Self, Error> {
        Ok(Self { arena, draft: Draft::new(cities.into())? })
    }

    /// Adds the periods of the next cities. They must be *harmonic*: of any two, the shorter
    /// divides the longer.
    ///
    /// # Errors
    ///
    /// [`Error::NoLinks`], [`Error::PeriodsClash`], [`Error::TooManyLinks`], a full arena, or
    /// [`Error::Miscount`] for more periods than cities.
    pub fn periods(&mut self, periods: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        periods.into_iter().try_for_each(|period| {
            self.draft.make_room(self.arena, 1)?;
            self.draft.period(self.arena.words(), period.into())
        })
    }

    /// Adds the targets of the next slots, city by city.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchTarget`], a full arena, or [`Error::Miscount`] for missing periods or more
    /// targets than slots.
    pub fn targets(&mut self, targets: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        targets.into_iter().try_for_each(|target| {
            self.draft.make_room(self.arena, 1)?;
            self.draft.target(self.arena.words(), target.into())
        })
    }

    /// Builds the index, in O(slots × distinct periods) time at worst.
    ///
    /// # Errors
    ///
    /// [`Error::Miscount`] if the map is incomplete; [`Error::ArenaTooSmall`] or
    /// [`Error::OutOfMemory`].
    pub fn finish(self) -> Result<Portals<'a>, Error> {
        Ok(self.finish_with_rest()?.0)
    }

    /// [`finish`](Self::finish), also giving back the part of the arena behind the index.
    ///
    /// # Errors
    ///
    /// As [`finish`](Self::finish).
    pub fn finish_with_rest(self) -> Result<(Portals<'a>, &'a mut [u32]), Error> {
        let sizes = self.draft.build(self.arena)?;
        index::split(self.arena.words(), sizes, Portals::view)
    }
}
