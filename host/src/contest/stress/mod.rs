//! `farwalk stress`: looks for an input that a solution fails on, and shrinks it.

mod edits;
#[cfg_attr(windows, path = "family_windows.rs")]
mod family;
mod process;
mod report;
mod shrink;
mod solution;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use clap::Parser;
use farwalk_core::Kind;
use same_file::is_same_file;

use super::options::{Gen, Stress};
use super::{Limits, generate, shapes};
use crate::failure::{Failure, Name, Outcome};
use crate::inspect::Destination;
use crate::progress::Progress;
use solution::{Case, Failed, Solution};

const SMALL_SIZES: [u32; 20] =
    [2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10, 12, 16, 24, 40, 100, 300];
/// A solution that takes every step has its logic judged before its speed.
const FEW_MOVES: u64 = 1000;
const QUERIES: u64 = 200;
/// Status 1 is kept for the solution's failure.
const TROUBLE: u8 = 2;

pub fn run(options: &Stress) -> ExitCode {
    stress(options).unwrap_or_else(|trouble| trouble.report().max(TROUBLE).into())
}

fn stress(options: &Stress) -> Outcome<ExitCode> {
    let kind = Kind::from(options.kind);
    let file = options.output.as_ref().map(|path| open(path, options)).transpose()?;
    let mut solution = Solution::new(&options.command, options.time_limit)?;
    let inputs = inputs(kind, options.seed.value);
    let Some((passed, failed)) = first_failure(&inputs, &mut solution)? else {
        return say(&report::passed(kind, inputs.len())).map(|()| ExitCode::SUCCESS);
    };
    say(&report::found(&failed.fault, passed, &inputs[passed].0))?;
    let shrunk = shrink::shrink(failed, &mut solution)?;
    // The case is worth telling of, even if it cannot be kept.
    let kept = keep(&shrunk.failed.case, file);
    say(&report::shrunk(&shrunk, kept.as_ref().unwrap_or(&None).as_ref())?)?;
    kept.map(|_| ExitCode::FAILURE)
}

/// The arguments that give each input, and a measure of the time that it takes. They go from tiny
/// to full size, so that the first failure is nearly the smallest.
fn inputs(kind: Kind, seed: u64) -> Vec<(String, u64)> {
    let few_moves = format!(" --max-steps {FEW_MOVES}");
    let small = |moves| SMALL_SIZES.map(|size| (size, format!(" --queries {QUERIES}{moves}")));
    let large = [2000, 30_000, Limits::of(kind).size].map(|size| (size, String::new()));
    // One slot is the least portal map, and two rooms the least maze.
    let least = (1 + u32::from(kind == Kind::Maze), format!(" --queries 1{few_moves}"));
    let mut inputs = Vec::new();
    for (size, queries) in [&[least][..], &small(&*few_moves), &small(""), &large].concat() {
        for shape in shapes::legal(kind) {
            let seed = seed.wrapping_add(inputs.len() as u64);
            let uniform = if shape == "slowest" { " --uniform" } else { "" };
            let arguments =
                format!("gen {kind} --shape {shape} --size {size}{queries}{uniform} --seed {seed}");
            inputs.push((arguments, 1 + u64::from(size) / 10_000));
        }
    }
    inputs
}

/// Also gives the number of inputs before it.
fn first_failure(
    inputs: &[(String, u64)],
    solution: &mut Solution<'_>,
) -> Outcome<Option<(usize, Failed)>> {
    let progress = Progress::new("trying", inputs.iter().map(|(_, work)| work).sum());
    for (passed, (arguments, work)) in inputs.iter().enumerate() {
        let options = Gen::try_parse_from(arguments.split(' ')).map_err(Failure::new)?;
        let case = generate::with_input(&options, |kind, lists, queries, trips| {
            Ok(Case { kind, lists: Rc::new(lists), trips: trips.take(queries as usize).collect() })
        })?;
        if let Some(fault) = solution.fault_on(&case)? {
            return Ok(Some((passed, Failed { case, fault })));
        }
        progress.advance(*work);
    }
    Ok(None)
}

fn open(path: &Path, options: &Stress) -> Outcome<(Name, Destination)> {
    if options.command.iter().any(|word| is_same_file(word, path).unwrap_or(false)) {
        return Err(Name::new(path).failure("the command names this file; choose another for -o"));
    }
    Ok((Name::new(path), Destination::open(path, None)?))
}

/// Writes a case where the user said. Else one that is too large to print goes to a new file.
fn keep(case: &Case, file: Option<(Name, Destination)>) -> Outcome<Option<Name>> {
    let (name, destination) = match file {
        Some(file) => file,
        None if case.is_small() => return Ok(None),
        None => {
            let new = tempfile::Builder::new().prefix("farwalk-").suffix(".in").tempfile();
            let (_, path) = new.and_then(|new| Ok(new.keep()?)).map_err(Failure::new)?;
            (Name::new(&path), Destination::open(&path, None)?)
        }
    };
    destination.write(|text| case.write(text)).map(|()| Some(name))
}

/// The status is the verdict, whether or not anyone reads this.
fn say(text: &str) -> Outcome {
    match io::stdout().write_all(text.as_bytes()).map_err(Failure::of_output) {
        Err(Failure::ClosedPipe) => Ok(()),
        said => said,
    }
}
