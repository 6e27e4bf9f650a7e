//! Feeds a text's numbers to a map or to queries, and enforces the [`LineRule`] for both.
//!
//! The byte scanner is the slow path: it reads any text, one number at a time, and finds every
//! fault. A [`Run`] is the fast path: it reads many numbers of plain text at once, and reports
//! nothing. If a run holds a fault, the numbers before the fault are kept, and the slow path reads
//! on from there. So an error never depends on the path, or on where the chunks were cut.

use super::error::{Cause, Expected, Record, TextError};
use super::gap::Gap;
use super::line_rule::LineRule;
use super::prescan::Prescan;
use super::run::{Run, RunBuffer};
use super::scanner::{Number, Scanner};
use crate::base::FAST;

/// What a [`Feeder`] gives its numbers to: a header and its map, or a batch of queries.
pub(super) trait Consumer {
    /// At least this many numbers are still to come. It is 0 only when all have come.
    fn wanted(&self) -> u64;

    /// How many numbers the latest record still lacks. It is 0 between records.
    fn left_of_record(&mut self) -> u32;

    /// Takes the next number.
    fn take(&mut self, number: Number) -> Result<(), Cause>;

    /// The most numbers that [`take_run`](Self::take_run) can be given now.
    fn room_for_run(&self) -> usize;

    /// Takes numbers from the front of a run, and says how many. It takes none that is wrong, or
    /// whose gap the `rule` does not allow.
    fn take_run(&mut self, run: &Run<'_>, rule: LineRule) -> usize;

    /// Tells the consumer that the numbers which it has taken so far keep the line rule.
    fn confirm(&mut self) -> Result<(), Cause> {
        Ok(())
    }

    /// The record of the latest number, for a message.
    fn record(&mut self) -> Record;

    /// What the next number would be, for a message.
    fn expected(&mut self) -> Expected;
}

/// A position in a text, with the rule that the text's lines must keep.
#[derive(Clone, Debug)]
pub(super) struct Feeder {
    pub(super) scanner: Scanner,
    pub(super) rule: LineRule,
    /// How many numbers too many the current line has. They are only counted, for the message.
    surplus: u64,
}

impl Feeder {
    pub(super) fn new(scanner: Scanner, rule: LineRule) -> Self {
        Self { scanner, rule, surplus: 0 }
    }

    /// Whether the numbers so far are known to keep the rule. Unless the layout is free, that is
    /// known only once their line has ended.
    pub(super) fn is_confirmed(&self) -> bool {
        self.surplus == 0 && (self.rule == LineRule::Free || self.scanner.has_line_ended())
    }

    /// The error for a fault on the current line.
    pub(super) fn error(&self, cause: Cause) -> TextError {
        TextError { line: self.scanner.line(), cause }
    }

    /// Takes bytes from the front of `bytes`: a run if it can, or else one number or line end.
    #[inline]
    pub(super) fn feed(
        &mut self,
        bytes: &mut &[u8],
        buffer: &mut RunBuffer,
        consumer: &mut impl Consumer,
    ) -> Result<(), Cause> {
        if FAST
            && let Some(run) = self.scanner.peek_run(bytes, buffer, self.longest_run(consumer))
            && self.feed_run(&run, bytes, consumer)?
        {
            return Ok(());
        }
        self.feed_next(bytes, consumer)
    }

    /// Takes the run that was scanned ahead at the front of `bytes`, if the scan guessed right.
    pub(super) fn feed_prescanned(
        &mut self,
        chunk: &Prescan<'_>,
        bytes: &mut &[u8],
        consumer: &mut impl Consumer,
    ) -> Result<(), Cause> {
        let fits = (1..=self.longest_run(consumer)).contains(&chunk.run.numbers.len());
        let start = self.scanner.run_start();
        if fits && start.is_some_and(|start| start.gap.has_break() == chunk.begins_line) {
            self.feed_run(&chunk.run, bytes, consumer)?;
        }
        Ok(())
    }

    /// The most numbers that the next run may hold. The consumer's last number is left out, since a
    /// run also takes the blanks after its numbers, and those may belong to the next parser.
    fn longest_run(&self, consumer: &impl Consumer) -> usize {
        if self.surplus > 0 {
            return 0;
        }
        let all_but_the_last = consumer.wanted().saturating_sub(1);
        all_but_the_last.min(consumer.room_for_run() as u64) as usize
    }

    /// The fast path. Takes a run up to its first fault, and says whether it took the whole run.
    fn feed_run(
        &mut self,
        run: &Run<'_>,
        bytes: &mut &[u8],
        consumer: &mut impl Consumer,
    ) -> Result<bool, Cause> {
        let taken = consumer.take_run(run, self.rule);
        // A line break after the run's last number is in none of its `gaps`, so it is checked here.
        let is_end_allowed = !run.end.gap.has_break()
            || self.rule.allows(Gap::BREAK, consumer.left_of_record() == 0);
        let is_whole = taken == run.numbers.len() && is_end_allowed;
        if is_whole {
            self.scanner.skip_run(run, bytes);
        } else {
            self.scanner.skip_numbers(taken, bytes);
        }
        self.check_line(consumer)?;
        Ok(is_whole)
    }

    /// The slow path. Takes bytes up to the end of a number or of a line.
    fn feed_next(&mut self, bytes: &mut &[u8], consumer: &mut impl Consumer) -> Result<(), Cause> {
        match self.scanner.next(bytes) {
            Ok(Some(number)) if self.may_come(number.gap, consumer) => consumer.take(number)?,
            Ok(Some(_)) => self.surplus += 1,
            Ok(None) => {}
            Err(found) => {
                let is_line_full =
                    !self.scanner.has_line_ended() && !self.may_come(Gap::BLANK, consumer);
                let expected = if is_line_full { Expected::EndOfLine } else { consumer.expected() };
                return Err(Cause::NotANumber { expected, found });
            }
        }
        self.check_line(consumer)
    }

    /// Whether the next number may come after this gap. A line break was checked when it came.
    fn may_come(&self, gap: Gap, consumer: &mut impl Consumer) -> bool {
        gap.has_break() || self.rule.allows(gap, consumer.left_of_record() == 0)
    }

    /// Checks the latest number's line if that has ended, and confirms what keeps the rule.
    fn check_line(&mut self, consumer: &mut impl Consumer) -> Result<(), Cause> {
        if self.rule == LineRule::Undecided && consumer.wanted() == 0 {
            // The whole map stands on the header's line.
            self.rule = LineRule::Free;
        }
        let found = self.scanner.numbers_on_line();
        if self.scanner.has_line_ended() && found > 0 {
            self.end_line(found, consumer)?;
        }
        if self.is_confirmed() { consumer.confirm() } else { Ok(()) }
    }

    /// Checks a line that has ended after `found` numbers.
    fn end_line(&mut self, found: u64, consumer: &mut impl Consumer) -> Result<(), Cause> {
        let miscount = |record, needed| Cause::NumbersOnLine { record, found, needed };
        if self.rule == LineRule::Undecided {
            let rule = LineRule::after_header_line(found);
            self.rule = rule.ok_or(miscount(Record::Header, LineRule::HEADER_LEN))?;
        }
        let left = consumer.left_of_record();
        if self.surplus == 0 && self.rule.allows(Gap::BREAK, left == 0) {
            Ok(())
        } else if self.rule == LineRule::NumberPerLine {
            Err(miscount(Record::Number, 1))
        } else {
            let needed = found + u64::from(left) - self.surplus;
            Err(miscount(consumer.record(), needed))
        }
    }
}
