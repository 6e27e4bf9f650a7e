//! The board's clock, which needs no setting up.

/// The rate of the CPU, and of the bus that its peripherals are on.
pub const CLOCK_HZ: u32 = 25_000_000;
