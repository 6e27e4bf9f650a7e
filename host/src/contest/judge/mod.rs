//! Compares another program's answers with ours, word by word, as a contest's judge does.

mod words;

use std::io::Read;
use std::path::Path;

use farwalk_core::{Queries, Query};

use super::case::Line;
use crate::failure::{Name, Outcome};
use crate::solve::source::Source;
use words::{Word, Words};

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
    pub how: String,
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
    pub fn finish(mut self) -> Outcome<u64> {
        let Some(Mistake { query, line, how }) = self.first_mistake()? else {
            return Ok(self.judged);
        };
        let count = match query {
            None => String::new(),
            _ if self.received.has_stopped() => {
                "; a word too long to be an answer ends the count".to_owned()
            }
            _ => format!("; wrong answers: {} of {}", self.wrong, self.judged),
        };
        Err(self.name.failure_on(line, how + &count))
    }

    pub fn first_mistake(&mut self) -> Outcome<Option<Mistake>> {
        if self.first.is_some() {
            return Ok(self.first.take());
        }
        Ok(self.next_word()?.map(|word| Mistake {
            query: None,
            line: self.received.line_of_last_word(),
            how: format!(
                "too many answers: expected {}, but received {word} after that",
                self.judged
            ),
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
