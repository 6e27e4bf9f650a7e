//! Chooses a shorter chain for a map whose index is only used for answers.
//!
//! A query takes O(L²) hops for L distinct periods. Widening some cities to the next longer period
//! removes a period, at the price of more slots. Dynamic programming finds the fewest slots for
//! each length of chain in O(L³), and a model of the costs picks among those.

use super::chain::Chain;
use super::layout::LEVELS;
use super::widen::Widening;
use crate::base::MAX_LINKS;

/// The search in a period takes about as long as this many hops.
const HOPS_FOR_A_SEARCH: u64 = 4;
/// What one more slot costs, in hops. Most of a build runs on one core, while queries run on all.
const HOPS_FOR_A_SLOT: u64 = 12;
/// About how many slots the survey samples.
const SAMPLES: usize = 2048;
/// The number that stands for 1 in fixed-point fractions.
const ONE: u64 = 256;

/// Drops periods from the chain of a complete draft, so that its slots and its queries' hops cost
/// least together. That adds at most three quarters to the map's slots. Returns the widening that
/// is then needed, or `None` if the map stays as it is.
pub(super) fn shorten(
    chain: &mut Chain,
    ends: &[u32],
    targets: &[u32],
    queries: u64,
) -> Option<Widening> {
    if chain.periods().count() < 3 {
        return None;
    }
    let Survey { cities_by_level, fall } = Survey::of(chain, ends, targets)?;
    // A move *falls* if it leads to a shorter period. A query must fall to search such a period,
    // and fall far to hop back through it, so `fall` counts twice.
    let falling_queries = queries.min(u32::MAX.into()) * fall * fall / (ONE * ONE);
    let cost = |choice: &Choice| {
        let periods = u64::from(choice.levels.count_ones());
        let hops = periods * HOPS_FOR_A_SEARCH + periods * (periods - 1) / 2;
        choice.slots * HOPS_FOR_A_SLOT + falling_queries * hops
    };
    let full = *chain;
    let given_slots = targets.len() as u64;
    let max_slots = (given_slots + given_slots * 3 / 4).min(MAX_LINKS.into());
    let choices = Choice::best_of_each_length(&full, &cities_by_level);
    let best = choices.filter(|choice| choice.slots <= max_slots).min_by_key(cost)?;
    let is_dropped = |&period: &u32| best.levels & 1 << Chain::level(period) == 0;
    full.periods().filter(is_dropped).for_each(|period| chain.remove(period));
    (best.slots > given_slots).then(|| Widening::new(ends.len(), best.slots as u32))
}

/// A subset of a chain's periods. It covers the cities whose period is at most its longest.
#[derive(Clone, Copy)]
struct Choice {
    /// A bit for the level of each period in the subset.
    levels: u32,
    /// How many cities it covers.
    cities: u64,
    /// The slots of those cities, once they are widened.
    slots: u64,
}

impl Choice {
    const NONE: Self = Self { levels: 0, cities: 0, slots: 0 };

    /// The choices that cover all cities with the fewest slots: the best of one period, the best of
    /// two, and so on.
    fn best_of_each_length(chain: &Chain, cities_by_level: &[u64]) -> impl Iterator<Item = Self> {
        // The best choice so far, by the level of its longest period.
        let mut best = [Self::NONE; LEVELS as usize];
        chain.periods().filter_map(move |_| {
            // Going from long to short, each entry extends one that this round has not changed.
            for period in chain.periods().rev() {
                let level = Chain::level(period);
                let cities = cities_by_level.get(..=level)?.iter().sum();
                let extended = best.get(..level)?.iter().chain([&Self::NONE]).map(|shorter| Self {
                    levels: shorter.levels | 1 << level,
                    cities,
                    slots: shorter.slots + (cities - shorter.cities) * u64::from(period),
                });
                *best.get_mut(level)? = extended.min_by_key(|choice| choice.slots)?;
            }
            best.get(Chain::level(chain.periods().next_back()?)).copied()
        })
    }
}

/// The facts of a map that the model of the costs needs.
struct Survey {
    cities_by_level: [u64; LEVELS as usize],
    /// How far an average move falls towards the shortest period: [`ONE`] if all the way.
    fall: u64,
}

impl Survey {
    fn of(chain: &Chain, ends: &[u32], targets: &[u32]) -> Option<Self> {
        // For city 0, the offset wraps out of range, which gives the 0 that is wanted.
        let end_of = |city: u32| ends.get(city.wrapping_sub(1) as usize).copied().unwrap_or(0);
        let period_of = |city: u32| end_of(city) - end_of(city - 1);
        let mut cities_by_level = [0; _];
        let mut fallen = 0;
        let mut most_possible = 0;
        let lowest = Chain::level(chain.periods().next()?);
        // An odd stride does not keep hitting the same day of periods that are powers of two.
        let stride = (targets.len() / SAMPLES) | 1;
        let mut sample = 0;
        for city in 1..=ends.len() as u32 {
            let level = Chain::level(period_of(city));
            *cities_by_level.get_mut(level)? += 1;
            while sample < end_of(city) as usize {
                let target = *targets.get(sample)?;
                fallen += level.saturating_sub(Chain::level(period_of(target))) as u64;
                most_possible += (level - lowest) as u64;
                sample += stride;
            }
        }
        Some(Self { cities_by_level, fall: (ONE * fallen).checked_div(most_possible)? })
    }
}
