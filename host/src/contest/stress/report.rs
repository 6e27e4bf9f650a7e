//! What `farwalk stress` says.

use farwalk_core::{Kind, Trip};

use super::process::Fault;
use super::shrink::Shrunk;
use super::solution::{Case, Failed};
use crate::contest::case::{self, Line};
use crate::contest::{Limits, shapes};
use crate::failure::{Failure, Name, Outcome};

/// The most moves that are shown one by one.
const LONGEST_ROUTE: u64 = 60;
const LINES_OF_STDERR: usize = 10;

pub fn passed(kind: Kind, inputs: usize) -> String {
    let (shapes, Limits { size, moves }) = (shapes::legal(kind).len(), Limits::of(kind));
    let (parts, steps) = if kind == Kind::Maze { ("rooms", "steps") } else { ("slots", "moves") };
    let most = format!("{size} {parts} and 10^{} {steps}", moves.ilog10());
    format!("all answers are right: {inputs} inputs of {shapes} shapes, with up to {most}\n")
}

pub fn found(fault: &Fault, passed: usize, arguments: &str) -> String {
    let fault = match fault {
        Fault::Wrong(_) => "a wrong answer",
        Fault::Crash { .. } => "a crash",
        Fault::TimeOut(_) => "a time-out",
        Fault::Flood => "too much output",
    };
    format!("{fault} on input {}: farwalk {arguments}\n", passed + 1)
}

pub fn shrunk(Shrunk { failed, is_out_of_time }: &Shrunk, file: Option<&Name>) -> Outcome<String> {
    let Failed { case, fault } = &**failed;
    let file = file.map(|name| format!(", in {name}")).unwrap_or_default();
    let mut text = format!("shrunk to {}{file}\n", size(case));
    if *is_out_of_time {
        text += "the time for shrinking ran out, so a smaller input may fail too\n";
    } else if !case.is_small() {
        text += "this failure needs size: it went away on each smaller input that was tried\n";
    }
    if case.is_small() {
        let mut input = Vec::new();
        case.write(&mut input).map_err(Failure::new)?;
        text += &quoted(&input, usize::MAX);
    }
    text += &match fault {
        Fault::Wrong(mistake) => format!("{}\n", mistake.how),
        Fault::Crash { status, last_words } => {
            format!("it ended with {status}\n{}", quoted(last_words, LINES_OF_STDERR))
        }
        Fault::TimeOut(limit) => format!("it had not ended after {limit:?}\n"),
        Fault::Flood => "it printed far more than the answers take\n".to_owned(),
    };
    let trip = match (failed.culprit(), &case.trips[..]) {
        (Some(query), trips) => trips[query],
        (None, &[trip]) => {
            let (query, right) = (Line(case::query(case.kind, trip)), trail(case, trip, 1)?[0]);
            text += &format!("query 1 ({query}): the right answer is {right}\n");
            trip
        }
        _ => return Ok(text),
    };
    Ok(if trip.moves <= LONGEST_ROUTE { text + &route(case, trip)? } else { text })
}

fn size(Case { kind, lists, trips }: &Case) -> String {
    let counted = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
    let (places, slots) = (lists.places() as usize, counted(lists.len(), "slot", "slots"));
    let queries = counted(trips.len(), "query", "queries");
    match kind {
        Kind::Portals => format!("{}, {slots} and {queries}", counted(places, "city", "cities")),
        Kind::Maze => format!("{places} rooms and {queries}"),
    }
}

/// A line for each move of a trip.
fn route(case: &Case, trip: Trip) -> Outcome<String> {
    let places = trail(case, Trip { moves: 0, ..trip }, trip.moves as usize + 1)?;
    let lists: Vec<&[u32]> = case.lists.iter().collect();
    let line = |(done, (&from, &to)): (u64, (&u32, &u32))| {
        let list = lists[from as usize - 1];
        let (len, day, step) = (list.len() as u64, trip.day + done, done + 1);
        if case.kind == Kind::Portals {
            let slot = format!("{day} mod {len} = {}", day % len);
            format!("    day {day}: city {from} -> {to}, by target number {slot}\n")
        } else {
            let exit = 1 + list.iter().take_while(|&&room| room + 1 != to).count();
            format!("    step {step}: room {from} -> {to}, pointer now on exit {exit} of {len}\n")
        }
    };
    Ok((0..).zip(places.iter().zip(&places[1..])).map(line).collect())
}

/// The place where a trip ends, and those after it.
fn trail(case: &Case, trip: Trip, len: usize) -> Outcome<Vec<u32>> {
    case.ask(|index| Ok(index.trail(case::query(case.kind, trip))?.take(len).collect()))
}

/// The last lines of a text, indented, and harmless to a terminal.
fn quoted(text: &[u8], most: usize) -> String {
    let text = String::from_utf8_lossy(text).replace('\t', "    ");
    let lines = text.lines().skip(text.lines().count().saturating_sub(most));
    lines.map(|line| format!("    {}\n", Name::new(line))).collect()
}
