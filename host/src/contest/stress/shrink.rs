//! Delta debugging: makes a failed case smaller for as long as it fails in the same way.
//!
//! It removes ranges of queries and of places, from large ranges down to single ones, and lowers
//! numbers by binary search. One pass over n places runs the solution O(n) times for a small map,
//! and O(log n) times for a large one. The passes repeat until nothing shrinks or the time is up.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use farwalk_core::contest::Subtask;
use farwalk_core::{Kind, Trip};

use super::case::{Case, SMALL_QUERIES};
use super::edits;
use super::fault::FailedCase;
use super::plan::{QUERIES, few_moves};
use super::solution::Solution;
use crate::contest::input;
use crate::contest::probing::Prober;
use crate::contest::shapes::Random;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use crate::solve::memory::Pages;

/// Shrinking may take `BUDGET` plus `BUDGET_IN_LIMITS` times the time limit. Each run is charged
/// its `Trial::cost`, not its time on the clock, so that a busy machine gets as far as an idle one.
const BUDGET: Duration = Duration::from_secs(10);
const BUDGET_IN_LIMITS: u32 = 10;
/// What the budget is charged for our own work, on each link and each query of a case.
const COST_PER_ITEM: Duration = Duration::from_nanos(100);

/// `sweep` cuts more than `FEW_ITEMS` queries or places into at most `MOST_PIECES` ranges, since a
/// failure that still has so many may well need them all.
const FEW_ITEMS: u32 = 64;
const MOST_PIECES: u32 = 16;

/// If the subtask allows only one query, an edited map of up to `LONE_PROBE_PLACES` places is tried
/// with up to `LONE_PROBES` new queries, one at a time.
const LONE_PROBES: usize = 16;
const LONE_PROBE_PLACES: u32 = 300;

pub struct Shrunk {
    pub failed: Rc<FailedCase>,
    pub is_out_of_time: bool,
}

/// Runs the solution only on cases that keep to `limits`.
pub fn shrink(
    failed: FailedCase,
    limits: &Subtask,
    solution: &mut Solution<'_>,
) -> Outcome<Shrunk> {
    let failed = Rc::new(failed);
    let budget = BUDGET + BUDGET_IN_LIMITS * solution.time_limit;
    let mut shrinker = Shrinker {
        solution,
        limits,
        latest: Rc::clone(&failed),
        smallest: failed,
        time_left: budget,
        progress: Progress::new("shrinking", budget.as_micros() as u64),
    };
    let is_out_of_time = match shrinker.run() {
        Ok(()) => false,
        Err(Stop::OutOfTime) => true,
        Err(Stop::Trouble(trouble)) => return Err(trouble),
    };
    Ok(Shrunk { failed: shrinker.smallest, is_out_of_time })
}

enum Stop {
    OutOfTime,
    Trouble(Failure),
}

impl From<Failure> for Stop {
    fn from(trouble: Failure) -> Self {
        Self::Trouble(trouble)
    }
}

struct Shrinker<'a, 'b> {
    solution: &'a mut Solution<'b>,
    limits: &'a Subtask,
    /// The case that edits start from. While its map shrinks, it may have more queries than
    /// `smallest`.
    latest: Rc<FailedCase>,
    smallest: Rc<FailedCase>,
    time_left: Duration,
    progress: Progress,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Result<(), Stop> {
        self.drop_queries()?;
        loop {
            let before = Size::of(&self.smallest.case);
            self.shrink_map()?;
            self.drop_queries()?;
            self.lower_numbers()?;
            if Size::of(&self.smallest.case) == before {
                return Ok(());
            }
        }
    }

    fn drop_queries(&mut self) -> Result<(), Stop> {
        // Most failures need just one query: the one with the wrong answer, or else the longest.
        let case = &self.latest.case;
        let wrong = self.latest.wrong_query().map(|query| case.trips[query]);
        let longest = case.trips.iter().copied().max_by_key(|trip| trip.moves);
        if case.trips.len() > 1
            && let Some(suspect) = wrong.or(longest)
        {
            self.offer(case.with_trips(vec![suspect]))?;
        }
        self.sweep(
            |case| case.trips.len() as u32,
            |shrinker, range| match edits::without_queries(&shrinker.latest.case, range) {
                Some(edited) => shrinker.offer(edited),
                None => Ok(false),
            },
        )
    }

