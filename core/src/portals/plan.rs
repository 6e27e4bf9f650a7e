//! Picks a chain for periods that do not divide each other, and counts the slots that it takes.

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
        let slots = Plan::cheapest(Periods::Each(periods)).total_slots();
        if slots > u32::MAX as u64 { u32::MAX } else { slots as u32 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Periods<'a> {
    Each(&'a [u32]),
    /// Their running sums, as a draft holds them.
    Summed(&'a [u32]),
}

/// Which period to take up next, of those that the chain does not cover yet.
#[derive(Clone, Copy)]
enum Order {
    ShortestFirst,
    /// The one that most of those cities have, and otherwise the shortest.
    MajorityFirst,
}

/// Builds a chain from its short end. Its next period is the least common multiple of its last
/// and a period of the map that does not divide that.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    periods: Periods<'a>,
    order: Order,
    /// The last period of the chain, or `u64::MAX` if it is more than that.
    pub(super) last: u64,
    /// The cities that have a period in the chain, and their slots once they are widened to it.
    pub(super) covered: u64,
    pub(super) slots: u64,
}

/// What one pass over the periods finds.
struct Survey {
    /// Those that divide the chain's last period.
    dividing: u64,
    /// Of the others: their number, the shortest, and the one that has a majority if any does.
    others: u64,
    shortest: u32,
    leading: u32,
    /// The cities that have the period which was asked about.
    with_period: u64,
}

impl<'a> Plan<'a> {
    /// The start of the plan whose order takes the fewer slots.
    pub(super) const fn cheapest(periods: Periods<'a>) -> Self {
        let by_length =
            Self { periods, order: Order::ShortestFirst, last: 1, covered: 0, slots: 0 };
        let by_majority = Self { order: Order::MajorityFirst, ..by_length };
        if by_majority.total_slots() < by_length.total_slots() { by_majority } else { by_length }
    }

    const fn total_slots(mut self) -> u64 {
        while self.lengthen().is_some() {}
        self.slots
    }

    /// Counts the cities that the chain's last period is for. If there are others, adds a period
    /// to the chain, and gives the period of the map that called for it.
    pub(super) const fn lengthen(&mut self) -> Option<u32> {
        if self.last == u64::MAX {
            self.slots = u64::MAX;
            return None;
        }
        let Survey { dividing, others, shortest, leading, .. } = self.survey(0);
        let more_slots = (dividing - self.covered).saturating_mul(self.last);
        (self.slots, self.covered) = (self.slots.saturating_add(more_slots), dividing);
        if others == 0 {
            return None;
        }
        let period = match self.order {
            Order::MajorityFirst if 2 * self.survey(leading).with_period > others => leading,
            _ => shortest,
        };
        self.last = common_multiple(self.last, period);
        Some(period)
    }

    const fn survey(&self, asked: u32) -> Survey {
        let mut found =
            Survey { dividing: 0, others: 0, shortest: u32::MAX, leading: 0, with_period: 0 };
        let (Periods::Each(mut rest) | Periods::Summed(mut rest)) = self.periods;
        let (is_summed, mut sum, mut lead) = (matches!(self.periods, Periods::Summed(_)), 0, 0_u64);
        while let [number, later @ ..] = rest {
            let period = if is_summed { number.wrapping_sub(sum) } else { *number };
            (sum, rest) = (*number, later);
            found.with_period += (period == asked) as u64;
            if period == 0 || self.last.is_multiple_of(period as u64) {
                found.dividing += 1;
                continue;
            }
            found.others += 1;
            if period < found.shortest {
                found.shortest = period;
            }
            // Each city cancels one of another period, so only a majority can stay in the lead.
            if lead == 0 {
                found.leading = period;
            }
            lead = if period == found.leading { lead + 1 } else { lead - 1 };
        }
        found
    }
}
