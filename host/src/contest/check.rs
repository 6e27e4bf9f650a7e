//! `farwalk check`.

use std::io::{BufReader, Read, Write};
use std::process::ExitCode;

use farwalk_core::{Kind, contest};

use crate::args::Text;
use crate::failure::{Failure, Outcome};
use crate::solve::memory::Pages;
use crate::solve::output;
use crate::solve::source::Source;

const KATTIS_LEGAL: u8 = 42;
const KATTIS_ILLEGAL: u8 = 43;

pub fn run(kind: Kind, text: &Text, kattis: bool) -> Outcome<ExitCode> {
    // The bytes are not decoded: a contest takes nothing but ASCII.
    let Source { name, bytes, .. } = Source::open(text.file.as_deref())?;
    let mut read = Ok(());
    let bytes = BufReader::new(bytes)
        .bytes()
        .map_while(|byte| byte.map_err(|error| read = Err(error)).ok());
    let verdict = contest::check(kind, bytes, &mut Pages::default());
    read.map_err(|error| name.unreadable(error))?;

    if let Some(violation) = verdict.map_err(|error| name.failure(error))? {
        let status = name.failure_on(violation.line(), violation).report();
        return Ok(if kattis { KATTIS_ILLEGAL } else { status }.into());
    }
    match output::print(|output| writeln!(output, "{name}: a legal {kind} input")) {
        // The status is the verdict, whether or not anyone reads this.
        Ok(()) | Err(Failure::ClosedPipe) if kattis => Ok(KATTIS_LEGAL.into()),
        printed => printed.map(|()| ExitCode::SUCCESS),
    }
}
