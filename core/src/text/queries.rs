//! The queries of a contest input, or bare ones.

use super::block::MOST_NUMBERS;
use super::error::{Cause, Expected, Record, TextError};
use super::gap::Gap;
use super::run::{BATCH, Run};
use super::scanner::{Number, Scanner};
use crate::base::{Error, Kind, LANES};
use crate::map::Queries;
use crate::portals::Trip;

/// Parses queries from chunks cut anywhere, checks them, and hands them on in batches.
///
/// [`MapParser::finish`](super::MapParser::finish) gives the one for a contest input.
///
/// ```
/// use farwalk_core::text::{QueryParser, TextError};
/// use farwalk_core::{Kind, Queries};
///
/// let (mut parser, mut steps) = (QueryParser::bare(Kind::Maze, 5), Vec::<u64>::new());
/// let mut keep = |batch: Queries<'_>| {
///     if let Queries::Maze(batch) = batch {
///         steps.extend(batch);
///     }
///     Ok::<(), TextError>(())
/// };
/// parser.push(b"4\n10", &mut keep)?;
/// parser.push(b"00", &mut keep)?;
/// parser.finish(&mut keep)?;
/// assert_eq!(steps, [4, 1000]);
/// # Ok::<(), TextError>(())
/// ```
#[derive(Clone, Debug)]
pub struct QueryParser {
    pub(super) scanner: Scanner,
    kind: Kind,
    places: u32,
    /// `None` for bare queries.
    announced: Option<u64>,
    given: u64,
    /// What each line holds, unless the queries' layout is free. With no header to count them, that
    /// is what keeps `1,000,000` from becoming three queries.
    record: Option<Record>,
    /// The query that is arriving, and how many numbers it has. A line may have too many.
    numbers: [u64; 3],
    gaps: [Gap; 3],
    len: u64,
    failure: Option<TextError>,
}

impl QueryParser {
    /// A parser of bare queries, exactly one a line and with no header, for a map of this many
    /// cities or rooms.
    pub fn bare(kind: Kind, places: u32) -> Self {
        Self::new(Scanner::bare(), kind, places, None, Some(Record::BareQuery(kind)))
    }

    pub(super) fn new(
        scanner: Scanner,
        kind: Kind,
        places: u32,
        announced: Option<u64>,
        record: Option<Record>,
    ) -> Self {
        let (numbers, gaps, failure) = ([0; 3], [Gap::BLANK; 3], None);
        Self { scanner, kind, places, announced, given: 0, record, numbers, gaps, len: 0, failure }
    }

    /// How many queries the header announced. Bare queries have none.
    pub fn expected_count(&self) -> Option<u64> {
        self.announced
    }

    /// Whether all the announced queries have arrived. That is never so for bare ones.
    pub fn is_complete(&self) -> bool {
        self.announced == Some(self.given)
    }

