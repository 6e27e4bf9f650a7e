//! Groups numbers into queries, checks them, and gathers them into a batch.

use super::block::MOST_NUMBERS;
use super::error::{Cause, Expected, Record};
use super::feeder::Consumer;
use super::gap::Gap;
use super::line_rule::LineRule;
use super::run::{BATCH, Run};
use super::scanner::Number;
use crate::base::{Error, Kind, LANES};
use crate::map::Queries;
use crate::portals::Trip;

/// How many numbers a trip has: its city, its day and its moves.
const TRIP_LEN: usize = 3;

/// How far the queries have been read. This lasts from one chunk to the next.
#[derive(Clone, Debug)]
pub(super) struct QueryState {
    kind: Kind,
    places: u32,
    /// How many queries the header announced, or `None` for bare queries.
    pub(super) announced: Option<u64>,
    /// How many queries have gone into batches.
    pub(super) given: u64,
    /// The query that is arriving. It stays here until it is whole, and its line has been checked.
    pending: [u64; TRIP_LEN],
    pending_gaps: [Gap; TRIP_LEN],
    pending_len: usize,
}

impl QueryState {
    pub(super) fn new(kind: Kind, places: u32, announced: Option<u64>) -> Self {
        Self {
            kind,
            places,
            announced,
            given: 0,
            pending: [0; TRIP_LEN],
            pending_gaps: [Gap::BLANK; TRIP_LEN],
            pending_len: 0,
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.announced == Some(self.given)
    }

    pub(super) fn is_within_a_query(&self) -> bool {
        self.pending_len > 0
    }

    /// What the next number would be.
    pub(super) fn expected(&self) -> Expected {
        match (self.kind, self.pending_len) {
            (Kind::Maze, _) => Expected::Steps,
            (Kind::Portals, 0) => Expected::City,
            (Kind::Portals, 1) => Expected::Day,
            (Kind::Portals, _) => Expected::Moves,
        }
    }

    /// How many numbers make a query.
    fn query_len(&self) -> usize {
        if self.kind == Kind::Portals { TRIP_LEN } else { 1 }
    }

    fn add_to_pending(&mut self, value: u64, gap: Gap) {
        if let Some(next_value) = self.pending.get_mut(self.pending_len)
            && let Some(next_gap) = self.pending_gaps.get_mut(self.pending_len)
        {
            *next_value = value;
            *next_gap = gap;
            self.pending_len += 1;
        }
    }

    #[inline]
    fn check_city(&self, city: u64) -> Result<(), Cause> {
        Error::check_start(Kind::Portals, city, self.places).map(drop).map_err(Cause::Refused)
    }

    /// Whether a bare trip's two inner gaps differ. No header says what separates its numbers, so
    /// without this check `1 1,000` would be read as the trip `1 1 0`.
    #[inline]
    fn has_mixed_separators(&self, [_, before_day, before_moves]: [Gap; TRIP_LEN]) -> bool {
        self.announced.is_none() & (before_day != before_moves)
    }

    /// Whether a run that begins with a query holds no fault. The folds never end early, and so
    /// need no branches.
    fn is_faultless(&self, run: &Run<'_>, rule: LineRule) -> bool {
        if self.kind == Kind::Maze {
            let begins_record = true;
            return run.gaps.iter().fold(true, |all, &gap| all & rule.allows(gap, begins_record));
        }
        let keeps_rule = |trip: &[Gap]| {
            trip.iter().enumerate().fold(true, |all, (at, &gap)| all & rule.allows(gap, at == 0))
        };
        let is_well_laid_out =
            |trip: &[Gap; _]| keeps_rule(trip) & !self.has_mixed_separators(*trip);
        let (trips, unfinished_trip) = run.gaps.as_chunks();
        let cities = run.numbers.iter().step_by(TRIP_LEN);
        cities.fold(true, |all, &city| all & self.check_city(city).is_ok())
            && trips.iter().fold(true, |all, trip| all & is_well_laid_out(trip))
            && keeps_rule(unfinished_trip)
    }
}

/// The numbers of whole, checked queries that wait to be handed on. It lasts for one call.
pub(super) struct QueryBatch<'a> {
    pub(super) state: &'a mut QueryState,
    numbers: [u64; BATCH],
    len: usize,
}

