//! A *chain*: the distinct periods of a map, each of which divides the next.
//!
//! Scheduling theory calls such periods *harmonic*, and the longest one the *hyperperiod*.

use super::layout::LEVELS;

/// A set of periods. Each is stored at its [level](Self::level), and the other levels hold 0.
/// Each period is at least twice the one before, so no two share a level.
#[derive(Clone, Copy)]
pub(super) struct Chain([u32; LEVELS as usize]);

impl Chain {
    pub(super) const EMPTY: Self = Self([0; _]);

    /// The level of a period: its binary logarithm, rounded down.
    #[inline(always)]
    pub(super) fn level(period: u32) -> usize {
        // `ilog2` would panic on 0. The lowest bit changes no other logarithm.
        (period | 1).ilog2() as usize
    }

    #[inline(always)]
    pub(super) fn contains(&self, period: u32) -> bool {
        self.0.get(Self::level(period)) == Some(&period)
    }

    /// Adds a period, which must clash with none of the chain.
    pub(super) fn insert(&mut self, period: u32) {
        if let Some(entry) = self.0.get_mut(Self::level(period)) {
            *entry = period;
        }
    }

    pub(super) fn remove(&mut self, period: u32) {
        if let Some(entry) = self.0.get_mut(Self::level(period)) {
            *entry = 0;
        }
    }

    /// The periods, from short to long.
    pub(super) fn periods(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.0.iter().copied().filter(|&period| period != 0)
    }

    /// The shortest period of the chain that `period` divides, or else `period` itself.
    pub(super) fn widened(&self, period: u32) -> u32 {
        let mut from_its_level = self.0.iter().copied().skip(Self::level(period));
        from_its_level.find(|&wide| wide != 0 && wide.is_multiple_of(period)).unwrap_or(period)
    }
}

/// Whether neither of two periods divides the other.
pub(super) fn clash(one: u32, other: u32) -> bool {
    !one.max(other).is_multiple_of(one.min(other))
}

/// The least common multiple, by Euclid's algorithm. It saturates at `u64::MAX`.
pub(super) const fn common_multiple(long: u64, short: u32) -> u64 {
    // The first remainder brings Euclid's algorithm down to 32 bits.
    let Some(rest) = long.checked_rem(short as u64) else { return 0 };
    let (mut divisor, mut rest) = (short, rest as u32);
    while let Some(next) = divisor.checked_rem(rest) {
        (divisor, rest) = (rest, next);
    }
    match short.checked_div(divisor) {
        Some(factor) => long.saturating_mul(factor as u64),
        None => 0,
    }
}
