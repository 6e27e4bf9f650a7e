//! A token checker: compares another program's answers with ours, word by word, as a contest's
//! judge does.

mod words;

use std::io::Read;
use std::path::Path;

use farwalk_core::{Queries, Query};

use super::input::QueryLine;
use crate::failure::{Name, Outcome};
use crate::solve::source::Source;
use words::{Word, Words};

pub struct Judge {
    name: Name,
    received: Words,
    /// The number of answers that were judged so far, and how many of them were wrong.
    judged: u64,
    wrong: u64,
    first_mistake: Option<Mistake>,
}

pub struct Mistake {
    /// The query that was answered wrongly, counted from 0. It is `None` if the mistake is an
    /// extra word after the last answer.
    pub query: Option<u64>,
    line: u64,
    pub message: String,
}

impl Judge {
    pub fn open(answers: &Path) -> Outcome<Self> {
        let Source { name, bytes: text, .. } = Source::open(Some(answers))?.decoded()?;
        Ok(Self::new(name, text))
    }

    pub fn new(name: Name, text: Box<dyn Read + Send>) -> Self {
        Self { name, received: Words::new(text), judged: 0, wrong: 0, first_mistake: None }
    }

    /// Judges the next queries. `right` holds the right answers: a line for each query, with one
    /// space between its words.
    ///
    /// It tries to match many lines at once, then one line, and then word by word. Each way is
    /// slower than the one before, and allows more differences in white space.
    pub fn compare(&mut self, queries: Queries<'_>, mut right: &str) -> Outcome {
        let judged_before = self.judged;
        loop {
            self.judged += self.received.skip_equal_lines(&mut right);
            let Some((line, rest)) = right.split_once('\n') else { return Ok(()) };
            if !self.received.skip_if_next(line) {
                let offset = (self.judged - judged_before) as usize;
                let query = match queries {
                    Queries::Portals(trips) => trips[offset].into(),
                    Queries::Maze(steps) => steps[offset].into(),
                };
                self.compare_words(query, line)?;
            }
            self.judged += 1;
            right = rest;
        }
    }

    /// Returns the number of answers if all were right, and otherwise fails with the first mistake.
    pub fn finish(mut self) -> Outcome<u64> {
        let Some(Mistake { query, line, mut message }) = self.take_first_mistake()? else {
            return Ok(self.judged);
        };
        if query.is_some() {
            if self.received.has_stopped() {
                message += "; a word too long to be an answer ends the count";
            } else {
                message += &format!("; wrong answers: {} of {}", self.wrong, self.judged);
            }
        }
        Err(self.name.failure_on(line, message))
    }

    /// Call this after the last query, since any word that is still unread counts as a mistake.
    pub fn take_first_mistake(&mut self) -> Outcome<Option<Mistake>> {
        if self.first_mistake.is_some() {
            return Ok(self.first_mistake.take());
        }
        let Some(word) = self.next_word()? else { return Ok(None) };
        let message =
            format!("too many answers: expected {}, but received {word} after that", self.judged);
        Ok(Some(Mistake { query: None, line: self.received.line_of_last_word(), message }))
    }

    /// Reads as many words as the right answer has, even after a wrong one, so that the next
    /// answer is judged on its own.
    fn compare_words(&mut self, query: Query, right: &str) -> Outcome {
        let mut is_wrong = false;
        let mut word_start = 0;
        for word in right.split(' ') {
            let received = self.next_word()?;
            is_wrong |= !received.as_ref().is_some_and(|received| received.is(word));
            if is_wrong && self.first_mistake.is_none() {
                let agreed = &right[..word_start];
                self.first_mistake = Some(self.mistake(query, right, agreed, received));
            }
            word_start += word.len() + 1;
        }
        self.wrong += u64::from(is_wrong);
        Ok(())
    }

    /// Describes an answer that has the `agreed` beginning of the right one, and then `wrong`.
    fn mistake(&self, query: Query, right: &str, agreed: &str, wrong: Option<Word>) -> Mistake {
        let received = match wrong {
            Some(word) => format!("{agreed}{word}"),
            None if agreed.is_empty() => "nothing: there are too few answers".to_owned(),
            None => format!("{agreed}and then nothing"),
        };
        let message = format!(
            "query {} ({}): the right answer is {right}, but received {received}",
            self.judged + 1,
            QueryLine(query),
        );
        Mistake { query: Some(self.judged), line: self.received.line_of_last_word(), message }
    }

    fn next_word(&mut self) -> Outcome<Option<Word>> {
        self.received.next_word().map_err(|error| self.name.unreadable(error))
    }
}
