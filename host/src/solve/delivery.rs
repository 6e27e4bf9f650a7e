//! Where the lines of answers go.

use std::io::Write;

use farwalk_core::Queries;

use crate::args::Asking;
use crate::contest::judge::Judge;
use crate::failure::Outcome;
use crate::solve::input::Input;
use crate::solve::output;

pub enum Delivery {
    Print,
    Judge(Judge),
}

impl Delivery {
    pub fn open(asking: &Asking) -> Outcome<Self> {
        Ok(asking.expect.as_deref().map(Judge::open).transpose()?.map_or(Self::Print, Self::Judge))
    }

    pub fn take(&mut self, queries: Queries<'_>, lines: &[u8]) -> Outcome {
        match self {
            Self::Print => output::write(lines),
            Self::Judge(judge) => {
                judge.compare(queries, str::from_utf8(lines).expect("answers are ASCII"))
            }
        }
    }

    /// Checks that nothing is left of the input or of the answers to judge.
    pub fn finish(self, input: Input) -> Outcome {
        input.finish()?;
        let Self::Judge(judge) = self else { return Ok(()) };
        let count = judge.finish()?;
        output::print(|output| writeln!(output, "all answers are right: {count} of {count}"))
    }
}
