//! Counts the wrong answers, and says what is wrong with the first.

use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;

use farwalk_core::{Queries, Query};

use super::words::{Word, Words};
use crate::contest::case::Line;
use crate::failure::{Name, Outcome};
use crate::solve::source::Source;

pub struct Judge {
    name: Name,
    received: Words,
    judged: u64,
    wrong: u64,
    first: Option<Mistake>,
}

pub struct Mistake {
    /// Counted from 0, unless the mistake is a word after the last answer.
    pub query: Option<u64>,
    line: u64,
    how: String,
}

impl Judge {
    pub fn open(answers: &Path) -> Outcome<Self> {
        let Source { name, bytes: text, .. } = Source::open(Some(answers))?.decoded()?;
        Ok(Self::new(name, text))
    }

    pub fn new(name: Name, text: Box<dyn Read + Send>) -> Self {
        Self { name, received: Words::new(text), judged: 0, wrong: 0, first: None }
    }

    /// Judges the next queries. `right` has a line for each, with a space between its words.
    pub fn compare(&mut self, queries: Queries<'_>, mut right: &str) -> Outcome {
        let before = self.judged;
        loop {
            self.judged += self.received.skip_lines(&mut right);
            let Some((line, rest)) = right.split_once('\n') else { return Ok(()) };
            if !self.received.skip(line) {
                let offset = (self.judged - before) as usize;
                let query = match queries {
                    Queries::Portals(trips) => trips[offset].into(),
                    Queries::Maze(steps) => steps[offset].into(),
                };
                self.compare_words(query, line)?;
            }
            (self.judged, right) = (self.judged + 1, rest);
        }
    }

    /// Gives the number of answers, all of which were right.
    pub fn finish(self) -> Outcome<u64> {
        let (name, judged) = (self.name.clone(), self.judged);
        self.verdict()?.map_or(Ok(judged), |mistake| Err(name.failure_on(mistake.line, mistake)))
    }

    pub fn verdict(mut self) -> Outcome<Option<Mistake>> {
        let (wrong, judged) = (self.wrong, self.judged);
        if let Some(mut first) = self.first {
            first.how += &match self.received.has_stopped() {
                true => "; a word too long to be an answer ends the count".to_owned(),
                false => format!("; wrong answers: {wrong} of {judged}"),
            };
            return Ok(Some(first));
        }
        Ok(self.next_word()?.map(|word| Mistake {
            query: None,
            line: self.received.line_of_last_word(),
            how: format!("too many answers: expected {judged}, but received {word} after that"),
        }))
    }

    /// It takes as many words as are right, so that the next answer is judged on its own.
    fn compare_words(&mut self, query: Query, right: &str) -> Outcome {
        let (mut agreed_len, mut is_wrong) = (0, false);
        for word in right.split(' ') {
            let received = self.next_word()?;
            is_wrong |= !received.as_ref().is_some_and(|received| received.is(word));
            if is_wrong && self.first.is_none() {
                let received = match received {
                    Some(received) => received.to_string(),
                    None if agreed_len > 0 => "and then nothing".to_owned(),
                    None => "nothing: there are too few answers".to_owned(),
                };
                let (number, query, agreed) = (self.judged + 1, Line(query), &right[..agreed_len]);
                self.first = Some(Mistake {
                    query: Some(self.judged),
                    line: self.received.line_of_last_word(),
                    how: format!(
                        "query {number} ({query}): the right answer is {right}, but received \
                         {agreed}{received}"
                    ),
                });
            }
            agreed_len += word.len() + 1;
        }
        self.wrong += u64::from(is_wrong);
        Ok(())
    }

    fn next_word(&mut self) -> Outcome<Option<Word>> {
        self.received.next_word().map_err(|error| self.name.unreadable(error))
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.how)
    }
}
