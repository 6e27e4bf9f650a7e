//! The queries of a contest input, or bare ones.

use super::bare::{Partial, query_len};
use super::batch::BATCH;
use super::block::MOST_NUMBERS;
use super::error::{Cause, Expected, TextError, refused_on};
use super::scanner::Scanner;
use crate::ground::{Error, Kind, LANES};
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
    scanner: Scanner,
    kind: Kind,
    places: u32,
    /// `None` for bare queries.
    announced: Option<u64>,
    given: u64,
    partial: Partial,
    failure: Option<TextError>,
}

impl QueryParser {
    /// The most queries in a batch. It depends on the `fast` feature.
    pub const MAX_BATCH: usize = BATCH;

    /// A parser of bare queries, exactly one a line and with no header, for a map of this many
    /// cities or rooms.
    pub fn bare(kind: Kind, places: u32) -> Self {
        Self { announced: None, ..Self::announced(Scanner::new(), kind, places, 0) }
    }

    pub(super) fn announced(scanner: Scanner, kind: Kind, places: u32, queries: u64) -> Self {
        let (announced, partial) = (Some(queries), Partial::default());
        Self { scanner, kind, places, announced, given: 0, partial, failure: None }
    }

    /// How many queries the header announced. Bare queries have none.
    pub fn expected_count(&self) -> Option<u64> {
        self.announced
    }

    /// Whether all the announced queries have arrived. That is never so for bare ones.
    pub fn is_complete(&self) -> bool {
        self.announced == Some(self.given)
    }

    /// Whether any number of any query has arrived.
    pub fn has_begun(&self) -> bool {
        self.given > 0 || self.partial.len > 0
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
        let mut rest = bytes;
        if self.failure.is_none() && self.is_complete() {
            self.failure = self.expect_nothing(&mut rest).err();
        }
        let mut numbers = [0; BATCH];
        while self.failure.is_none() && !rest.is_empty() && !self.is_complete() {
            let len = match self.announced {
                Some(announced) => self.scan_announced(&mut rest, &mut numbers, announced),
                None => self.scan_bare(&mut rest, &mut numbers),
            };
            self.hand_on(numbers.get(..len).unwrap_or_default(), &mut answer)
                .inspect_err(|_| self.failure = Some(self.here(Cause::Abandoned)))?;
        }
        self.failure.map_or(Ok(bytes.len() - rest.len()), |error| Err(error.into()))
    }

