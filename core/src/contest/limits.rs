//! The contests' limits.

/// The most slots in a contest's portal map, and so the most cities.
pub const MAX_SLOTS: u32 = 100_000;
/// The most queries to a contest's portal map.
pub const MAX_TRIPS: u32 = 50_000;
/// The largest day, and the most moves, in a contest's trip.
pub const MAX_DAYS: u64 = 1_000_000_000_000_000_000;
/// The most rooms in a contest's maze, and the most queries to it.
pub const MAX_ROOMS: u32 = 800_000;
/// The most steps in a contest's maze query.
pub const MAX_STEPS: u64 = 1_000_000_000_000_000;
