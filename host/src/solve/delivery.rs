//! Where the lines of answers go: to standard output, or to the judge of `--expect`.

use farwalk_core::Queries;

use super::batch::Batch;
use super::output;
use super::relay::Sink;
use crate::args::Asking;
use crate::contest::judge::Judge;
use crate::failure::Outcome;

pub enum Delivery {
    Print,
    Judge(Judge),
}

impl Delivery {
    pub fn open(asking: &Asking) -> Outcome<Self> {
        match &asking.expect {
            Some(path) => Judge::open(path).map(Self::Judge),
            None => Ok(Self::Print),
        }
    }

    /// Takes the lines that answer these queries.
    pub fn take(&mut self, queries: Queries<'_>, lines: &[u8]) -> Outcome {
        match self {
            Self::Print => output::write(lines),
            Self::Judge(judge) => {
                judge.compare(queries, str::from_utf8(lines).expect("answers are ASCII"))
            }
        }
    }

    /// Prints the verdict, if the answers were to be judged.
    pub fn finish(self) -> Outcome {
        let Self::Judge(judge) = self else { return Ok(()) };
        let count = judge.finish()?;
        output::write(format!("all answers are right: {count} of {count}\n").as_bytes())
    }
}

impl Sink<Batch> for Delivery {
    fn deliver(&mut self, batch: &Batch, lines: &[u8]) -> Outcome {
        self.take(batch.queries(), lines)
    }
}
