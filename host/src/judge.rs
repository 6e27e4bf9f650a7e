//! Compares another program's answers with ours.

use std::io::{BufReader, Bytes, Read};
use std::path::Path;

use farwalk_core::text::Scanner;

use crate::failure::{Failure, Name, Outcome};
use crate::input::Source;

pub struct Judge {
    name: Name,
    bytes: Bytes<BufReader<Box<dyn Read + Send>>>,
    scanner: Scanner,
    judged: u64,
}

/// A word of the other program's output.
enum Received {
    Number(u64),
    Other(String),
}

impl Judge {
    pub fn open(answers: &Path) -> Outcome<Self> {
        let (name, text) = Source::open(Some(answers))?.into_text()?;
        Ok(Self { name, bytes: BufReader::new(text).bytes(), scanner: Scanner::new(), judged: 0 })
    }

    pub fn compare(&mut self, right: u32) -> Outcome {
        self.judged += 1;
        let received = match self.next()? {
            Some(Received::Number(number)) if number == right.into() => return Ok(()),
            Some(received) => received.into_text(),
            None => "nothing: there are too few answers".to_owned(),
        };
        let query = self.judged;
        Err(self.wrong(format_args!(
            "query {query}: the right answer is {right}, but received {received}"
        )))
    }

    /// Gives the number of answers, all of which were right.
    pub fn finish(mut self) -> Outcome<u64> {
        let Some(received) = self.next()?.map(Received::into_text) else { return Ok(self.judged) };
        let expected = self.judged;
        Err(self.wrong(format_args!(
            "too many answers: expected {expected}, but received {received} after that"
        )))
    }

    fn wrong(&self, how: std::fmt::Arguments<'_>) -> Failure {
        self.name.failure_on(self.scanner.line(), how)
    }

    fn next(&mut self) -> Outcome<Option<Received>> {
        loop {
            let byte =
                self.bytes.next().transpose().map_err(|error| self.name.unreadable(error))?;
            let Some(byte) = byte.or(self.scanner.terminator()) else { return Ok(None) };
            match self.scanner.push(byte) {
                Ok(None) => {}
                Ok(Some(number)) => return Ok(Some(Received::Number(number))),
                Err(word) => return Ok(Some(Received::Other(word.to_string()))),
            }
        }
    }
}

impl Received {
    fn into_text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Other(word) => word,
        }
    }
}
