//! Finds the first wrong answer, and says what is wrong with it.

use std::fmt::Display;
use std::path::Path;

use farwalk_core::Queries;

use super::words::{Word, Words};
use crate::failure::{Failure, Name, Outcome};
use crate::solve::input::Source;

pub struct Judge {
    name: Name,
    received: Words,
    judged: u64,
}

impl Judge {
    pub fn open(answers: &Path) -> Outcome<Self> {
        let (name, text) = Source::open(Some(answers))?.into_text()?;
        Ok(Self { name, received: Words::new(text), judged: 0 })
    }

    /// Judges the next queries. `right` has a line for each, with a space between its words.
    pub fn compare(&mut self, _queries: Queries<'_>, mut right: &str) -> Outcome {
        loop {
            self.judged += self.received.skip_lines(&mut right);
            let Some((line, rest)) = right.split_once('\n') else { return Ok(()) };
            self.judged += 1;
            if !self.received.skip(line) {
                self.compare_words(line)?;
            }
            right = rest;
        }
    }

    /// Gives the number of answers, all of which were right.
    pub fn finish(mut self) -> Outcome<u64> {
        let Some(received) = self.next_word()? else { return Ok(self.judged) };
        let expected = self.judged;
        Err(self.wrong(format_args!(
            "too many answers: expected {expected}, but received {received} after that"
        )))
    }

    fn compare_words(&mut self, right: &str) -> Outcome {
        let mut agreed_len = 0;
        for word in right.split(' ') {
            let received = match self.next_word()? {
                Some(received) if received.is(word) => {
                    agreed_len += word.len() + 1;
                    continue;
                }
                Some(received) => received.to_string(),
                None if agreed_len > 0 => "and then nothing".to_owned(),
                None => "nothing: there are too few answers".to_owned(),
            };
            let (query, agreed) = (self.judged, &right[..agreed_len]);
            return Err(self.wrong(format_args!(
                "query {query}: the right answer is {right}, but received {agreed}{received}"
            )));
        }
        Ok(())
    }

    fn next_word(&mut self) -> Outcome<Option<Word>> {
        self.received.next_word().map_err(|error| self.name.unreadable(error))
    }

    fn wrong(&self, how: impl Display) -> Failure {
        self.name.failure_on(self.received.line_of_last_word(), how)
    }
}
