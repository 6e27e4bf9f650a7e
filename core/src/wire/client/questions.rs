//! What a client can ask about a map that a device holds.

use super::calls::{Client, pieces};
use super::error::ClientError;
use super::line::Link;
use crate::base::{Error, Fate, Part};
use crate::map::{Queries, Query};
use crate::portals::Trip;
use crate::wire::limits::{BATCH_PLACES, BATCH_QUERIES, BATCH_TRIPS};
use crate::wire::message::{Batch, MapInfo, Offer, Question, Ranges, Refusal, Reply, Request};

/// Names the [`Tally`](crate::Tally) that a device has made for [`Client::watch`].
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    map: u32,
    watch: u32,
}

/// Each takes any number of queries, and the device refuses those that an
/// [`Index`](crate::Index) does. All but `answer` and `trail` need firmware that offers them, and
/// otherwise give [`ClientError::NotOffered`].
#[expect(clippy::missing_errors_doc, reason = "each may give any `ClientError`")]
impl<L: Link> Client<L> {
    /// [`Index::answer`](crate::Index::answer).
    pub fn answer(
        &mut self,
        map: &MapInfo,
        queries: Queries<'_>,
        answers: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        Error::count(Part::Elements, queries.len(), answers.len()).map_err(Refusal::from)?;
        match queries {
            Queries::Portals(trips) => self.cities(map.id, trips.iter().copied(), answers),
            Queries::Maze(steps) => self.rooms(map.id, steps.iter().copied(), answers),
        }
    }

