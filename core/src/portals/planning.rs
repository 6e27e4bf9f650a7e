//! Runs a [`Plan`] for a draft whose periods clash, in as many steps as it takes.

use bytemuck::{Pod, Zeroable};

use super::chain::Chain;
use super::layout::Layout;
use super::plan::{Next, Plan};
use super::widen::Widening;
use crate::base::arena::{overflowed, saturate};
use crate::base::{Budget, Error, MAX_LINKS};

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

/// Between steps, its [`State`] lies in the arena, where it costs other firmware no memory.
#[derive(Clone, Copy)]
pub(super) struct Planning {
    any_periods: AnyPeriods,
    /// The first two periods that clashed.
    clash: [u32; 2],
    has_begun: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct State {
    plan: Plan,
    culprits: Culprits,
}

/// The periods that make the chain long: each adds a factor to it, and none divides another.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Culprits {
    /// The latest, behind zeros.
    named: [u32; 3],
    others: u32,
}

impl Planning {
    /// The words that it needs behind the draft. Any build needs more.
    pub(super) const STATE_LEN: usize = size_of::<State>() / size_of::<u32>();

    pub(super) fn new(any_periods: AnyPeriods, clash: [u32; 2]) -> Self {
        Self { any_periods, clash, has_begun: false }
    }

    pub(super) fn with(self, any_periods: AnyPeriods) -> Self {
        Self::new(any_periods, self.clash)
    }

    /// Makes `chain` one for the periods with these running sums, in one piece.
    pub(super) fn finish(self, ends: &[u32], chain: &mut Chain) -> Result<Widening, Error> {
        let mut state = State::new(ends, chain);
        while !state.run(ends, chain, &mut Budget::new(u32::MAX)) {}
        self.widening(&state, ends)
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
        let behind = rest.get_mut(slots as usize..slots as usize + Self::STATE_LEN);
        let Some(Ok([state])) = behind.map(bytemuck::try_cast_slice_mut::<u32, State>) else {
            return Err(overflowed(arena_len, saturate(Layout::arena_len(cities, slots))));
        };
        if !self.has_begun {
            (*state, self.has_begun) = (State::new(ends, chain), true);
        }
        state.run(ends, chain, budget).then(|| self.widening(state, ends)).transpose()
    }

    fn widening(&self, State { plan, culprits }: &State, ends: &[u32]) -> Result<Widening, Error> {
        let slots = plan.slots();
        if slots <= self.any_periods.max_slots.into() {
            return Ok(Widening::new(ends.len(), slots as u32));
        }
        // If one period is a multiple of all, the fault lies with shorter ones.
        let ([one, other], [_, second, _]) = (self.clash, culprits.named);
        let (periods, others) = if second == 0 {
            ([0, one, other], 0)
        } else {
            (culprits.named, culprits.others as u8)
        };
        Err(Error::TooWide { periods, others, slots })
    }
}

impl State {
    fn new(ends: &[u32], chain: &mut Chain) -> Self {
        *chain = Chain::EMPTY;
        Self { plan: Plan::new(ends.len() as u32), culprits: Culprits::default() }
    }

    /// Says whether the plan has ended.
    fn run(&mut self, ends: &[u32], chain: &mut Chain, budget: &mut Budget) -> bool {
        // The first city's slots begin at 0.
        let end_of = |city: u32| ends.get(city as usize).copied().unwrap_or(0);
        while !budget.is_spent() {
            match self.plan.next() {
                Next::See(city) => self.see(end_of(city) - end_of(city.wrapping_sub(1))),
                Next::Think => {}
                Next::Insert(period) => chain.insert(period),
                Next::End => return true,
            }
            // Up to three divisions.
            budget.spend(2);
        }
        false
    }

    fn see(&mut self, period: u32) {
        let before = self.plan.multiple_of_all();
        self.plan.see(period);
        if self.plan.multiple_of_all() != before {
            self.culprits.add(period);
        }
    }
}

impl Culprits {
    fn add(&mut self, period: u32) {
        let mut named = [0; 3];
        let kept = self.named.into_iter().filter(|&old| old != 0 && !period.is_multiple_of(old));
        for period in kept.chain([period]) {
            let [dropped, second, third] = named;
            (named, self.others) = ([second, third, period], self.others + u32::from(dropped != 0));
        }
        self.named = named;
    }
}