    /// Says that the input has ended, which may complete one more query.
    ///
    /// # Errors
    ///
    /// As [`push`](Self::push), and [`Cause::QueriesCut`].
    pub fn finish<E: From<TextError>>(
        &mut self,
        answer: impl FnMut(Queries<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_bare = self.announced.is_none();
        let terminator = if is_bare { Some(b'\n') } else { self.scanner.terminator() };
        self.push(terminator.as_slice(), answer)?;
        match self.announced {
            Some(announced) if !self.is_complete() => {
                Err(self.here(Cause::QueriesCut { given: self.given, announced }).into())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn scanner(&self) -> &Scanner {
        &self.scanner
    }

    pub(super) fn line(&self) -> u64 {
        self.scanner.line()
    }

    fn here(&self, cause: Cause) -> TextError {
        TextError { line: self.line(), cause }
    }

    /// Fills `numbers` with whole, checked queries, and says how many numbers that makes.
    fn scan_announced(
        &mut self,
        bytes: &mut &[u8],
        numbers: &mut [u64; BATCH],
        announced: u64,
    ) -> usize {
        // The batch begins with what the last one left of an unfinished query.
        let carried = self.partial.len as usize;
        copy(&self.partial.numbers, numbers);
        let to_come = (announced - self.given).saturating_mul(query_len(self.kind) as u64);
        let free = numbers.get_mut(carried..to_come.min(BATCH as u64) as usize);
        let scanned = self.scanner.scan(bytes, free.unwrap_or_default());
        let numbers = numbers.get(..carried + scanned.count).unwrap_or_default();

        let mut unfinished: &[u64] = &[];
        if self.kind == Kind::Portals {
            for (offset, &city) in numbers.iter().enumerate().step_by(3) {
                if let Err(error) = Error::check_start(Kind::Portals, city, self.places) {
                    self.failure = Some(refused_on(scanned.line_of(offset - carried))(error));
                    return offset;
                }
            }
            (_, unfinished) = numbers.as_chunks::<3>();
        }
        copy(unfinished, &mut self.partial.numbers);
        self.partial.len = unfinished.len() as u64;
        let expected = self.partial.expected(self.kind);
        self.failure = scanned.word.map(|found| self.here(Cause::NotANumber { expected, found }));
        numbers.len() - unfinished.len()
    }

    /// As [`scan_announced`](Self::scan_announced), line by line.
    fn scan_bare(&mut self, bytes: &mut &[u8], numbers: &mut [u64; BATCH]) -> usize {
        let (query_len, mut len) = (query_len(self.kind), 0);
        loop {
            let free = numbers.get_mut(len..).unwrap_or_default();
            if let Some(count) = self.scan_plain_lines(bytes, free) {
                len += count;
                // The next batch is a faster way on than single bytes.
                if len > 0 && BATCH - len < MOST_NUMBERS {
                    return len;
                }
            }
            let Some(free) = numbers.get_mut(len..len + query_len) else { return len };
            match self.scan_one_query(bytes) {
                Ok(Some(query)) => copy(&query, free),
                Ok(None) => return len,
                Err(cause) => {
                    self.failure = Some(self.here(cause));
                    return len;
                }
            }
            len += query_len;
        }
    }

    /// The fast path, which takes only lines that [`push_bare`](Self::push_bare) would accept.
    fn scan_plain_lines(&mut self, bytes: &mut &[u8], numbers: &mut [u64]) -> Option<usize> {
        if self.partial.len > 0 {
            return None;
        }
        let (kind, places) = (self.kind, self.places);
        let is_city = |&city: &u64| Error::check_start(Kind::Portals, city, places).is_ok();
        let accept = |rows: &[u64]| kind == Kind::Maze || rows.iter().step_by(3).all(is_city);
        self.scanner.in_blocks(bytes, |blocks| blocks.rows(numbers, query_len(kind), accept))
    }

    /// `None` if the bytes run out first.
    fn scan_one_query(&mut self, bytes: &mut &[u8]) -> Result<Option<[u64; 3]>, Cause> {
        while let Some(&byte) = bytes.split_off_first() {
            if let Some(query) = self.push_bare(byte)? {
                return Ok(Some(query));
            }
        }
        Ok(None)
    }

    fn push_bare(&mut self, byte: u8) -> Result<Option<[u64; 3]>, Cause> {
        let query = self.partial.push(&mut self.scanner, self.kind, byte)?;
        if let (Kind::Portals, Some([city, ..])) = (self.kind, query) {
            Error::check_start(Kind::Portals, city, self.places).map_err(Cause::Refused)?;
        }
        Ok(query)
    }

    fn hand_on<E>(
        &mut self,
        numbers: &[u64],
        answer: impl FnOnce(Queries<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut trips;
        let queries = match self.kind {
            Kind::Maze => Queries::Maze(numbers),
            Kind::Portals => {
                trips = [Trip::default(); LANES];
                let (numbers, _) = numbers.as_chunks();
                for (trip, &[city, day, moves]) in trips.iter_mut().zip(numbers) {
                    *trip = Trip { city: city as u32, day, moves };
                }
                Queries::Portals(trips.get(..numbers.len()).unwrap_or_default())
            }
        };
        self.given += queries.len() as u64;
        if queries.is_empty() { Ok(()) } else { answer(queries) }
    }

    fn expect_nothing(&mut self, bytes: &mut &[u8]) -> Result<(), TextError> {
        let mut number = [0];
        let scanned = self.scanner.scan(bytes, &mut number);
        let cause = match (scanned.count, scanned.word, number) {
            (0, None, _) => return Ok(()),
            (0, Some(found), _) => Cause::NotANumber { expected: Expected::End, found },
            (_, _, [found]) => Cause::LeftOver { found, announced: self.given },
        };
        Err(self.here(cause))
    }
}

/// As many numbers as both slices have.
fn copy(from: &[u64], to: &mut [u64]) {
    to.iter_mut().zip(from).for_each(|(to, &number)| *to = number);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ground::FAST;

    #[test]
    fn plain_queries_are_scanned_in_blocks_if_that_is_switched_on() {
        for (kind, line) in [
            (Kind::Maze, "123456789012\n"),
            (Kind::Maze, "7\r\n"),
            (Kind::Portals, "5 1000000000000000000\t18446744073709551615\n"),
            (Kind::Portals, "1, 2, 3\n"),
        ] {
            let announced = QueryParser::announced(Scanner::new(), kind, 5, 5000);
            for mut parser in [QueryParser::bare(kind, 5), announced] {
                let text = line.repeat(5000);
                parser.push(text.as_bytes(), |_| Ok::<(), TextError>(())).unwrap();
                assert_eq!(parser.given, 5000);
                let is_mostly_in_blocks = parser.scanner.bytes_taken_singly < text.len() / 20;
                assert_eq!(is_mostly_in_blocks, FAST, "{line:?}");
            }
        }
    }
}