    /// Asks whether the device offers the other questions.
    pub fn offer(&mut self) -> Result<Offer, ClientError<L::Error>> {
        match self.line.exchange(&Request::Offer, 0).map_err(not_offered)? {
            Reply::Offer(offer) => Ok(offer),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Has the device make a tally for these cities or rooms, in place of its last. One that will
    /// not fit is refused before any is sent.
    pub fn watch(
        &mut self,
        map: &MapInfo,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<Watch, ClientError<L::Error>> {
        let (map, watch, mut sent) = (map.id, self.line.tag, 0_u32);
        let ask = &Request::Ask { map };
        self.send(&(ask, Question::Watch { watch }), sent, 0).map_err(not_offered)?;
        for ranges in pieces(ranges_of(places)) {
            let (ranges, offset): (Ranges, _) = (ranges, sent);
            sent = sent.saturating_add(ranges.len() as u32);
            self.send(&(ask, Question::Places { watch, offset }, ranges), sent, 0)?;
        }
        self.send(&(ask, Question::Count { watch, ranges: sent }), sent, 0)?;
        Ok(Watch { map, watch })
    }

    /// [`Tally::visits`](crate::Tally::visits) for each query.
    pub fn visits(
        &mut self,
        &Watch { map, watch }: &Watch,
        queries: Queries<'_>,
        visits: &mut [u64],
    ) -> Result<(), ClientError<L::Error>> {
        self.ask_each(map, &Question::Visits { watch }, queries, visits, |[visits]| visits)
    }

    /// [`Tally::until`](crate::Tally::until) for each query.
    pub fn until(
        &mut self,
        &Watch { map, watch }: &Watch,
        queries: Queries<'_>,
        steps: &mut [Option<u64>],
    ) -> Result<(), ClientError<L::Error>> {
        self.ask_each(map, &Question::Until { watch }, queries, steps, |[steps]| {
            (steps != 0).then_some(steps)
        })
    }

    /// [`Index::fate`](crate::Index::fate) for each query.
    pub fn fates(
        &mut self,
        map: &MapInfo,
        queries: Queries<'_>,
        fates: &mut [Fate],
    ) -> Result<(), ClientError<L::Error>> {
        self.ask_each(map.id, &Question::Fates, queries, fates, |[lead, cycle]| Fate {
            lead,
            cycle,
        })
    }

    /// Fills `places` with the one where a query ends, and those that the walker goes on to. Gives
    /// the query whose trail is the rest of this one.
    pub fn trail(
        &mut self,
        map: &MapInfo,
        mut query: Query,
        places: &mut [u32],
    ) -> Result<Query, ClientError<L::Error>> {
        let len = places.len() as u64;
        let steps = self.steps_that_leave_room(map, query, len)?;
        match &mut query {
            Query::Portals(trip) => {
                self.cities(map.id, (steps..).map(|moves| Trip { moves, ..*trip }), places)?;
                trip.moves = steps + len;
            }
            Query::Maze(taken) => {
                self.rooms(map.id, steps.., places)?;
                *taken = steps + len;
            }
        }
        Ok(query)
    }

    /// A query's steps, less whole cycles if `more` would overflow them. A walk repeats long before.
    fn steps_that_leave_room(
        &mut self,
        map: &MapInfo,
        query: Query,
        more: u64,
    ) -> Result<u64, ClientError<L::Error>> {
        let (Query::Portals(Trip { moves: steps, .. }) | Query::Maze(steps)) = query;
        if steps.checked_add(more).is_some() {
            return Ok(steps);
        }
        let mut fate = [Fate::default()];
        self.fates(map, only(&query), &mut fate)?;
        let [Fate { cycle, .. }] = fate;
        let cycles = more.checked_next_multiple_of(cycle);
        cycles.and_then(|cycles| steps.checked_sub(cycles)).ok_or(ClientError::Unexpected)
    }

    fn cities(
        &mut self,
        map: u32,
        trips: impl Iterator<Item = Trip>,
        cities: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        let requests = pieces(trips.take(cities.len())).map(|trips| Request::Trips { map, trips });
        requests.zip(cities.chunks_mut(BATCH_TRIPS)).try_for_each(|batch| self.places(batch))
    }

    fn rooms(
        &mut self,
        map: u32,
        steps: impl Iterator<Item = u64>,
        rooms: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        let requests = pieces(steps.take(rooms.len())).map(|steps| Request::Steps { map, steps });
        requests.zip(rooms.chunks_mut(BATCH_PLACES)).try_for_each(|batch| self.places(batch))
    }

    fn places(
        &mut self,
        (request, places): (Request<'_>, &mut [u32]),
    ) -> Result<(), ClientError<L::Error>> {
        match self.line.exchange(&request, 0)? {
            Reply::Answers(answers) if answers.len() == places.len() => {
                places.iter_mut().zip(answers).for_each(|(place, answer)| *place = answer);
                Ok(())
            }
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Asks a question that gives `NUMBERS` for each query, and has `read` make an answer of them.
    fn ask_each<T, const NUMBERS: usize>(
        &mut self,
        map: u32,
        question: &Question,
        queries: Queries<'_>,
        answers: &mut [T],
        read: impl Fn([u64; NUMBERS]) -> T,
    ) -> Result<(), ClientError<L::Error>> {
        Error::count(Part::Elements, queries.len(), answers.len()).map_err(Refusal::from)?;
        for (queries, answers) in pieces(each(queries)).zip(answers.chunks_mut(BATCH_QUERIES)) {
            let request: (_, _, Batch) = (Request::Ask { map }, question, queries);
            match self.line.exchange(&request, 0).map_err(not_offered)? {
                Reply::Numbers(numbers) if numbers.len() == NUMBERS * answers.len() => {
                    let pairs = answers.iter_mut().zip(numbers.as_chunks().0);
                    pairs.for_each(|(answer, &numbers)| *answer = read(numbers));
                }
                _ => return Err(ClientError::Unexpected),
            }
        }
        Ok(())
    }
}

/// Firmware that offers no questions cannot even read one.
fn not_offered<E>(error: ClientError<E>) -> ClientError<E> {
    match error {
        ClientError::Refused(Refusal::Malformed) => ClientError::NotOffered,
        _ => error,
    }
}

/// The first and the last of each run of consecutive places.
fn ranges_of(places: impl IntoIterator<Item = u32>) -> impl Iterator<Item = [u32; 2]> {
    let mut places = places.into_iter().peekable();
    core::iter::from_fn(move || {
        let first = places.next()?;
        let mut last = first;
        while let Some(next) = places.next_if(|&next| Some(next) == last.checked_add(1)) {
            last = next;
        }
        Some([first, last])
    })
}

fn each(queries: Queries<'_>) -> impl Iterator<Item = Query> {
    (0..).map_while(move |at| match queries {
        Queries::Portals(trips) => trips.get(at).copied().map(Query::Portals),
        Queries::Maze(steps) => steps.get(at).copied().map(Query::Maze),
    })
}

fn only(query: &Query) -> Queries<'_> {
    match query {
        Query::Portals(trip) => Queries::Portals(core::slice::from_ref(trip)),
        Query::Maze(steps) => Queries::Maze(core::slice::from_ref(steps)),
    }
}
