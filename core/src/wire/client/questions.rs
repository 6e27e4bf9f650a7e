//! Asks a device about a map that it holds: where walks end, and their visits, arrivals and fates.

use super::error::ClientError;
use super::line::Link;
use super::pieces::pieces;
use super::session::Client;
use super::timeouts::NO_WORK_MICROS;
use crate::base::{Error, Fate, Part};
use crate::map::{Queries, Query};
use crate::portals::Trip;
use crate::wire::limits::{BATCH_PLACES, BATCH_QUERIES, BATCH_TRIPS, PIECE_RANGES};
use crate::wire::message::{MapInfo, Question, Refusal, Reply, Request};

/// Names the [`Tally`](crate::Tally) that a device has made for [`Client::watch`].
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    map: u32,
    watch: u32,
}

/// Each call takes any number of queries, and the device refuses those that an
/// [`Index`](crate::Index) refuses. All calls but `answer` need firmware that offers questions, and
/// otherwise give [`ClientError::NotOffered`].
#[expect(clippy::missing_errors_doc, reason = "each may give any `ClientError`")]
impl<L: Link> Client<L> {
    /// Asks where each query ends, as [`Index::answer`](crate::Index::answer) does.
    pub fn answer(
        &mut self,
        map: &MapInfo,
        queries: Queries<'_>,
        answers: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        Error::check_count(Part::Elements, queries.len(), answers.len()).map_err(Refusal::from)?;
        match queries {
            Queries::Portals(trips) => self.ask_cities(map.id, trips.iter().copied(), answers),
            Queries::Maze(steps) => self.ask_rooms(map.id, steps.iter().copied(), answers),
        }
    }

    /// Has the device make a tally for these cities or rooms, in place of its last tally. A tally
    /// that will not fit is refused before any place is sent.
    pub fn watch(
        &mut self,
        map: &MapInfo,
        places: impl IntoIterator<Item = u32>,
    ) -> Result<Watch, ClientError<L::Error>> {
        let ask = &Request::Ask { map: map.id };
        let watch = self.line.transfer_number();
        let mut sent = 0_u32;
        self.send_part(&(ask, Question::Watch { watch }), sent, NO_WORK_MICROS)
            .map_err(ClientError::for_question)?;

        for ranges in pieces::<_, PIECE_RANGES>(ranges_of(places)) {
            let offset = sent;
            sent = sent.saturating_add(ranges.len() as u32);
            self.send_part(
                &(ask, Question::Places { watch, offset }, ranges),
                sent,
                NO_WORK_MICROS,
            )?;
        }

        self.send_part(&(ask, Question::Count { watch, ranges: sent }), sent, NO_WORK_MICROS)?;
        Ok(Watch { map: map.id, watch })
    }

    /// Asks for the [`Tally::visits`](crate::Tally::visits) of each query.
    pub fn visits(
        &mut self,
        &Watch { map, watch }: &Watch,
        queries: Queries<'_>,
        visits: &mut [u64],
    ) -> Result<(), ClientError<L::Error>> {
        self.ask_question(map, &Question::Visits { watch }, queries, visits, |[visits]| visits)
    }

    /// Asks for the [`Tally::until`](crate::Tally::until) of each query.
    pub fn until(
        &mut self,
        &Watch { map, watch }: &Watch,
        queries: Queries<'_>,
        steps: &mut [Option<u64>],
    ) -> Result<(), ClientError<L::Error>> {
        // On the wire, 0 stands for "never".
        let decode = |[steps]: [u64; 1]| (steps != 0).then_some(steps);
        self.ask_question(map, &Question::Until { watch }, queries, steps, decode)
    }

    /// Asks for the [`Index::fate`](crate::Index::fate) of each query.
    pub fn fates(
        &mut self,
        map: &MapInfo,
        queries: Queries<'_>,
        fates: &mut [Fate],
    ) -> Result<(), ClientError<L::Error>> {
        let decode = |[lead, cycle]: [u64; 2]| Fate { lead, cycle };
        self.ask_question(map.id, &Question::Fates, queries, fates, decode)
    }

    /// Asks where each trip ends. There must be as many trips as `cities`.
    pub(super) fn ask_cities(
        &mut self,
        map: u32,
        trips: impl Iterator<Item = Trip>,
        cities: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        for (trips, cities) in pieces(trips).zip(cities.chunks_mut(BATCH_TRIPS)) {
            self.ask_places(&Request::Trips { map, trips }, cities)?;
        }
        Ok(())
    }

    /// Asks for the room after each count of steps. There must be as many counts as `rooms`.
    pub(super) fn ask_rooms(
        &mut self,
        map: u32,
        steps: impl Iterator<Item = u64>,
        rooms: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        for (steps, rooms) in pieces(steps).zip(rooms.chunks_mut(BATCH_PLACES)) {
            self.ask_places(&Request::Steps { map, steps }, rooms)?;
        }
        Ok(())
    }

    /// Sends one `Trips` or `Steps` request, and copies its answers into `places`.
    fn ask_places(
        &mut self,
        request: &Request<'_>,
        places: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        match self.line.exchange(request, NO_WORK_MICROS)? {
            Reply::Answers(answers) if answers.len() == places.len() => {
                for (place, answer) in places.iter_mut().zip(answers) {
                    *place = answer;
                }
                Ok(())
            }
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Asks a question about each query. The device gives `NUMBERS` numbers for a query, and
    /// `decode` makes an answer of them.
    fn ask_question<T, const NUMBERS: usize>(
        &mut self,
        map: u32,
        question: &Question,
        queries: Queries<'_>,
        answers: &mut [T],
        decode: impl Fn([u64; NUMBERS]) -> T,
    ) -> Result<(), ClientError<L::Error>> {
        Error::check_count(Part::Elements, queries.len(), answers.len()).map_err(Refusal::from)?;
        let batches = pieces::<_, BATCH_QUERIES>(each_query(queries));
        for (batch, answers) in batches.zip(answers.chunks_mut(BATCH_QUERIES)) {
            let request = (Request::Ask { map }, question, batch);
            match self.line.exchange(&request, NO_WORK_MICROS).map_err(ClientError::for_question)? {
                Reply::Numbers(numbers) if numbers.len() == NUMBERS * answers.len() => {
                    for (answer, &numbers) in answers.iter_mut().zip(numbers.as_chunks().0) {
                        *answer = decode(numbers);
                    }
                }
                _ => return Err(ClientError::Unexpected),
            }
        }
        Ok(())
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

fn each_query(queries: Queries<'_>) -> impl Iterator<Item = Query> {
    (0..).map_while(move |at| match queries {
        Queries::Portals(trips) => trips.get(at).copied().map(Query::Portals),
        Queries::Maze(steps) => steps.get(at).copied().map(Query::Maze),
    })
}
