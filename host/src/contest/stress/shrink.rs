//! Makes a failed case smaller for as long as it fails in the same way.

use std::mem;
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use farwalk_core::{Index, Kind, Trip};

use super::process::Fault;
use super::solution::{Case, Failed, Solution};
use super::{FEW_MOVES, QUERIES, edits};
use crate::contest::shapes::Random;
use crate::contest::{case, probing};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// Shrinking may take this long, and the time limit this many times more.
const TIME: Duration = Duration::from_secs(10);
const TIME_LIMITS: u32 = 10;
/// What is larger than `SMALL` is cut into no more than `PIECES`, since it may well need its size.
const SMALL: u32 = 64;
const PIECES: u32 = 16;

pub struct Shrunk {
    pub failed: Rc<Failed>,
    pub is_out_of_time: bool,
}

pub fn shrink(failed: Failed, solution: &mut Solution<'_>) -> Outcome<Shrunk> {
    let (failed, time) = (Rc::new(failed), TIME + TIME_LIMITS * solution.time_limit);
    let mut shrinker = Shrinker {
        solution,
        latest: Rc::clone(&failed),
        smallest: failed,
        deadline: Instant::now() + time,
        progress: Progress::new("shrinking", time.as_micros() as u64),
    };
    match shrinker.run() {
        Err(Stop::Trouble(trouble)) => Err(trouble),
        ran => Ok(Shrunk { failed: shrinker.smallest, is_out_of_time: ran.is_err() }),
    }
}

enum Stop {
    OutOfTime,
    Trouble(Failure),
}

struct Shrinker<'a, 'b> {
    solution: &'a mut Solution<'b>,
    /// This may have more queries than the smallest, while its map shrinks.
    latest: Rc<Failed>,
    smallest: Rc<Failed>,
    deadline: Instant,
    progress: Progress,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Result<(), Stop> {
        self.drop_queries()?;
        loop {
            let before = size(&self.smallest.case);
            self.shrink_map()?;
            self.drop_queries()?;
            self.lower_numbers()?;
            if size(&self.smallest.case) == before {
                return Ok(());
            }
        }
    }

    fn drop_queries(&mut self) -> Result<(), Stop> {
        let (case, culprit) = (self.latest.case.clone(), self.latest.culprit());
        let longest = (0..case.trips.len()).max_by_key(|&query| case.trips[query].moves);
        if let Some(suspect) = culprit.or(longest).filter(|_| case.trips.len() > 1) {
            self.offer(Case { trips: vec![case.trips[suspect]], ..case })?;
        }
        self.sweep(
            |case| case.trips.len() as u32,
            |failed, range| Ok(edits::without_queries(&failed.case, range)),
        )
    }

    /// Another map has its telling moments elsewhere, so each is probed afresh, if the failure
    /// survives that.
    fn shrink_map(&mut self) -> Result<(), Stop> {
        let Failed { case, fault } = &*Rc::clone(&self.latest);
        let (kept, most) = (case.trips.len(), case.trips.iter().map(|trip| trip.moves).max());
        let probed = |case, culprit| probed(case, culprit, kept, most.unwrap_or(0).max(FEW_MOVES));
        let is_probed = kept as u64 <= QUERIES
            && !matches!(fault, Fault::TimeOut(_))
            && self.offer(probed(case.clone(), None).map_err(Stop::Trouble)?)?;
        for edit in edits::of_map(case.kind) {
            self.sweep(
                |case| case.lists.places(),
                |failed, range| match edit(&failed.case, range) {
                    Some(case) if is_probed => probed(case, failed.culprit()).map(Some),
                    edited => Ok(edited),
                },
            )?;
        }
        Ok(())
    }

    /// Tries an edit on all of something, then on each half, on each quarter, and so on.
    fn sweep(
        &mut self,
        len: fn(&Case) -> u32,
        edit: impl Fn(&Failed, Range<u32>) -> Outcome<Option<Case>>,
    ) -> Result<(), Stop> {
        let mut piece = len(&self.latest.case).next_power_of_two();
        loop {
            let mut start = 0;
            while let end = len(&self.latest.case).min(start + piece)
                && start < end
            {
                let edited = edit(&self.latest, start..end).map_err(Stop::Trouble)?;
                if !edited.map_or(Ok(false), |case| self.offer(case))? {
                    start = end;
                }
            }
            let len = len(&self.latest.case);
            piece = piece.min(len.next_power_of_two()) / 2;
            if piece == 0 || (len > SMALL && len > piece * PIECES) {
                return Ok(());
            }
        }
    }

