//! Tries the user's program on a case, and judges its answers.

use std::env;
use std::ffi::OsString;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Seek};
use std::process::Command;
use std::time::Duration;

use farwalk_core::{Kind, Queries};

use super::case::Case;
use super::fault::{FailedCase, Fault};
use super::process::{self, Limits};
use super::system::Supervisor;
use crate::contest::judge::Judge;
use crate::failure::{Failure, Name, Outcome};

/// A solution may print this many bytes for each query, and `SPARE_OUTPUT` more.
const OUTPUT_PER_QUERY: u64 = 32;
const SPARE_OUTPUT: u64 = 1 << 20;

/// The bounds on how often a failed case is run again. Only a slow case gets fewer than the most.
const MOST_REPEATS: u32 = 10;
const LEAST_REPEATS: u32 = 3;

pub struct Solution<'a> {
    /// The program, and its arguments.
    words: &'a [OsString],
    pub time_limit: Duration,
    pub supervisor: Supervisor,
}

/// One run of a solution on a case.
pub struct Trial {
    pub fault: Option<Fault>,
    /// The time that counts against the limit.
    pub time: Duration,
    /// `time` plus any waiting, which is how long the run takes on an idle machine.
    pub cost: Duration,
}

/// How often a failure came again when its case was run again.
pub struct Repeats {
    pub runs: u32,
    pub failures: u32,
}

impl Repeats {
    pub fn is_flaky(&self) -> bool {
        self.failures < self.runs
    }
}

impl<'a> Solution<'a> {
    pub fn new(words: &'a [OsString], time_limit: Duration) -> Outcome<Self> {
        Ok(Self { words, time_limit, supervisor: Supervisor::new().map_err(Failure::new)? })
    }

    pub fn try_case(&mut self, case: &Case) -> Outcome<Trial> {
        let input = input_file(case).map_err(|error| {
            Name::new(env::temp_dir()).failure(format_args!("cannot write in it: {error}"))
        })?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(input);
        let limits = Limits {
            time: self.time_limit,
            output_bytes: OUTPUT_PER_QUERY * case.trips.len() as u64 + SPARE_OUTPUT,
        };
        let run = process::run(command, &mut self.supervisor, &limits).map_err(|error| {
            Name::new(&self.words[0]).failure(format_args!("cannot run it: {error}"))
        })?;
        let fault = match run.output {
            Ok(output) => judge(case, output)?,
            Err(fault) => Some(fault),
        };
        Ok(Trial { fault, time: run.time, cost: run.cost })
    }

    /// Runs a failed case several times more, to tell a flaky failure from a sure one.
    pub fn repeat(&mut self, failed: &FailedCase) -> Outcome<Repeats> {
        let budget = LEAST_REPEATS * self.time_limit;
        let mut spent = Duration::ZERO;
        let mut repeats = Repeats { runs: 0, failures: 0 };
        while repeats.runs < LEAST_REPEATS || (repeats.runs < MOST_REPEATS && spent < budget) {
            let trial = self.try_case(&failed.case)?;
            spent += trial.cost;
            repeats.runs += 1;
            if trial.fault.is_some_and(|fault| fault.is_like(&failed.fault)) {
                repeats.failures += 1;
            }
        }
        Ok(repeats)
    }
}

/// The input is a file, as at a judge, so a solution may seek in it, map it, or never read it.
fn input_file(case: &Case) -> io::Result<File> {
    let mut text = BufWriter::new(tempfile::tempfile()?);
    case.write(&mut text)?;
    text.rewind()?;
    Ok(text.into_inner()?)
}

fn judge(case: &Case, output: Vec<u8>) -> Outcome<Option<Fault>> {
    if output.trim_ascii().is_empty() {
        return Ok(Some(Fault::NoOutput));
    }
    let steps: Vec<u64> = case.trips.iter().map(|trip| trip.moves).collect();
    let queries = match case.kind {
        Kind::Portals => Queries::Portals(&case.trips),
        Kind::Maze => Queries::Maze(&steps),
    };
    let mut answers = vec![0; case.trips.len()];
    case.ask(|index| index.answer(queries, &mut answers))?;
    let mut right = String::new();
    for answer in answers {
        writeln!(right, "{answer}").map_err(Failure::new)?;
    }

    let mut judge = Judge::new(Name::new("<output>"), Box::new(Cursor::new(output)));
    judge.compare(queries, &right)?;
    Ok(judge.take_first_mistake()?.map(Fault::WrongAnswer))
}