impl<'a> QueryBatch<'a> {
    pub(super) fn new(state: &'a mut QueryState) -> Self {
        Self { state, numbers: [0; BATCH], len: 0 }
    }

    /// Whether it is time to hand the batch on, since another block's numbers may not fit.
    pub(super) fn is_full(&self) -> bool {
        self.len > 0 && self.len + MOST_NUMBERS > BATCH
    }

    /// Gives the queries to `answer`, if there are any, and empties the batch.
    pub(super) fn hand_on<E>(
        &mut self,
        answer: impl FnOnce(Queries<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let numbers = self.numbers.get(..self.len).unwrap_or_default();
        self.len = 0;
        if numbers.is_empty() {
            return Ok(());
        }
        if self.state.kind == Kind::Maze {
            return answer(Queries::Maze(numbers));
        }
        let (triples, _) = numbers.as_chunks();
        let mut trips = [Trip::default(); LANES];
        for (trip, &[city, day, moves]) in trips.iter_mut().zip(triples) {
            *trip = Trip { city: city as u32, day, moves };
        }
        answer(Queries::Portals(trips.get(..triples.len()).unwrap_or_default()))
    }

    /// Adds the numbers of `count` whole queries.
    fn append(&mut self, numbers: &[u64], count: usize) {
        let len = count * self.state.query_len();
        for (slot, &number) in self.numbers.iter_mut().skip(self.len).zip(numbers).take(len) {
            *slot = number;
        }
        self.len += len;
        self.state.given += count as u64;
    }
}

impl Consumer for QueryBatch<'_> {
    fn wanted(&self) -> u64 {
        let Some(announced) = self.state.announced else { return u64::MAX };
        let numbers = (announced - self.state.given).saturating_mul(self.state.query_len() as u64);
        numbers - self.state.pending_len as u64
    }

    fn left_of_record(&mut self) -> u32 {
        match self.state.pending_len {
            0 => 0,
            len => (self.state.query_len() - len) as u32,
        }
    }

    fn take(&mut self, number: Number) -> Result<(), Cause> {
        self.state.add_to_pending(number.value, number.gap);
        Ok(())
    }

    fn room_for_run(&self) -> usize {
        if self.state.is_within_a_query() { 0 } else { BATCH - self.len }
    }

    /// Takes the whole run, or none of it.
    fn take_run(&mut self, run: &Run<'_>, rule: LineRule) -> usize {
        if !self.state.is_faultless(run, rule) {
            return 0;
        }
        // The run's last query may be cut, or its line may go on. So that one is left pending.
        let query_len = self.state.query_len();
        let confirmed = run.numbers.len().saturating_sub(1) / query_len;
        self.append(run.numbers, confirmed);
        for (&value, &gap) in run.numbers.iter().zip(run.gaps).skip(confirmed * query_len) {
            self.state.add_to_pending(value, gap);
        }
        run.numbers.len()
    }

    /// Checks the pending query as far as it goes, and moves it into the batch if it is whole.
    fn confirm(&mut self) -> Result<(), Cause> {
        let QueryState { kind, pending, pending_gaps, pending_len, .. } = *self.state;
        let is_whole = pending_len == self.state.query_len();
        if kind == Kind::Portals && pending_len > 0 {
            if is_whole && self.state.has_mixed_separators(pending_gaps) {
                return Err(Cause::MixedSeparators);
            }
            let [city, ..] = pending;
            self.state.check_city(city)?;
        }
        if is_whole {
            self.append(&pending, 1);
            self.state.pending_len = 0;
        }
        Ok(())
    }

    fn record(&mut self) -> Record {
        match self.state.announced {
            // Announced step counts are never held to one record a line, so this must be a trip.
            Some(_) => Record::Trip,
            None => Record::BareQuery(self.state.kind),
        }
    }

    fn expected(&mut self) -> Expected {
        self.state.expected()
    }
}
