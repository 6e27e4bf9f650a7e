//! Picks a chain for periods that do not divide each other, and counts the slots that it takes.

use bytemuck::{Pod, Zeroable};

use super::chain::common_multiple;
use super::index::Portals;
use crate::base::{MAX_LINKS, SplitU64};

impl Portals<'_> {
    /// The slots of a map with these periods, once it is widened so that they divide each other,
    /// or `u32::MAX` if no map may have so many. That is what to give
    /// [`arena_len`](Self::arena_len) for [`any_periods`](crate::PortalsBuilder::any_periods).
    pub const fn widened_slots(periods: &[u32]) -> u32 {
        let mut plan = Plan::new(periods.len() as u32);
        loop {
            match plan.next() {
                Next::See(city) => match periods.split_at_checked(city as usize) {
                    Some((_, [period, ..])) => plan.see(*period),
                    _ => return u32::MAX,
                },
                Next::Think | Next::Insert(_) => {}
                Next::End if plan.slots() > MAX_LINKS as u64 => return u32::MAX,
                Next::End => return plan.slots() as u32,
            }
        }
    }
}

/// Builds a chain from its long end, which decides the cost.
///
/// Its first period is the least common multiple of all. Each next one lacks a prime factor of the
/// one before: the factor for which the fewest cities must stay behind, for the length that it
/// saves. To find that, it sees all the cities once for each factor, in a *round*.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Plan {
    cities: u32,
    /// Those that have no period of the chain yet, and the slots of the others.
    left: u32,
    slots: SplitU64,
    /// The chain's shortest period so far. In the first round it is 0, which every period divides.
    period: u32,
    /// The factor that is on trial, and the period without it and those before it.
    factor: u32,
    untried: u32,
    /// The cities of this round so far.
    seen: u32,
    trial: Cut,
    best: Cut,
}

/// What comes of taking a factor out of a period of the chain.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cut {
    /// The cities that need it, and those of them that are widened for it.
    staying: u32,
    widened: u32,
    /// The least common multiple of the other cities' periods.
    next: u32,
}

/// What a plan needs of its caller.
pub(super) enum Next {
    /// To [`see`](Plan::see) the period of this city, counted from 0.
    See(u32),
    /// Only to be asked again.
    Think,
    /// To put this period into the chain.
    Insert(u32),
    End,
}

impl Cut {
    const NEW: Self = Self { staying: 0, widened: 0, next: 1 };

    /// Compares the widened cities for each day that is saved. A cut that nobody stays for is none.
    const fn beats(self, other: Self, period: u32) -> bool {
        let (saved, other_saved) =
            (period.wrapping_sub(self.next), period.wrapping_sub(other.next));
        other.staying == 0
            || self.widened as u64 * (other_saved as u64) < other.widened as u64 * saved as u64
    }
}

impl Plan {
    pub(super) const fn new(cities: u32) -> Self {
        let (left, slots, trial, best) = (cities, SplitU64::new(0), Cut::NEW, Cut::NEW);
        Self { cities, left, slots, period: 0, factor: 1, untried: 1, seen: 0, trial, best }
    }

    /// Once it has ended. It is `u64::MAX` if the longest period alone passes [`MAX_LINKS`].
    pub(super) const fn slots(&self) -> u64 {
        if self.trial.next > MAX_LINKS { u64::MAX } else { self.slots.get() }
    }

    /// The least common multiple of the periods so far, during the first round.
    pub(super) fn multiple_of_all(&self) -> Option<u32> {
        (self.period == 0).then_some(self.trial.next)
    }

    pub(super) const fn next(&mut self) -> Next {
        if self.left == 0 || self.trial.next > MAX_LINKS {
            Next::End
        } else if self.seen < self.cities {
            Next::See(self.seen)
        } else if self.untried > 1 {
            self.try_next_factor();
            Next::Think
        } else {
            self.take_best_cut()
        }
    }

    pub(super) const fn see(&mut self, period: u32) {
        let Some(without_factor) = self.period.checked_div(self.factor) else { return };
        if period != 0 && without_factor.is_multiple_of(period) {
            let next = common_multiple(self.trial.next as u64, period);
            self.trial.next = if next > MAX_LINKS as u64 { u32::MAX } else { next as u32 };
        } else if period != 0 && self.period.is_multiple_of(period) {
            self.trial.staying += 1;
            self.trial.widened += (period != self.period) as u32;
        }
        self.seen += 1;
        if self.seen == self.cities && self.trial.beats(self.best, self.period) {
            self.best = self.trial;
        }
    }

    /// Begins a round, if the next number is a prime factor.
    const fn try_next_factor(&mut self) {
        self.factor += 1;
        if self.factor.saturating_mul(self.factor) > self.untried {
            self.factor = self.untried;
        }
        if self.untried.is_multiple_of(self.factor) {
            (self.seen, self.trial) = (0, Cut::NEW);
        }
        while self.untried.is_multiple_of(self.factor)
            && let Some(rest) = self.untried.checked_div(self.factor)
        {
            self.untried = rest;
        }
    }

    const fn take_best_cut(&mut self) -> Next {
        let (period, next) = (self.period, self.best.next);
        // Period 1 has no factor to take out, so all that are left stay.
        let staying = if period == 1 { self.left } else { self.best.staying };
        self.slots = SplitU64::new(self.slots.get() + staying as u64 * period as u64);
        self.left -= staying;
        (self.period, self.factor, self.untried, self.best) = (next, 1, next, Cut::NEW);
        if period == 0 { Next::Think } else { Next::Insert(period) }
    }
}
