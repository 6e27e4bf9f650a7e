//! The limit on a map's size, and the switch for the fast paths.

/// The most slots or exits that a map may have, and so the most cities or rooms: 2^28.
// The builds keep flags in the bits above, and every span of days or steps stays below 2^56.
pub const MAX_LINKS: u32 = 1 << 28;

/// Whether to take the paths that trade stack and code for speed. Any crate in a build can switch
/// the feature on for all, so bare-metal targets ignore it.
pub(crate) const FAST: bool = cfg!(all(feature = "fast", not(target_os = "none")));

/// Gives `number` as a `u32`, if it is within `1..=most`.
#[inline(always)]
pub(crate) fn from_1_to(most: u32, number: u64) -> Option<u32> {
    (1..=u64::from(most)).contains(&number).then_some(number as u32)
}