    fn shrink_map(&mut self) -> Result<(), Stop> {
        let requery = self.choose_requery()?;
        for edit in edits::of_map(self.limits.kind) {
            self.sweep(
                |case| case.map.places(),
                |shrinker, range| match edit(&shrinker.latest.case, range) {
                    Some(edited) => shrinker.offer_map(edited, requery),
                    None => Ok(false),
                },
            )?;
        }
        Ok(())
    }

    /// Decides whether and how the edited maps get new queries. See `Requery`.
    fn choose_requery(&mut self) -> Result<Requery, Stop> {
        let FailedCase { case, fault } = &*Rc::clone(&self.latest);
        // More queries would only add to the time of a solution that is too slow.
        if fault.is_time_out() || case.trips.len() > QUERIES as usize {
            return Ok(Requery::Never);
        }
        let limit = case.most_moves().max(few_moves(case.kind));
        if self.limits.max_queries == 1 {
            return Ok(Requery::OneByOne { limit });
        }
        let mut trips = probes(case, limit, QUERIES as usize)?;
        trips.extend(&case.trips);
        let still_fails = self.offer(case.with_trips(trips))?;
        Ok(if still_fails {
            Requery::Together { limit, kept: case.trips.len() }
        } else {
            Requery::Never
        })
    }

