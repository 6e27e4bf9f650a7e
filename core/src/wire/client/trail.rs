//! Asks a device for a trail. The protocol has no request for one, so the client sends a query for
//! each place, each a step longer than the last.

use core::slice;

use super::error::ClientError;
use super::line::Link;
use super::session::Client;
use crate::base::Fate;
use crate::map::{Queries, Query};
use crate::portals::Trip;
use crate::wire::message::MapInfo;

/// A query can name at most 2^64 − 1 steps. For a trail that goes further, the client asks for the
/// walk's fate, and goes back by whole cycles. If the firmware offers no fates, that gives
/// [`ClientError::TrailTooFar`].
#[expect(clippy::missing_errors_doc, reason = "each may give any `ClientError`")]
impl<L: Link> Client<L> {
    /// Fills `places` with the place where a query ends, and those that the walker goes on to.
    /// Returns the query with which a next call continues the trail.
    pub fn trail(
        &mut self,
        map: &MapInfo,
        query: Query,
        places: &mut [u32],
    ) -> Result<Query, ClientError<L::Error>> {
        let len = places.len() as u64;
        let first = self.steps_safe_to_extend(map, query, len)?;
        self.ask_trail(map, with_steps(query, first), places)?;
        Ok(with_steps(query, first + len))
    }

    /// Fills `places` as [`trail`](Self::trail) does, for the last or only part of a trail. No
    /// query has to follow, so the last place may be that of step 2^64 − 1 on any device.
    pub fn trail_end(
        &mut self,
        map: &MapInfo,
        query: Query,
        places: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        let further_steps = places.len().saturating_sub(1) as u64;
        let first = self.steps_safe_to_extend(map, query, further_steps)?;
        self.ask_trail(map, with_steps(query, first), places)
    }

    /// Asks for a trail whose counts of steps all fit a `u64`.
    fn ask_trail(
        &mut self,
        map: &MapInfo,
        query: Query,
        places: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        let steps = (0..places.len() as u64).map(|further| steps_of(query) + further);
        match query {
            Query::Portals(trip) => {
                self.ask_cities(map.id, steps.map(|moves| Trip { moves, ..trip }), places)
            }
            Query::Maze(_) => self.ask_rooms(map.id, steps, places),
        }
    }

    /// The query's count of steps, less whole cycles if adding `more` to it would overflow. That
    /// leaves the walk in the same state, since every walk is in its cycle long before then.
    fn steps_safe_to_extend(
        &mut self,
        map: &MapInfo,
        query: Query,
        more: u64,
    ) -> Result<u64, ClientError<L::Error>> {
        let steps = steps_of(query);
        if steps.checked_add(more).is_some() {
            return Ok(steps);
        }
        let mut fate = Fate::default();
        match self.fates(map, as_queries(&query), slice::from_mut(&mut fate)) {
            Err(ClientError::NotOffered) => return Err(ClientError::TrailTooFar),
            outcome => outcome?,
        }
        let whole_cycles = more.checked_next_multiple_of(fate.cycle);
        whole_cycles.and_then(|back| steps.checked_sub(back)).ok_or(ClientError::Unexpected)
    }
}

fn steps_of(query: Query) -> u64 {
    match query {
        Query::Portals(trip) => trip.moves,
        Query::Maze(steps) => steps,
    }
}

fn with_steps(query: Query, steps: u64) -> Query {
    match query {
        Query::Portals(trip) => Query::Portals(Trip { moves: steps, ..trip }),
        Query::Maze(_) => Query::Maze(steps),
    }
}

fn as_queries(query: &Query) -> Queries<'_> {
    match query {
        Query::Portals(trip) => Queries::Portals(slice::from_ref(trip)),
        Query::Maze(steps) => Queries::Maze(slice::from_ref(steps)),
    }
}
