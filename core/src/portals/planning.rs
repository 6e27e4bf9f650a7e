//! Finds the cheaper [`Plan`] for a draft whose periods clash, in as many steps as it takes.

use bytemuck::{CheckedBitPattern, NoUninit, bytes_of, checked, must_cast_slice_mut};

use super::chain::Chain;
use super::layout::Layout;
use super::plan::{Order, Plan, Verdict};
use super::widen::Widening;
use crate::ground::arena::{overflowed, saturate};
use crate::ground::{Budget, Error, MAX_LINKS};

/// The widening that a plan calls for, unless it needs more steps.
type Planned = Result<Option<Widening>, Error>;

/// The wish to take any periods. The planning is reached only through this, so firmware that has
/// no such wish links none of it.
#[derive(Clone, Copy)]
pub(crate) struct AnyPeriods {
    max_slots: u32,
    step: fn(&mut Planning, &mut [u32], u32, &mut Chain, &mut Budget) -> Planned,
}

impl AnyPeriods {
    pub(crate) fn up_to(max_slots: u32) -> Self {
        Self { max_slots: max_slots.min(MAX_LINKS), step: Planning::resume }
    }
}

/// Between steps, its [`Attempt`] lies in the arena, where it costs other firmware no memory.
#[derive(Clone, Copy)]
pub(super) struct Planning {
    any_periods: AnyPeriods,
    has_begun: bool,
}

/// A plan under way. The orders take turns until one is no worse than the other, so the chain is
/// that of the cheaper.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(C)]
struct Attempt {
    plan: Plan,
    /// The slots of the attempt before, or 0.
    rival: u64,
    /// The last periods that clashed, behind zeros, and how many came before them: for a refusal.
    culprits: [u32; 3],
    more_culprits: u32,
}

impl Planning {
    /// The words that it needs behind the draft. Any build needs more.
    pub(super) const STATE_LEN: usize = size_of::<Attempt>() / size_of::<u32>();

    pub(super) fn new(any_periods: AnyPeriods) -> Self {
        Self { any_periods, has_begun: false }
    }

    /// Makes `chain` one for the periods with these running sums, in one piece.
    pub(super) fn finish(self, ends: &[u32], chain: &mut Chain) -> Result<Widening, Error> {
        let mut attempt = Attempt::first(chain);
        while !attempt.find_cheaper(ends, chain, &mut Budget::new(u32::MAX)) {}
        attempt.widening(ends, self.any_periods.max_slots)
    }

    /// Takes a step towards the same, for the complete draft at the front of `words`.
    pub(super) fn step(
        &mut self,
        words: &mut [u32],
        cities: u32,
        chain: &mut Chain,
        budget: &mut Budget,
    ) -> Planned {
        (self.any_periods.step)(self, words, cities, chain, budget)
    }

    fn resume(
        &mut self,
        words: &mut [u32],
        cities: u32,
        chain: &mut Chain,
        budget: &mut Budget,
    ) -> Planned {
        let arena_len = words.len();
        let (ends, rest) = words.split_at_mut_checked(cities as usize).unwrap_or_default();
        let slots = ends.last().copied().unwrap_or(0);
        let Some(state) = rest.get_mut(slots as usize..slots as usize + Self::STATE_LEN) else {
            return Err(overflowed(arena_len, saturate(Layout::arena_len(cities, slots))));
        };
        let state: &mut [u8] = must_cast_slice_mut(state);

        let kept = checked::try_pod_read_unaligned(state).ok().filter(|_| self.has_begun);
        let mut attempt = kept.unwrap_or_else(|| Attempt::first(chain));
        if attempt.find_cheaper(ends, chain, budget) {
            return attempt.widening(ends, self.any_periods.max_slots).map(Some);
        }
        state.iter_mut().zip(bytes_of(&attempt)).for_each(|(kept, &byte)| *kept = byte);
        self.has_begun = true;
        Ok(None)
    }
}

impl Attempt {
    fn first(chain: &mut Chain) -> Self {
        Self::new(Order::MajorityFirst, 0, chain)
    }

    fn new(order: Order, rival: u64, chain: &mut Chain) -> Self {
        *chain = Chain::EMPTY;
        Self { plan: Plan::new(order), rival, culprits: [0; 3], more_culprits: 0 }
    }

    /// Says whether it has found it.
    fn find_cheaper(&mut self, ends: &[u32], chain: &mut Chain, budget: &mut Budget) -> bool {
        while self.complete_plan(ends, chain, budget) {
            if self.plan.slots <= self.rival {
                return true;
            }
            *self = Self::new(self.plan.order.other(), self.plan.slots, chain);
        }
        false
    }

    /// Says whether it is complete. A city costs a unit in each round.
    fn complete_plan(&mut self, ends: &[u32], chain: &mut Chain, budget: &mut Budget) -> bool {
        loop {
            while let Some(&end) = ends.get(self.plan.seen as usize) {
                if !budget.try_spend_one() {
                    return false;
                }
                // The first city's slots begin at 0.
                let first = ends.get(self.plan.seen.wrapping_sub(1) as usize).unwrap_or(&0);
                self.plan.see(end - first);
            }
            // The greatest common divisor.
            budget.spend(2);

            let Plan { last, covered, .. } = self.plan;
            let verdict = self.plan.end_round();
            if self.plan.covered > covered && last <= MAX_LINKS.into() {
                chain.insert(last as u32);
            }
            match verdict {
                Verdict::LookAgain => {}
                Verdict::Lengthened(period) => self.blame(period),
                Verdict::Complete => return true,
            }
        }
    }

    /// Notes the period that the chain has just been lengthened for.
    fn blame(&mut self, period: u32) {
        let [dropped, second, third] = self.culprits;
        let has_clashed = second != 0 || self.plan.last != period.into();
        // Of the periods before the first clash, only the longest has a part in it.
        self.culprits = if has_clashed { [second, third, period] } else { [0, 0, period] };
        self.more_culprits += u32::from(dropped != 0);
    }

    fn widening(&self, ends: &[u32], max_slots: u32) -> Result<Widening, Error> {
        let (periods, others, slots) = (self.culprits, self.more_culprits as u8, self.plan.slots);
        if slots > max_slots.into() {
            return Err(Error::TooWide { periods, others, slots });
        }
        Ok(Widening::new(ends.len(), slots as u32))
    }
}
