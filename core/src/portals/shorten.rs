//! Picks a shorter chain for a map that will only answer, since queries hop less through one.

use super::chain::Chain;
use super::layout::LEVELS;
use super::widen::Widening;
use crate::ground::MAX_LINKS;

/// The search in a period takes about as long as this many hops.
const HOPS_FOR_A_SEARCH: u64 = 4;
/// A slot is worth this many: its build has one core, and a query is in only some of the periods.
const HOPS_FOR_A_SLOT: u64 = 12;
/// One in this many of a city's slots is looked at.
const STRIDE: usize = 7;
/// Shares are counted in parts of this.
const ALL: u64 = 256;

/// Drops periods from the chain of a complete draft, the most rewarding first. It stops when the
/// slots would cost more than the queries save, or would add three quarters to the map.
pub(super) fn shorten(
    chain: &mut Chain,
    ends: &[u32],
    targets: &[u32],
    queries: u64,
) -> Option<Widening> {
    if chain.periods().count() < 3 {
        return None;
    }
    let Survey { mut cities_by_level, fall } = Survey::of(chain, ends, targets)?;
    // A query must fall to search a shorter period, and fall far to hop back through it.
    let falling_queries = queries.min(u32::MAX.into()) * fall * fall / (ALL * ALL);
    let (given, mut slots) = (targets.len() as u64, targets.len() as u64);
    let max_slots = (given + given * 3 / 4).min(MAX_LINKS.into());
    loop {
        let cities = |period| cities_by_level.get(Chain::level(period)).copied().unwrap_or(0);
        let from_the_top = chain.periods().rev().zip(chain.periods().rev().skip(1));
        let merges = from_the_top.zip(1..).filter_map(|((long, short), longer_periods)| {
            let extra = cities(short) * u64::from(long - short);
            let saved = falling_queries * (HOPS_FOR_A_SEARCH + longer_periods);
            let reward = (ALL * saved).checked_div(extra * HOPS_FOR_A_SLOT)?;
            (reward >= ALL && slots + extra <= max_slots).then_some((reward, extra, short, long))
        });
        let Some((_, extra, short, long)) = merges.max() else { break };
        let moved = cities(short);
        if let Some(cities) = cities_by_level.get_mut(Chain::level(long)) {
            *cities += moved;
        }
        chain.remove(short);
        slots += extra;
    }
    (slots > given).then(|| Widening::new(ends.len(), slots as u32))
}

struct Survey {
    cities_by_level: [u64; LEVELS as usize],
    /// How far a move falls towards the shortest period, as a share of the most that it could.
    fall: u64,
}

impl Survey {
    fn of(chain: &Chain, ends: &[u32], targets: &[u32]) -> Option<Self> {
        // The first city's slots begin at 0.
        let end_of = |city: u32| ends.get(city.wrapping_sub(1) as usize).copied().unwrap_or(0);
        let period_of = |city: u32| end_of(city) - end_of(city - 1);
        let (mut cities_by_level, mut fallen, mut most) = ([0; _], 0, 0);
        let lowest = Chain::level(chain.periods().next()?);
        for city in 1..=ends.len() as u32 {
            let level = Chain::level(period_of(city));
            *cities_by_level.get_mut(level)? += 1;
            let slots = targets.get(end_of(city - 1) as usize..end_of(city) as usize)?;
            for &target in slots.iter().step_by(STRIDE) {
                fallen += level.saturating_sub(Chain::level(period_of(target))) as u64;
                most += (level - lowest) as u64;
            }
        }
        Some(Self { cities_by_level, fall: (ALL * fallen).checked_div(most)? })
    }
}
