//! How a walk ends up.

/// How a walk goes on from some moment: it comes to a state that it then meets again and again.
///
/// A maze's state is the room and all pointers. A portal walk's is the city, and the day modulo
/// the least common multiple of all periods.
///
/// ```
/// use farwalk_core::{Fate, PortalsBuilder, Trip};
///
/// let mut arena = [0; 26];
/// let mut builder = PortalsBuilder::new(&mut arena, 2)?;
/// builder.periods([1, 2])?;
/// builder.targets([2, 2, 2])?;
/// let fate = builder.finish()?.fate(Trip { city: 1, day: 0, moves: 0 })?;
/// assert_eq!(fate, Fate { lead: 1, cycle: 2 });
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fate {
    /// The fewest more steps until the walk is in a state that comes again.
    pub lead: u64,
    /// The steps after which that state comes again.
    pub cycle: u64,
}