    /// First by whole cycles and periods, which keeps a mistake that depends on a remainder.
    fn lower_numbers(&mut self) -> Result<(), Stop> {
        let Failed { case, .. } = &*Rc::clone(&self.latest);
        let longest_period = case.lists.iter().map(<[u32]>::len).max().unwrap_or(1) as u64;
        for (query, &trip) in case.trips.iter().enumerate().filter(|_| case.trips.len() <= 8) {
            self.lower_to_an_overflow(query)?;
            let fate = case.ask(|index| index.fate(case::query(case.kind, trip)));
            self.lower(query, |trip| &mut trip.moves, fate.map_err(Stop::Trouble)?.cycle)?;
            self.lower(query, |trip| &mut trip.moves, 1)?;
            if case.kind == Kind::Portals {
                self.lower(query, |trip| &mut trip.day, longest_period)?;
                self.lower(query, |trip| &mut trip.day, 1)?;
            }
        }
        Ok(())
    }

    /// A search takes all that is larger than a failure to fail too, and so passes these by.
    fn lower_to_an_overflow(&mut self, query: usize) -> Result<(), Stop> {
        let mut case = self.latest.case.clone();
        let moves = case.trips[query].moves;
        for overflow in [1 << 32, 1 << 31] {
            case.trips[query].moves = overflow + moves % overflow;
            if case.trips[query].moves < moves && !matches!(self.latest.fault, Fault::TimeOut(_)) {
                self.offer(case.clone())?;
            }
        }
        Ok(())
    }

    /// Searches for the fewest strides above a number's remainder: for their magnitude, and then
    /// within that.
    fn lower(
        &mut self,
        query: usize,
        number: fn(&mut Trip) -> &mut u64,
        stride: u64,
    ) -> Result<(), Stop> {
        let mut case = self.latest.case.clone();
        let above_1 = *number(&mut case.trips[query]) - 1;
        let (mut least, mut most) = (0, above_1 / stride);
        while least < most {
            let ratio = most / least.max(1);
            let tried =
                if least == 0 || ratio > 4 { least * ratio.isqrt() } else { least.midpoint(most) };
            *number(&mut case.trips[query]) = 1 + above_1 % stride + tried * stride;
            if self.offer(case.clone())? {
                most = tried;
            } else if let Fault::TimeOut(_) = self.latest.fault {
                // The search would end on the edge of the limit, with a case that fails by chance.
                break;
            } else {
                least = tried + 1;
            }
        }
        Ok(())
    }

    /// Takes a case if it fails in the same way, and says whether it did.
    fn offer(&mut self, case: Case) -> Result<bool, Stop> {
        let now = Instant::now();
        if now > self.deadline {
            return Err(Stop::OutOfTime);
        }
        let fault = self.solution.fault_on(&case).map_err(Stop::Trouble)?;
        self.progress
            .advance(Instant::now().min(self.deadline).duration_since(now).as_micros() as u64);
        let way = mem::discriminant(&self.latest.fault);
        let Some(fault) = fault.filter(|fault| mem::discriminant(fault) == way) else {
            return Ok(false);
        };
        self.latest = Rc::new(Failed { case, fault });
        if size(&self.latest.case) < size(&self.smallest.case) {
            self.smallest = Rc::clone(&self.latest);
        }
        Ok(true)
    }
}

fn size(case: &Case) -> (usize, usize, u128, u128) {
    let sum = |number: fn(&Trip) -> u64| case.trips.iter().map(number).map(u128::from).sum();
    (case.lists.len(), case.trips.len(), sum(|trip| trip.moves), sum(|trip| trip.day))
}

/// New queries, shortest first, and then the culprit and the last `kept` of the old ones.
fn probed(case: Case, culprit: Option<usize>, kept: usize, limit: u64) -> Outcome<Case> {
    let probe = |index: Index<'_>| {
        let trips = probing::trips(index, &case.lists, limit, Random::new(0));
        Ok(trips.map(|trips| trips.take(QUERIES as usize).collect()))
    };
    let mut trips: Vec<Trip> = case.ask(probe)??;
    trips.sort_by_key(|trip| trip.moves);
    trips.extend(culprit.map(|query| case.trips[query]));
    trips.extend(&case.trips[case.trips.len() - kept..]);
    Ok(Case { trips, ..case })
}