    /// Offers a case whose map was edited, with new queries as `requery` says.
    fn offer_map(&mut self, case: Case, requery: Requery) -> Result<bool, Stop> {
        match requery {
            Requery::Together { limit, kept } => {
                let mut trips = probes(&case, limit, QUERIES as usize)?;
                trips.extend(self.latest.wrong_query().map(|query| case.trips[query]));
                trips.extend(&case.trips[case.trips.len() - kept..]);
                self.offer(case.with_trips(trips))
            }
            Requery::OneByOne { limit } if case.map.places() <= LONE_PROBE_PLACES => {
                let mut new_trips = probes(&case, limit, LONE_PROBES)?;
                new_trips.dedup();
                for &trip in case.trips.iter().chain(&new_trips) {
                    if self.offer(case.with_trips(vec![trip]))? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => self.offer(case),
        }
    }

    /// Tries an edit on all of a case's items, then on each half, on each quarter, and so on.
    /// `count_items` counts the queries or the places. `try_edit` says whether the edited case
    /// was accepted.
    fn sweep(
        &mut self,
        count_items: fn(&Case) -> u32,
        try_edit: impl Fn(&mut Self, Range<u32>) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let mut piece_len = count_items(&self.latest.case).next_power_of_two();
        loop {
            let mut start = 0;
            while start < count_items(&self.latest.case) {
                let end = count_items(&self.latest.case).min(start + piece_len);
                // After an accepted edit, the same range holds other items.
                if !try_edit(self, start..end)? {
                    start = end;
                }
            }
            let len = count_items(&self.latest.case);
            piece_len = piece_len.min(len.next_power_of_two()) / 2;
            if piece_len == 0 || (len > FEW_ITEMS && len > piece_len * MOST_PIECES) {
                return Ok(());
            }
        }
    }

    /// Lowers the moves and the day of each query. They first fall by whole cycles and periods, so
    /// that a mistake which depends on a remainder still shows, and then in steps of 1.
    fn lower_numbers(&mut self) -> Result<(), Stop> {
        let case = self.latest.case.clone();
        if case.trips.len() > SMALL_QUERIES {
            return Ok(());
        }
        let longest_period = case.map.iter().map(<[u32]>::len).max().unwrap_or(1) as u64;
        for (query, &trip) in case.trips.iter().enumerate() {
            self.lower_to_an_overflow(query)?;
            let cycle = case.ask(|index| index.fate(input::query(case.kind, trip)))?.cycle;
            self.lower(query, |trip| &mut trip.moves, cycle)?;
            self.lower(query, |trip| &mut trip.moves, 1)?;
            if case.kind == Kind::Portals {
                self.lower(query, |trip| &mut trip.day, longest_period)?;
                self.lower(query, |trip| &mut trip.day, 1)?;
            }
        }
        Ok(())
    }

    /// Tries move counts just past 2^32 and 2^31. Binary search assumes that every count above a
    /// failing one fails too, so it misses overflows.
    fn lower_to_an_overflow(&mut self, query: usize) -> Result<(), Stop> {
        if self.latest.fault.is_time_out() {
            return Ok(());
        }
        let mut case = self.latest.case.clone();
        let moves = case.trips[query].moves;
        for overflow in [1 << 32, 1 << 31] {
            let lowered = overflow + moves % overflow;
            if lowered < moves {
                case.trips[query].moves = lowered;
                self.offer(case.clone())?;
            }
        }
        Ok(())
    }

    /// Lowers one number of a query by whole strides, with a binary search for the fewest strides
    /// that still fail.
    fn lower(
        &mut self,
        query: usize,
        number: fn(&mut Trip) -> &mut u64,
        stride: u64,
    ) -> Result<(), Stop> {
        let mut case = self.latest.case.clone();
        let original = *number(&mut case.trips[query]);
        let lowest = 1 + (original - 1) % stride;
        let mut candidates = 0..(original - lowest) / stride;
        while !candidates.is_empty() {
            let strides = pivot(&candidates);
            *number(&mut case.trips[query]) = lowest + strides * stride;
            if self.offer(case.clone())? {
                candidates.end = strides;
            } else if self.latest.fault.is_time_out() {
                // The search would end on the edge of the limit, with a case that fails by chance.
                break;
            } else {
                candidates.start = strides + 1;
            }
        }
        Ok(())
    }

    /// Accepts a case if it fails in the same way as the latest, and says whether it did.
    fn offer(&mut self, case: Case) -> Result<bool, Stop> {
        if !case.bounds().are_within(self.limits) {
            return Ok(false);
        }
        if self.time_left.is_zero() {
            return Err(Stop::OutOfTime);
        }
        let trial = self.solution.try_case(&case)?;
        let own_cost = COST_PER_ITEM * (case.map.len() + case.trips.len()) as u32;
        let cost = self.time_left.min(trial.cost + own_cost);
        self.time_left -= cost;
        self.progress.advance(cost.as_micros() as u64);

        let Some(fault) = trial.fault.filter(|fault| fault.is_like(&self.latest.fault)) else {
            return Ok(false);
        };
        self.latest = Rc::new(FailedCase { case, fault });
        if Size::of(&self.latest.case) < Size::of(&self.smallest.case) {
            self.smallest = Rc::clone(&self.latest);
        }
        Ok(true)
    }
}

/// How an edited map gets new queries of up to `limit` moves. Its walk changes at other moments
/// than the old map's, so the old queries alone would often miss the bug.
#[derive(Clone, Copy)]
enum Requery {
    Never,
    /// The new queries come in one input, before the last `kept` of the old ones.
    Together {
        limit: u64,
        kept: usize,
    },
    /// Each new query is an input by itself, since the subtask allows no more.
    OneByOne {
        limit: u64,
    },
}

/// How large a case is. Cases are compared by the first of these fields in which they differ.
#[derive(PartialEq, PartialOrd)]
struct Size {
    links: usize,
    queries: usize,
    total_moves: u128,
    total_days: u128,
}

impl Size {
    fn of(case: &Case) -> Self {
        Self {
            links: case.map.len(),
            queries: case.trips.len(),
            total_moves: case.trips.iter().map(|trip| u128::from(trip.moves)).sum(),
            total_days: case.trips.iter().map(|trip| u128::from(trip.day)).sum(),
        }
    }
}

/// The candidate to try next: first 0, then the geometric mean until the magnitude is found, and
/// then the midpoint.
fn pivot(&Range { start, end }: &Range<u64>) -> u64 {
    if start == 0 {
        0
    } else if end / start > 4 {
        start * (end / start).isqrt()
    } else {
        start.midpoint(end)
    }
}

/// New queries for a case's map, shortest first.
fn probes(case: &Case, limit: u64, count: usize) -> Outcome<Vec<Trip>> {
    let mut arena = Pages::default();
    let index = input::build_index(case.kind, &case.map, &mut arena).map_err(Failure::new)?;
    let prober = Prober::new(index, &case.map, limit, Random::new(0))?;
    let mut trips: Vec<Trip> = prober.trips().take(count).collect();
    trips.sort_by_key(|trip| trip.moves);
    Ok(trips)
}
