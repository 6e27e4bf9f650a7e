//! Picks a chain for periods that do not divide each other, and counts the slots that it takes.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::chain::common_multiple;
use super::index::Portals;

impl Portals<'_> {
    /// The slots of a map with these periods, once it is widened so that they divide each other,
    /// or `u32::MAX` if those are more. That is what to give [`arena_len`](Self::arena_len) for
    /// [`PortalsBuilder::any_periods`](crate::PortalsBuilder::any_periods).
    ///
    /// ```
    /// // 25 becomes 100, and so does 50.
    /// assert_eq!(farwalk_core::Portals::widened_slots(&[10, 20, 25, 50, 100]), 330);
    /// ```
    pub const fn widened_slots(periods: &[u32]) -> u32 {
        let by_length = Plan::new(Order::ShortestFirst).total_slots(periods);
        let by_majority = Plan::new(Order::MajorityFirst).total_slots(periods);
        let slots = if by_majority < by_length { by_majority } else { by_length };
        if slots > u32::MAX as u64 { u32::MAX } else { slots as u32 }
    }
}

/// Which period to take up next, of those that the chain does not cover yet.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub(super) enum Order {
    ShortestFirst,
    /// The one that most of those cities have, and otherwise the shortest.
    MajorityFirst,
}

impl Order {
    pub(super) fn other(self) -> Self {
        match self {
            Self::ShortestFirst => Self::MajorityFirst,
            Self::MajorityFirst => Self::ShortestFirst,
        }
    }
}

/// Builds a chain from its short end. Its next period is the least common multiple of its last
/// and a period of the map that does not divide that.
///
/// It is shown the cities one at a time, in *rounds*: one or two for each period of the chain.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(C)]
pub(super) struct Plan {
    /// The last period of the chain, or `u64::MAX` if it is more than that.
    pub(super) last: u64,
    /// The slots of the `covered` cities, which have a period in the chain, once they are widened.
    pub(super) slots: u64,
    pub(super) covered: u32,
    pub(super) order: Order,
    round: Round,
    /// The cities of this round so far.
    pub(super) seen: u32,
}

#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
enum Round {
    /// Counts the periods that divide the chain's last. Of the others, it finds the shortest, and
    /// the one that has a majority if any does.
    Survey { dividing: u32, shortest: u32, leader: u32, lead: u32 },
    /// Finds out whether the leader has a majority among those others.
    Recount { others: u32, shortest: u32, leader: u32, votes: u32 },
}

/// How a round ends.
pub(super) enum Verdict {
    LookAgain,
    /// The chain has a new last period, which this period of the map called for.
    Lengthened(u32),
    Complete,
}

impl Round {
    const SURVEY: Self = Self::Survey { dividing: 0, shortest: u32::MAX, leader: 0, lead: 0 };
}

impl Plan {
    pub(super) const fn new(order: Order) -> Self {
        Self { order, last: 1, covered: 0, slots: 0, round: Round::SURVEY, seen: 0 }
    }

    const fn total_slots(mut self, periods: &[u32]) -> u64 {
        loop {
            let mut rest = periods;
            while let [period, later @ ..] = rest {
                self.see(*period);
                rest = later;
            }
            if let Verdict::Complete = self.end_round() {
                return self.slots;
            }
        }
    }

    /// Takes the period of the round's next city.
    pub(super) const fn see(&mut self, period: u32) {
        self.seen += 1;
        match &mut self.round {
            Round::Recount { leader, votes, .. } => *votes += (period == *leader) as u32,
            Round::Survey { dividing, .. }
                if period == 0 || self.last.is_multiple_of(period as u64) =>
            {
                *dividing += 1;
            }
            Round::Survey { shortest, leader, lead, .. } => {
                if period < *shortest {
                    *shortest = period;
                }
                // Each city cancels one of another period, so only a majority is sure to stay ahead.
                if *lead == 0 {
                    *leader = period;
                }
                *lead = if period == *leader { *lead + 1 } else { *lead - 1 };
            }
        }
    }

    /// Call it when all of the map's cities have been seen.
    pub(super) const fn end_round(&mut self) -> Verdict {
        let cities = core::mem::replace(&mut self.seen, 0);
        match self.round {
            _ if self.last == u64::MAX => {
                self.slots = u64::MAX;
                Verdict::Complete
            }
            Round::Survey { dividing, shortest, leader, .. } => {
                let more_slots = ((dividing - self.covered) as u64).saturating_mul(self.last);
                (self.slots, self.covered) = (self.slots.saturating_add(more_slots), dividing);
                let others = cities - self.covered;
                match self.order {
                    _ if others == 0 => Verdict::Complete,
                    Order::ShortestFirst => self.lengthen_for(shortest),
                    Order::MajorityFirst => {
                        self.round = Round::Recount { others, shortest, leader, votes: 0 };
                        Verdict::LookAgain
                    }
                }
            }
            Round::Recount { others, shortest, leader, votes } => {
                self.lengthen_for(if votes > others / 2 { leader } else { shortest })
            }
        }
    }

    const fn lengthen_for(&mut self, period: u32) -> Verdict {
        (self.last, self.round) = (common_multiple(self.last, period), Round::SURVEY);
        Verdict::Lengthened(period)
    }
}
