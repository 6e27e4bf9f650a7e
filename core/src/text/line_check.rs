//! Compares a contest input's lines with its counts.

use core::{fmt, mem};

use super::bare::query_len;
use super::blocks::LineCount;
use super::scanner::{Scanner, is_line_break};
use crate::ground::{Arena, Error, Kind, Part, arena};

/// Finds the line where a number is missing, or is one too many.
///
/// The parsers ignore lines, so to them such a typo may be another map. Give this the same bytes.
/// It expects one *record* a line: the header, the periods, each place's list, each query. Lines
/// without a number are skipped, and the check ends at a word that is no number.
///
/// ```
/// use farwalk_core::{Kind, text::LineCheck};
///
/// let mut check = LineCheck::new(Kind::Portals, [0; 2]);
/// check.push(b"2 1\n2 1\n1 2 2\n1\n1 0 5")?;
/// check.finish();
/// assert!(check.is_one_record_a_line(true) && !check.map_agrees());
/// let off = check.first_off().unwrap();
/// assert_eq!(off.line, 3);
/// assert_eq!(off.to_string(), "3 numbers where 2 are expected (the targets of city 1)");
/// # Ok::<(), farwalk_core::Error>(())
/// ```
pub struct LineCheck<A> {
    scanner: Scanner,
    /// Of the unfinished line.
    count: LineCount,
    has_ended: bool,
    records: Records<A>,
}

