//! A greedy choice of a chain for periods that do not divide each other. It reads all the periods
//! once for each prime factor of each period that it chooses.
//!
//! The long end of a chain decides how many slots the widened map has, so the choice starts there.
//! As plain loops, it is this:
//!
//! ```text
//! period = the least common multiple of all periods
//! while some city has no period of the chain yet:
//!     for each prime factor of period:
//!         for each city:                                      // a "round"
//!             if its period divides period / factor: it can go on to a shorter period
//!             else if its period divides period:     it stays with this one
//!     take the factor that widens the fewest staying cities for each day that it saves
//!     add period to the chain, for the cities that stay
//!     period = the least common multiple of the periods that go on
//! ```
//!
//! [`Plan`] is those loops as a state machine, so that one copy serves both a `const fn` and a
//! build that must stop when its budget is spent.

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
            match plan.next_action() {
                Action::ReadPeriod(city) => match periods.split_at_checked(city as usize) {
                    Some((_, [period, ..])) => plan.read_period(*period),
                    _ => return u32::MAX,
                },
                Action::Continue | Action::AddToChain(_) => {}
                Action::Finish if plan.slots() > MAX_LINKS as u64 => return u32::MAX,
                Action::Finish => return plan.slots() as u32,
            }
        }
    }
}

/// The variables of the loops above.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Plan {
    cities: u32,
    /// How many cities have no period of the chain yet.
    left: u32,
    /// The widened slots of the cities that have one.
    slots: SplitU64,
    /// The period at hand. The first round only finds the least common multiple of all periods.
    /// There this is 0, which every period divides.
    period: u32,
    /// The prime factor of `period` that this round tries to take out.
    factor: u32,
    /// What is left of `period` without that factor and the smaller ones.
    untried: u32,
    /// How many cities this round has read.
    seen: u32,
    trial: Trial,
    best: Trial,
}

/// The result of a round: what would come of taking one factor out of the period at hand.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Trial {
    /// How many cities need the factor, and so stay with the period at hand.
    staying: u32,
    /// How many of those have a shorter period of their own, and so are widened.
    widened: u32,
    /// The least common multiple of the periods that go on, or `u32::MAX` above [`MAX_LINKS`].
    next: u32,
}

/// What a [`Plan`] asks its caller to do.
pub(super) enum Action {
    /// Give [`Plan::read_period`] the period of this city, counted from 0.
    ReadPeriod(u32),
    /// Only ask for the next action.
    Continue,
    AddToChain(u32),
    Finish,
}

impl Trial {
    const NEW: Self = Self { staying: 0, widened: 0, next: 1 };

    /// Whether this trial widens fewer cities than `other` for each day that it takes off `period`.
    /// Any trial beats [`Trial::NEW`].
    const fn beats(self, other: Self, period: u32) -> bool {
        let saved = period.wrapping_sub(self.next) as u64;
        let other_saved = period.wrapping_sub(other.next) as u64;
        // The two ratios are compared by cross-multiplying.
        other.staying == 0 || self.widened as u64 * other_saved < other.widened as u64 * saved
    }
}

impl Plan {
    pub(super) const fn new(cities: u32) -> Self {
        Self {
            cities,
            left: cities,
            slots: SplitU64::new(0),
            period: 0,
            factor: 1,
            untried: 1,
            seen: 0,
            trial: Trial::NEW,
            best: Trial::NEW,
        }
    }

    /// The slots of the widened map, once the plan has finished. They are `u64::MAX` if the longest
    /// period alone passes [`MAX_LINKS`].
    pub(super) const fn slots(&self) -> u64 {
        if self.trial.next > MAX_LINKS { u64::MAX } else { self.slots.get() }
    }

    /// The least common multiple of the periods so far, during the first round.
    pub(super) fn multiple_of_all(&self) -> Option<u32> {
        (self.period == 0).then_some(self.trial.next)
    }

    pub(super) const fn next_action(&mut self) -> Action {
        if self.left == 0 || self.trial.next > MAX_LINKS {
            Action::Finish
        } else if self.seen < self.cities {
            Action::ReadPeriod(self.seen)
        } else if self.untried > 1 {
            self.try_next_factor();
            Action::Continue
        } else {
            self.take_best_trial()
        }
    }

    /// The body of the innermost loop, for a city with this period.
    pub(super) const fn read_period(&mut self, period: u32) {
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

    /// A step of trial division: begins a round if the next number is a prime factor.
    const fn try_next_factor(&mut self) {
        self.factor += 1;
        if self.factor.saturating_mul(self.factor) > self.untried {
            // `untried` has no factor up to its square root, so it is a prime.
            self.factor = self.untried;
        }
        if self.untried.is_multiple_of(self.factor) {
            self.seen = 0;
            self.trial = Trial::NEW;
        }
        while self.untried.is_multiple_of(self.factor)
            && let Some(rest) = self.untried.checked_div(self.factor)
        {
            self.untried = rest;
        }
    }

    /// Ends a turn of the outermost loop.
    const fn take_best_trial(&mut self) -> Action {
        let period = self.period;
        // Period 1 has no factor to take out, so all that are left stay.
        let staying = if period == 1 { self.left } else { self.best.staying };
        self.slots = SplitU64::new(self.slots.get() + staying as u64 * period as u64);
        self.left -= staying;
        self.period = self.best.next;
        self.factor = 1;
        self.untried = self.period;
        self.best = Trial::NEW;
        if period == 0 { Action::Continue } else { Action::AddToChain(period) }
    }
}
