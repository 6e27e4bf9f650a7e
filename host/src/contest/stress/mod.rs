//! `farwalk stress`: property-based testing of a user's solution, with farwalk as the oracle.
//!
//! `plan` lists the inputs, and `search` tries them until each subtask has a verdict. `shrink`
//! makes the most telling failure small, and `report` words the result.

mod case;
mod edits;
mod excerpt;
mod fault;
mod plan;
mod process;
mod report;
mod search;
mod shrink;
mod solution;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod timer;

use std::path::Path;
use std::process::ExitCode;

use farwalk_core::Kind;
use same_file::is_same_file;

use super::options::{Stress, whole_problem};
use crate::failure::{Failure, Name, Outcome};
use crate::inspect::Destination;
use crate::solve::output;
use case::Case;
use search::Scoreboard;
use solution::Solution;

/// The exit status when `stress` itself fails, since 1 says that the solution has failed.
const TROUBLE: u8 = 2;

pub fn run(options: &Stress) -> ExitCode {
    stress(options).unwrap_or_else(|trouble| {
        let status = trouble.report();
        status.max(TROUBLE).into()
    })
}

fn stress(options: &Stress) -> Outcome<ExitCode> {
    let kind = Kind::from(options.kind);
    let subtask = options.subtask.of(kind);
    let limits = subtask.unwrap_or(whole_problem(kind));
    let file = options.output.as_ref().map(|path| CaseFile::open(path, options)).transpose()?;
    let mut solution = Solution::new(&options.command, options.time_limit)?;

    let inputs = plan::inputs(kind, subtask, options.seed.value)?;
    let mut scoreboard = Scoreboard::new(kind, subtask);
    let Some(found) = search::search(&inputs, &mut solution, &mut scoreboard)? else {
        say(&report::all_passed(limits, inputs.len()))?;
        say(&report::verdicts(&scoreboard, &solution))?;
        return Ok(ExitCode::SUCCESS);
    };
    say(&format!("{} on {}\n", found.failed.fault.name(), found.input))?;

    let shrunk = shrink::shrink(found.failed, limits, &mut solution)?;
    // Running the case again shows whether the failure is flaky.
    let repeats = solution.repeat(&shrunk.failed)?;
    // Shrinking may have led into a subtask whose own inputs all passed.
    scoreboard.record_failure(&shrunk.failed, "the shrunk case");

    // The report is worth having even if the case cannot be saved.
    let saved = save(&shrunk.failed.case, file);
    let name = saved.as_ref().ok().and_then(Option::as_ref);
    say(&report::failure(&shrunk, &repeats, name, &solution)?)?;
    say(&report::verdicts(&scoreboard, &solution))?;
    saved.map(|_| ExitCode::FAILURE)
}

/// The file that the shrunk case is saved in.
struct CaseFile {
    name: Name,
    destination: Destination,
}

impl CaseFile {
    fn open(path: &Path, options: &Stress) -> Outcome<Self> {
        let name = Name::new(path);
        if options.command.iter().any(|word| is_same_file(word, path).unwrap_or(false)) {
            return Err(name.failure("the command names this file; choose another for -o"));
        }
        let input_to_protect = None;
        Ok(Self { name, destination: Destination::open(path, input_to_protect)? })
    }

    fn temporary() -> Outcome<Self> {
        let file = tempfile::Builder::new().prefix("farwalk-").suffix(".in").tempfile();
        let (_, path) = file.map_err(Failure::new)?.keep().map_err(Failure::new)?;
        let input_to_protect = None;
        Ok(Self {
            name: Name::new(&path),
            destination: Destination::open(&path, input_to_protect)?,
        })
    }
}

/// Writes a case to the user's file. Without one, a case that is too large to print goes to a
/// temporary file. Returns the name of the file, if one was written.
fn save(case: &Case, file: Option<CaseFile>) -> Outcome<Option<Name>> {
    let file = match file {
        Some(file) => file,
        None if case.is_small() => return Ok(None),
        None => CaseFile::temporary()?,
    };
    file.destination.write(|text| case.write(text))?;
    Ok(Some(file.name))
}

/// Prints, and goes on if nobody reads the output, since the status is the verdict too.
fn say(text: &str) -> Outcome {
    match output::write(text.as_bytes()) {
        Err(Failure::ClosedPipe) => Ok(()),
        written => written,
    }
}
