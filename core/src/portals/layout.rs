//! The records that the build writes and the queries read.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// A slot, as a node of its period's forest. Its parent is the next slot of that period that
/// the walk meets. Nodes are laid out in paths, each running from its head, nearest the root,
/// down to a leaf.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    days_low: u32,
    days_high: u32,
    /// The city that the walk is in when it has left this tree. Its period is longer than the
    /// node's if the walk goes up, the same if it has gone round a cycle, and shorter if it is
    /// caught among shorter periods for good.
    pub(super) exit: u32,
    /// The head of this node's path. A head has [`Node::HEAD`] plus its parent, or plus itself
    /// if it is a root.
    pub(super) link: u32,
}

impl Node {
    pub(super) const WORDS: u64 = (size_of::<Self>() / size_of::<u32>()) as u64;
    pub(super) const HEAD: u32 = 1 << 31;

    #[inline]
    pub(super) fn new(days: u64, exit: u32, link: u32) -> Self {
        Self { days_low: days as u32, days_high: (days >> 32) as u32, exit, link }
    }

    /// The days from this node to its exit.
    #[inline]
    pub(super) fn days(&self) -> u64 {
        u64::from(self.days_high) << 32 | u64::from(self.days_low)
    }
}

/// The slots of one city.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    first: u32,
    pub(super) period: u32,
}

impl Slots {
    /// `end` reads the table of where each city's slots end, giving 0 out of range: that is
    /// where the first city's begin.
    #[inline]
    pub(super) fn of(city: u32, end: impl Fn(u32) -> u32) -> Self {
        let first = end(city.wrapping_sub(2));
        Self { first, period: end(city.wrapping_sub(1)).wrapping_sub(first) }
    }

    #[inline]
    pub(super) fn on(self, day: u64) -> u32 {
        self.first.wrapping_add(phase(day, self.period))
    }

    pub(super) fn all(self) -> Range<u32> {
        self.first..self.first.wrapping_add(self.period)
    }
}

/// `day mod period`, with no division for the commonest periods.
#[inline]
pub(super) fn phase(day: u64, period: u32) -> u32 {
    let mask = period.wrapping_sub(1);
    if period & mask == 0 {
        day as u32 & mask
    } else {
        day.checked_rem(period.into()).unwrap_or(0) as u32
    }
}