/// A line whose count of numbers is off. `Display` says how, but not where.
///
/// ```
/// # use farwalk_core::{Kind, text::LineCheck};
/// let mut check = LineCheck::new(Kind::Maze, []);
/// check.push(b"2 1\n2 2\n")?;
/// assert!(check.first_off().is_some_and(|off| (off.line, off.found, off.expected) == (2, 2, 3)));
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct OffLine {
    /// Counted from 1.
    pub line: u64,
    /// How many numbers it has.
    pub found: u64,
    /// How many its record has.
    pub expected: u64,
    record: Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Record {
    Header,
    Periods,
    Targets { city: u64 },
    Exits { room: u64 },
    Query,
}

/// What the lines so far have said.
struct Records<A> {
    kind: Kind,
    places: u64,
    queries: u64,
    /// The header's, the periods' and one for each place.
    map_lines: u64,
    periods: A,
    /// Only those with numbers.
    lines: u64,
    off_lines: u64,
    /// How many lines come before the first that has not two numbers.
    leading_pairs: u64,
    first_off: Option<OffLine>,
}

impl<A: Arena> LineCheck<A> {
    /// A check at the start of its input. `arena` needs a word for each city, and none for a maze.
    pub fn new(kind: Kind, arena: A) -> Self {
        let records = Records {
            kind,
            places: 0,
            queries: 0,
            map_lines: 1,
            periods: arena,
            lines: 0,
            off_lines: 0,
            leading_pairs: 0,
            first_off: None,
        };
        Self {
            scanner: Scanner::with_header(),
            count: LineCount::default(),
            has_ended: false,
            records,
        }
    }

    /// Takes the next bytes, cut anywhere.
    ///
    /// # Errors
    ///
    /// [`Error::ArenaTooSmall`] or [`Error::OutOfMemory`], which end the check.
    pub fn push(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        while !self.has_ended {
            if !self.records.needs_value(self.count.numbers) {
                self.scanner.in_blocks(&mut bytes, |blocks| {
                    self.count =
                        blocks.lines(self.count, |line, count| self.records.add(line, count));
                });
            }
            let Some(&byte) = bytes.split_off_first() else { break };
            self.push_byte(byte).inspect_err(|_| self.has_ended = true)?;
        }
        Ok(())
    }

    /// Says that the input has ended, which may end one more line.
    pub fn finish(&mut self) {
        // A period that finds no space now is one that no line would be compared with.
        let _ = self.push(b"\n");
        self.has_ended = true;
    }

    fn push_byte(&mut self, byte: u8) -> Result<(), Error> {
        match self.scanner.push(byte) {
            Ok(None) => {}
            Ok(Some(number)) => {
                self.records.note(self.count.numbers, number)?;
                if self.count.numbers == 0 {
                    self.count.first = number;
                }
                self.count.numbers += 1;
            }
            Err(_) => self.has_ended = true,
        }
        if is_line_break(byte) && !self.has_ended {
            self.records.add(self.scanner.line(), mem::take(&mut self.count));
        }
        Ok(())
    }
}

impl<A> LineCheck<A> {
    /// The first line so far whose count is off.
    pub fn first_off(&self) -> Option<OffLine> {
        self.records.first_off
    }

    /// Whether the map's last line has ended, and none up to it is off. Then the parsers read the
    /// map that was meant, whatever follows.
    pub fn map_agrees(&self) -> bool {
        self.records.lines >= self.records.map_lines
            && self.first_off().is_none_or(|off| off.record == Record::Query)
    }

    /// How many records the header announces, queries included, once its line has ended.
    pub fn announced_records(&self) -> Option<u64> {
        let records = &self.records;
        (records.lines > 0).then(|| records.map_lines.saturating_add(records.queries))
    }

    /// Whether a finished input is plainly meant to have one record a line, so that a line that is
    /// off is a typo and not a free layout. It has a line for each record, and the header and most
    /// others agree. The queries' lines may be missing, unless the parser says that it `has_queries`.
    pub fn is_one_record_a_line(&self, has_queries: bool) -> bool {
        let Records { lines, off_lines, leading_pairs, .. } = self.records;
        let is_map_alone = lines == self.records.map_lines && !has_queries;
        let most_agree = off_lines <= (lines / 2).max(2);
        let is_wrapped_in_pairs = leading_pairs + 1 >= lines && off_lines > 1;
        (self.announced_records() == Some(lines) || is_map_alone)
            && self.first_off().is_none_or(|off| off.record != Record::Header)
            && most_agree
            && !is_wrapped_in_pairs
    }
}

impl<A> Records<A> {
    /// Whether the next number must be read in full, for [`note`](Self::note).
    fn needs_value(&self, column: u64) -> bool {
        match self.record() {
            // Blocks that began at the end of a good header would run on into the periods.
            Record::Header => column <= 2,
            Record::Periods => column < self.places && self.first_off.is_none(),
            _ => false,
        }
    }

    /// What the unfinished line should hold.
    #[inline]
    fn record(&self) -> Record {
        match (self.kind, self.lines) {
            (_, 0) => Record::Header,
            _ if self.lines >= self.map_lines => Record::Query,
            (Kind::Portals, 1) => Record::Periods,
            (Kind::Portals, lines) => Record::Targets { city: lines - 1 },
            (Kind::Maze, room) => Record::Exits { room },
        }
    }
}

impl<A: Arena> Records<A> {
    /// Keeps a number of the unfinished line, if later lines are compared with it.
    fn note(&mut self, column: u64, number: u64) -> Result<(), Error> {
        match (self.record(), column) {
            (Record::Header, 0) => {
                let before_lists = if self.kind == Kind::Portals { 2 } else { 1 };
                (self.places, self.map_lines) = (number, number.saturating_add(before_lists));
            }
            (Record::Header, 1) => self.queries = number,
            (Record::Periods, _) if self.needs_value(column) => {
                let periods = arena::reserve(&mut self.periods, column as usize + 1)?;
                if let Some(period) = periods.last_mut() {
                    *period = number.try_into().unwrap_or(u32::MAX);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends a line.
    #[inline(always)]
    fn add(&mut self, line: u64, LineCount { numbers: found, first }: LineCount) {
        if found == 0 {
            return;
        }
        let record = self.record();
        let expected = match record {
            Record::Header => 2,
            Record::Periods => self.places,
            Record::Targets { city } => {
                self.periods.words().get(city as usize - 1).map_or(found, |&period| period.into())
            }
            Record::Exits { .. } => first.saturating_add(1),
            Record::Query => query_len(self.kind) as u64,
        };
        self.leading_pairs += u64::from(found == 2 && self.leading_pairs == self.lines);
        self.lines += 1;
        if found != expected {
            self.add_off(OffLine { line, found, expected, record });
        }
    }

    #[cold]
    fn add_off(&mut self, off: OffLine) {
        self.off_lines += 1;
        self.first_off.get_or_insert(off);
    }
}

impl<A> fmt::Debug for LineCheck<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineCheck").field("first_off", &self.first_off()).finish_non_exhaustive()
    }
}

impl fmt::Display for OffLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (found, expected) = (Part::Numbers.noun().counted(self.found), self.expected);
        let verb = if expected == 1 { "is" } else { "are" };
        write!(f, "{found} where {expected} {verb} expected (")?;
        match self.record {
            Record::Header => f.write_str("the header"),
            Record::Periods => f.write_str("each city's period"),
            Record::Targets { city } => write!(f, "the targets of city {city}"),
            Record::Exits { room } => write!(f, "the count and the exits of room {room}"),
            Record::Query => f.write_str("a query"),
        }?;
        f.write_str(")")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ground::FAST;

    #[test]
    fn plain_lists_are_scanned_in_blocks_if_that_is_switched_on() {
        let mut check = LineCheck::new(Kind::Maze, []);
        check.push(b"5000 0\n").unwrap();
        check.push("2 10 11\n".repeat(5000).as_bytes()).unwrap();
        assert!(check.map_agrees());
        assert_eq!(check.scanner.bytes_taken_singly < 100, FAST);
    }
}
