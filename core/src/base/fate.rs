//! The cycle that every walk ends in.

/// How a walk goes on from some moment: after a `lead`, it repeats a `cycle` of states for ever.
/// These are also known as the pre-period or tail length, and the period.
///
/// A maze's state is the room and all pointers. A portal walk's is the city, and the day modulo
/// the least common multiple of all periods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fate {
    /// The fewest more moves until the walk is in a state that comes again.
    pub lead: u64,
    /// The moves after which that state comes again.
    pub cycle: u64,
}