    /// Takes bytes and says how many: all, unless the last query ends among them. `answer` gets
    /// the queries that they complete, in batches that are never empty.
    ///
    /// Pushing more once it [is complete](Self::is_complete) checks that nothing is left over.
    ///
    /// # Errors
    ///
    /// After the queries before it were handed on, the first fault in the text, now and on every
    /// later call. Or what `answer` returns, and on every later call [`Cause::Abandoned`].
    pub fn push<E: From<TextError>>(
        &mut self,
        bytes: &[u8],
        mut answer: impl FnMut(Queries<'_>) -> Result<(), E>,
    ) -> Result<usize, E> {
        let (mut rest, mut batch) = (bytes, [0; BATCH]);
        if self.failure.is_none() && self.is_complete() {
            let end = self.scanner.expect_end(core::mem::take(&mut rest), self.given);
            self.failure = end.err().map(|cause| self.here(cause));
        }
        while self.failure.is_none() && !rest.is_empty() && !self.is_complete() {
            let len = self.read_batch(&mut rest, &mut batch);
            hand_on(self.kind, batch.get(..len).unwrap_or_default(), &mut answer)
                .inspect_err(|_| self.failure = Some(self.here(Cause::Abandoned)))?;
        }
        self.failure.map_or(Ok(bytes.len() - rest.len()), |error| Err(error.into()))
    }

    /// Says that the input has ended, which may complete one more query.
    ///
    /// # Errors
    ///
    /// As [`push`](Self::push), and [`Cause::TripCut`] or [`Cause::QueriesCut`].
    pub fn finish<E: From<TextError>>(
        &mut self,
        answer: impl FnMut(Queries<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.push(self.scanner.terminator(), answer)?;
        let cause = match self.announced {
            _ if self.len > 0 => Cause::TripCut { expected: self.expected() },
            Some(announced) if !self.is_complete() => {
                Cause::QueriesCut { given: self.given, announced }
            }
            _ => return Ok(()),
        };
        Err(self.here(cause).into())
    }

    pub(super) fn here(&self, cause: Cause) -> TextError {
        TextError { line: self.scanner.line(), cause }
    }

    /// How many numbers make a query.
    fn width(&self) -> usize {
        if self.kind == Kind::Portals { 3 } else { 1 }
    }

    /// Fills `batch` with whole, checked queries, and says how many numbers that makes.
    fn read_batch(&mut self, bytes: &mut &[u8], batch: &mut [u64; BATCH]) -> usize {
        let mut len = 0;
        // The next batch is a faster way on than single bytes.
        while (len == 0 || BATCH - len > MOST_NUMBERS) && !bytes.is_empty() && !self.is_complete() {
            match self.read_next(bytes) {
                Ok(false) => continue,
                Ok(true) => {}
                Err(cause) => {
                    self.failure = Some(self.here(cause));
                    break;
                }
            }
            copy(&self.numbers, batch.get_mut(len..).unwrap_or_default());
            (len, self.len, self.given) = (len + self.width(), 0, self.given + 1);
            len += self.read_run(bytes, batch.get_mut(len..).unwrap_or_default()).unwrap_or(0);
        }
        len
    }

    /// Takes bytes up to the end of a number or a line, and says whether that completes a query.
    fn read_next(&mut self, bytes: &mut &[u8]) -> Result<bool, Cause> {
        let number = self.scanner.next(bytes);
        let not_a_number = |found| Cause::NotANumber { expected: self.expected(), found };
        if let Some(number) = number.map_err(not_a_number)? {
            self.add(number);
        }
        let (found, needed) = (self.len, self.width() as u64);
        match self.record {
            // A trip that is spread over lines is at fault where its city stands.
            None if found == 1 => self.check_city(self.numbers[0])?,
            None => {}
            Some(_) if found == 0 || !self.scanner.has_line_ended() => return Ok(false),
            Some(record) if found != needed => {
                return Err(Cause::NumbersOnLine { record, found, needed });
            }
            Some(_) if self.has_mixed_separators(self.gaps) => return Err(Cause::MixedSeparators),
            Some(_) => self.check_city(self.numbers[0])?,
        }
        Ok(found == needed)
    }

    fn add(&mut self, number: Number) {
        let at = self.len.min(3) as usize;
        if let Some((value, gap)) = self.numbers.get_mut(at).zip(self.gaps.get_mut(at)) {
            (*value, *gap) = (number.value, number.gap);
        }
        self.len += 1;
    }

    /// The fast way on from the end of a query. It takes a run only if it has no fault, and says how
    /// many of its numbers make whole queries.
    fn read_run(&mut self, bytes: &mut &[u8], numbers: &mut [u64]) -> Option<usize> {
        let (width, mut gaps) = (self.width(), [Gap::BLANK; BATCH]);
        // The last query is read byte by byte, so that nothing is taken beyond it.
        let to_come = self.announced.map_or(u64::MAX, |all| (all - self.given).saturating_sub(1));
        let most = numbers.len().min(to_come.min(BATCH as u64) as usize * width);
        let run = self.scanner.peek(bytes, numbers.get_mut(..most)?, &mut gaps)?;
        if !self.is_faultless(&run) {
            return None;
        }
        self.scanner.pass(&run, bytes);
        let is_line_open = self.record.is_some() && !self.scanner.has_line_ended();
        let queries = run.numbers.len().saturating_sub(is_line_open.into()) / width;
        self.given += queries as u64;
        let unfinished = run.numbers.iter().zip(run.gaps).skip(queries * width);
        unfinished.for_each(|(&value, &gap)| self.add(Number { value, gap }));
        Some(queries * width)
    }

    fn is_faultless(&self, run: &Run<'_>) -> bool {
        // These folds have no early end, and so no branches.
        let has_cities = self.kind == Kind::Maze
            || (run.numbers.iter().step_by(3))
                .fold(true, |all, &city| all & self.check_city(city).is_ok());
        let is_trip = |gaps @ [city, day, moves]: [Gap; 3]| {
            city.has_break()
                & !day.has_break()
                & !moves.has_break()
                & !self.has_mixed_separators(gaps)
        };
        let (trips, unfinished) = run.gaps.as_chunks();
        has_cities
            && match (self.record, self.kind) {
                (None, _) => true,
                (_, Kind::Maze) => run.gaps.iter().fold(true, |all, gap| all & gap.has_break()),
                (_, Kind::Portals) => {
                    let mut rest = unfinished.iter().chain([&run.end.gap]);
                    // Either the last whole trip's line goes on, or the next is still short.
                    let is_next_right = unfinished.is_empty()
                        || rest.next().is_some_and(|gap| gap.has_break())
                            && rest.all(|gap| !gap.has_break());
                    is_next_right && trips.iter().fold(true, |all, &trip| all & is_trip(trip))
                }
            }
    }

    #[inline]
    fn check_city(&self, city: u64) -> Result<(), Cause> {
        if self.kind == Kind::Portals {
            Error::check_start(Kind::Portals, city, self.places).map_err(Cause::Refused)?;
        }
        Ok(())
    }

    /// No header says what separates the numbers of a bare trip, so `1 1,000` could be one.
    #[inline]
    fn has_mixed_separators(&self, [_, before_day, before_moves]: [Gap; 3]) -> bool {
        self.announced.is_none() & (before_day != before_moves)
    }

    fn expected(&self) -> Expected {
        match (self.kind, self.len) {
            (Kind::Maze, 0) => Expected::Steps,
            (Kind::Portals, 0) => Expected::City,
            (Kind::Portals, 1) => Expected::Day,
            (Kind::Portals, 2) => Expected::Moves,
            _ => Expected::EndOfLine,
        }
    }
}

fn hand_on<E>(
    kind: Kind,
    numbers: &[u64],
    answer: impl FnOnce(Queries<'_>) -> Result<(), E>,
) -> Result<(), E> {
    match kind {
        _ if numbers.is_empty() => Ok(()),
        Kind::Maze => answer(Queries::Maze(numbers)),
        Kind::Portals => {
            let (mut trips, (numbers, _)) = ([Trip::default(); LANES], numbers.as_chunks());
            for (trip, &[city, day, moves]) in trips.iter_mut().zip(numbers) {
                *trip = Trip { city: city as u32, day, moves };
            }
            answer(Queries::Portals(trips.get(..numbers.len()).unwrap_or_default()))
        }
    }
}

/// As many numbers as both slices have.
fn copy(from: &[u64], to: &mut [u64]) {
    to.iter_mut().zip(from).for_each(|(to, &number)| *to = number);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::FAST;

    #[test]
    fn plain_queries_are_scanned_in_blocks_if_that_is_switched_on() {
        for (kind, line) in [
            (Kind::Maze, "123456789012\n"),
            (Kind::Maze, "7\r\n"),
            (Kind::Portals, "5 1000000000000000000\t18446744073709551615\n"),
            (Kind::Portals, "1, 2, 3\n"),
        ] {
            let free = QueryParser::new(Scanner::bare(), kind, 5, Some(5000), None);
            for mut parser in [QueryParser::bare(kind, 5), free] {
                let text = line.repeat(5000);
                parser.push(text.as_bytes(), |_| Ok::<(), TextError>(())).unwrap();
                assert_eq!(parser.given, 5000);
                let is_mostly_in_blocks = parser.scanner.bytes_taken_singly < text.len() / 20;
                assert_eq!(is_mostly_in_blocks, FAST, "{line:?}");
            }
        }
    }
}
