//! Runs a [`Plan`] over a draft whose periods clash, and refuses a map that would get too wide.

use bytemuck::{Pod, Zeroable};

use super::chain::Chain;
use super::layout::Layout;
use super::plan::{Action, Plan};
use super::widen::Widening;
use crate::base::arena::{overflowed, saturate};
use crate::base::{Budget, Error, MAX_LINKS, OptIn};

/// The widening that a plan calls for, or `None` if the budget ran out first.
type Planned = Result<Option<Widening>, Error>;
/// The type of [`Planning::resume`].
type Resume = fn(&mut Planning, &mut [u32], u32, &mut Chain, &mut Budget) -> Planned;

/// The option to accept periods that do not divide each other.
#[derive(Clone, Copy)]
pub(crate) struct AnyPeriods {
    max_slots: u32,
    resume: OptIn<Resume>,
}

impl AnyPeriods {
    pub(crate) fn up_to(max_slots: u32) -> Self {
        Self { max_slots: max_slots.min(MAX_LINKS), resume: OptIn(Planning::resume) }
    }
}

/// A planning under way. Its [`State`] lies in the arena after the draft, so that a builder is no
/// larger for it.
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

/// The periods to name in [`Error::TooWide`]: each has made the least common multiple grow, and
/// none divides another.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Culprits {
    /// The latest three culprits. If there are fewer, zeros stand before them.
    named: [u32; 3],
    /// How many earlier culprits there are.
    others: u32,
}

impl Planning {
    /// The words that the state takes after the draft. The arena of any build has that many.
    pub(super) const STATE_LEN: usize = size_of::<State>() / size_of::<u32>();

    pub(super) fn new(any_periods: AnyPeriods, clash: [u32; 2]) -> Self {
        Self { any_periods, clash, has_begun: false }
    }

    /// Starts the planning again, under another limit.
    pub(super) fn restarted_with(self, any_periods: AnyPeriods) -> Self {
        Self::new(any_periods, self.clash)
    }

    /// Chooses the `chain` all at once, for the cities whose slots have these `ends`.
    pub(super) fn finish(self, ends: &[u32], chain: &mut Chain) -> Result<Widening, Error> {
        let mut state = State::new(ends, chain);
        while !state.run(ends, chain, &mut Budget::new(Budget::UNLIMITED)) {}
        self.widening(&state, ends)
    }

    /// Takes a step of choosing the `chain`, for the complete draft at the front of `words`.
    pub(super) fn step(
        &mut self,
        words: &mut [u32],
        cities: u32,
        chain: &mut Chain,
        budget: &mut Budget,
    ) -> Planned {
        (self.any_periods.resume)(self, words, cities, chain, budget)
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
        let state_words = rest.get_mut(slots as usize..slots as usize + Self::STATE_LEN);
        let Some(Ok([state])) = state_words.map(bytemuck::try_cast_slice_mut::<u32, State>) else {
            return Err(overflowed(arena_len, saturate(Layout::arena_len(cities, slots))));
        };
        if !self.has_begun {
            *state = State::new(ends, chain);
            self.has_begun = true;
        }
        state.run(ends, chain, budget).then(|| self.widening(state, ends)).transpose()
    }

    /// The widening for a finished plan, unless that has too many slots.
    fn widening(&self, State { plan, culprits }: &State, ends: &[u32]) -> Result<Widening, Error> {
        let slots = plan.slots();
        if slots <= self.any_periods.max_slots.into() {
            return Ok(Widening::new(ends.len(), slots as u32));
        }
        let [one, other] = self.clash;
        Err(match culprits.named {
            // A lone culprit is a multiple of all periods, so the fault lies with shorter ones.
            [_, 0, _] => Error::TooWide { periods: [0, one, other], others: 0, slots },
            periods => Error::TooWide { periods, others: culprits.others as u8, slots },
        })
    }
}

impl State {
    fn new(ends: &[u32], chain: &mut Chain) -> Self {
        *chain = Chain::EMPTY;
        Self { plan: Plan::new(ends.len() as u32), culprits: Culprits::default() }
    }

    /// Works until the budget is spent, and says whether the plan has finished.
    fn run(&mut self, ends: &[u32], chain: &mut Chain, budget: &mut Budget) -> bool {
        // Before the first city, the offset wraps out of range, which gives the 0 that is wanted.
        let end_of = |city: u32| ends.get(city as usize).copied().unwrap_or(0);
        while !budget.is_spent() {
            match self.plan.next_action() {
                Action::ReadPeriod(city) => {
                    self.read_period(end_of(city) - end_of(city.wrapping_sub(1)))
                }
                Action::Continue => {}
                Action::AddToChain(period) => chain.insert(period),
                Action::Finish => return true,
            }
            // An action takes up to three divisions, which are slow on a microcontroller.
            budget.spend(2);
        }
        false
    }

    fn read_period(&mut self, period: u32) {
        let before = self.plan.multiple_of_all();
        self.plan.read_period(period);
        if self.plan.multiple_of_all() != before {
            self.culprits.add(period);
        }
    }
}

impl Culprits {
    /// Names `period` last, and forgets the culprits that divide it.
    fn add(&mut self, period: u32) {
        let mut named = [0; 3];
        let kept = self.named.into_iter().filter(|&old| old != 0 && !period.is_multiple_of(old));
        for period in kept.chain([period]) {
            let [dropped, second, third] = named;
            named = [second, third, period];
            self.others += u32::from(dropped != 0);
        }
        self.named = named;
    }
}
