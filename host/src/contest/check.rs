//! `farwalk check`, the validator of contest inputs.

use std::io::{BufReader, Read, Write};
use std::process::ExitCode;

use farwalk_core::Kind;
use farwalk_core::contest::{Subtask, Violation};

use super::options::{Check, whole_problem};
use crate::failure::{Failure, Name, Outcome};
use crate::solve::memory::Pages;
use crate::solve::output;
use crate::solve::source::Source;

/// The exit statuses that the Kattis contest system expects of an input validator.
const KATTIS_LEGAL: u8 = 42;
const KATTIS_ILLEGAL: u8 = 43;

pub fn run(options: &Check) -> Outcome<ExitCode> {
    let kind = Kind::from(options.kind);
    let subtask = options.subtask.of(kind);
    // The bytes are not decoded, since a contest takes nothing but ASCII.
    let Source { name, bytes, .. } = Source::open(options.text.file.as_deref())?;

    let limits = subtask.unwrap_or(whole_problem(kind));
    if let Some(violation) = first_violation(limits, &name, bytes)? {
        let status = name.failure_on(violation.line(), violation).report();
        return Ok(if options.kattis { KATTIS_ILLEGAL } else { status }.into());
    }
    let scope = subtask.map(|subtask| format!(" for subtask {}", subtask.number));
    let scope = scope.unwrap_or_default();
    match output::print(|output| writeln!(output, "{name}: a legal {kind} input{scope}")) {
        // The status is the verdict, whether or not anyone reads the output.
        Ok(()) | Err(Failure::ClosedPipe) if options.kattis => Ok(KATTIS_LEGAL.into()),
        printed => printed.map(|()| ExitCode::SUCCESS),
    }
}

fn first_violation(limits: &Subtask, name: &Name, text: impl Read) -> Outcome<Option<Violation>> {
    let mut read_error = None;
    let bytes = BufReader::new(text)
        .bytes()
        .map_while(|byte| byte.map_err(|error| read_error = Some(error)).ok());
    let verdict = limits.check(bytes, &mut Pages::default());
    match read_error {
        Some(error) => Err(name.unreadable(error)),
        None => verdict.map_err(|error| name.failure(error)),
    }
}
