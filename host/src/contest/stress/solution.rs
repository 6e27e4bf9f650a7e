//! Tries the user's program on a case.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Seek, Write};
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use farwalk_core::{Error, Index, Kind, Queries, Trip};

use super::family::Family;
use super::process::{self, Fault};
use crate::contest::case;
use crate::contest::judge::{Judge, Mistake};
use crate::failure::{Failure, Name, Outcome};
use crate::lists::Lists;
use crate::solve::memory::Pages;

/// The bytes that a solution may print: far more than any answers take.
const OUTPUT_A_QUERY: u64 = 32;
const MORE_OUTPUT: u64 = 1 << 20;

/// A legal contest input.
#[derive(Clone)]
pub struct Case {
    pub kind: Kind,
    pub lists: Rc<Lists>,
    pub trips: Vec<Trip>,
}

impl Case {
    /// Whether someone can take it in at a glance.
    pub fn is_small(&self) -> bool {
        self.lists.len() <= 48 && self.trips.len() <= 8
    }

    pub fn write(&self, text: &mut dyn Write) -> io::Result<()> {
        let trips = self.trips.iter().copied();
        case::write(self.kind, &self.lists, self.trips.len() as u64, trips, text)
    }

    pub fn ask<T>(&self, ask: impl FnOnce(Index<'_>) -> Result<T, Error>) -> Outcome<T> {
        case::build(self.kind, &self.lists, &mut Pages::default())
            .and_then(ask)
            .map_err(Failure::new)
    }

    /// As a contest's judge gives it: a solution may seek in it, map it, or never read it.
    fn as_file(&self) -> io::Result<File> {
        let mut text = BufWriter::new(tempfile::tempfile()?);
        self.write(&mut text)?;
        text.rewind()?;
        Ok(text.into_inner()?)
    }

    fn judge(&self, output: Vec<u8>) -> Outcome<Option<Mistake>> {
        let steps: Vec<u64> = self.trips.iter().map(|trip| trip.moves).collect();
        let queries = match self.kind {
            Kind::Portals => Queries::Portals(&self.trips),
            Kind::Maze => Queries::Maze(&steps),
        };
        let (mut answers, mut right) = (vec![0; steps.len()], String::new());
        self.ask(|index| index.answer(queries, &mut answers))?;
        answers.iter().try_for_each(|to| writeln!(right, "{to}")).map_err(Failure::new)?;
        let mut judge = Judge::new(Name::new("<output>"), Box::new(Cursor::new(output)));
        judge.compare(queries, &right)?;
        judge.first_mistake()
    }
}

pub struct Failed {
    pub case: Case,
    pub fault: Fault,
}

impl Failed {
    /// Where the first query with a wrong answer stands.
    pub fn culprit(&self) -> Option<usize> {
        let Fault::Wrong(mistake) = &self.fault else { return None };
        mistake.query.map(|query| query as usize)
    }
}

pub struct Solution<'a> {
    /// The program, and its arguments.
    words: &'a [OsString],
    pub time_limit: Duration,
    family: Family,
}

impl<'a> Solution<'a> {
    pub fn new(words: &'a [OsString], time_limit: Duration) -> Outcome<Self> {
        Ok(Self { words, time_limit, family: Family::new().map_err(Failure::new)? })
    }

    pub fn fault_on(&mut self, case: &Case) -> Outcome<Option<Fault>> {
        let input = case.as_file().map_err(|error| {
            Name::new(std::env::temp_dir()).failure(format_args!("cannot write in it: {error}"))
        })?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(input);
        let max_output = OUTPUT_A_QUERY * case.trips.len() as u64 + MORE_OUTPUT;
        let ending = process::run(command, &mut self.family, self.time_limit, max_output);
        let name = Name::new(&self.words[0]);
        Ok(match ending.map_err(|error| name.failure(format_args!("cannot run it: {error}")))? {
            Ok(output) => case.judge(output)?.map(Fault::Wrong),
            Err(fault) => Some(fault),
        })
    }
}
