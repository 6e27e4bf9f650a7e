//! What `farwalk stress` says. Each public function returns whole lines.

use farwalk_core::contest::Subtask;
use farwalk_core::{Kind, Trip};

use super::case::Case;
use super::fault::{FailedCase, Fault, Overrun};
use super::search::{Score, Scoreboard, Verdict};
use super::shrink::Shrunk;
use super::solution::{Repeats, Solution};
use crate::contest::input::{self, QueryLine};
use crate::contest::shapes::Shape;
use crate::failure::{Failure, Name, Outcome};

/// The most moves that are shown one by one.
const LONGEST_ROUTE: u64 = 60;

pub fn all_passed(limits: &Subtask, inputs: usize) -> String {
    let shapes = Shape::legal_in(limits).len();
    let size = limits.max_size;
    let moves = match limits.max_moves {
        moves if moves == 10_u64.pow(moves.ilog10()) => format!("10^{}", moves.ilog10()),
        moves => moves.to_string(),
    };
    let most = match limits.kind {
        Kind::Portals => format!("{size} slots and {moves} moves"),
        Kind::Maze => format!("{size} rooms and {moves} steps"),
    };
    format!("all answers are right: {inputs} inputs of {shapes} shapes, with up to {most}\n")
}

/// A line for each subtask.
pub fn verdicts(scoreboard: &Scoreboard, solution: &Solution<'_>) -> String {
    let measure = if solution.supervisor.tells_cpu_time() { "of CPU time" } else { "on the clock" };
    let line = |Score { subtask, verdict }: &Score| {
        let verdict = match verdict {
            Verdict::Passing { inputs, longest } => {
                let seconds = longest.as_secs_f64();
                format!("passed {inputs} inputs, the longest in {seconds:.3}s {measure}")
            }
            Verdict::Failed { how, .. } => how.clone(),
        };
        format!("subtask {}: {verdict}\n", subtask.number)
    };
    scoreboard.scores.iter().map(line).collect()
}

/// The shrunk case, which is in `file` if that is given, and what the solution does on it.
pub fn failure(
    shrunk: &Shrunk,
    repeats: &Repeats,
    file: Option<&Name>,
    solution: &Solution<'_>,
) -> Outcome<String> {
    let FailedCase { case, fault } = &*shrunk.failed;
    let size = size(case);
    let file = file.map(|name| format!(", in {name}")).unwrap_or_default();
    let symptom = symptom(fault, solution);
    let frequency = frequency(fault, repeats);

    // A command that cannot answer even the least input is most likely broken.
    if case.is_least() && !repeats.is_flaky() && !matches!(fault, Fault::WrongAnswer(_)) {
        return Ok(format!(
            "it fails even on the least input, of {size}{file}\n{symptom}{frequency}"
        ));
    }

    let mut text = format!("shrunk to {size}{file}\n");
    if repeats.is_flaky() {
        text += "smaller inputs may have passed by chance, so shrinking may have stopped early\n";
    } else if shrunk.is_out_of_time {
        text += "the time for shrinking ran out, so a smaller input may fail too\n";
    } else if !case.is_small() {
        text += "this failure needs size: it went away on each smaller input that was tried\n";
    }
    if case.is_small() {
        let mut input = Vec::new();
        case.write(&mut input).map_err(Failure::new)?;
        text += &quoted(String::from_utf8_lossy(&input).lines());
    }
    Ok(text + &symptom + &right_answer(&shrunk.failed)? + &frequency)
}

fn size(Case { kind, map, trips }: &Case) -> String {
    let counted = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
    let queries = counted(trips.len(), "query", "queries");
    match kind {
        Kind::Portals => {
            let cities = counted(map.places() as usize, "city", "cities");
            let slots = counted(map.len(), "slot", "slots");
            format!("{cities}, {slots} and {queries}")
        }
        Kind::Maze => format!("{} rooms and {queries}", map.places()),
    }
}

fn symptom(fault: &Fault, solution: &Solution<'_>) -> String {
    match fault {
        Fault::WrongAnswer(mistake) => format!("{}\n", mistake.message),
        Fault::NoOutput => {
            "it printed nothing; the answers must go to standard output\n".to_owned()
        }
        Fault::TooMuchOutput => "it printed far more than the answers take\n".to_owned(),
        Fault::Crash { status, stderr } => {
            let mut text = format!("it ended with {status}\n");
            text += &quoted(stderr.lines().iter().map(String::as_str));
            for note in solution.supervisor.notes_on_limits() {
                text += &format!("{note}\n");
            }
            text
        }
        Fault::TimeOut(Overrun::CpuTime(limit)) => {
            format!("it had not ended after {limit:?} of CPU time\n")
        }
        Fault::TimeOut(Overrun::Waiting(limit)) => {
            format!("it had not ended after {limit:?} on the clock, the most that it may wait\n")
        }
        Fault::TimeOut(Overrun::Clock(limit)) => {
            format!("it had not ended after {limit:?} on the clock; CPU time is not known here\n")
        }
    }
}

fn frequency(fault: &Fault, repeats: &Repeats) -> String {
    let Repeats { runs, failures } = repeats;
    if !repeats.is_flaky() {
        return format!("this failure came again in each of {runs} more runs\n");
    }
    let how_often = format!("it came again in only {failures} of {runs} more runs");
    match fault {
        // Even a deterministic solution takes a little more or less time from run to run.
        Fault::TimeOut(_) => format!("this time-out is borderline or flaky: {how_often}\n"),
        _ => format!("this failure is flaky: {how_often}\n"),
    }
}

/// The right answer to the query at fault, if that is known, and the route to it, if that is short.
fn right_answer(failed: &FailedCase) -> Outcome<String> {
    let case = &failed.case;
    // The message of a wrong answer holds the right one already.
    if let Some(query) = failed.wrong_query() {
        return route(case, case.trips[query]);
    }
    let [trip] = case.trips[..] else { return Ok(String::new()) };
    let query = QueryLine(input::query(case.kind, trip));
    let answer = trail(case, trip, 1)?[0];
    Ok(format!("query 1 ({query}): the right answer is {answer}\n{}", route(case, trip)?))
}

/// A line for each move of a trip, unless there are too many.
fn route(case: &Case, trip: Trip) -> Outcome<String> {
    let mut text = String::new();
    if trip.moves > LONGEST_ROUTE {
        return Ok(text);
    }
    let places = trail(case, Trip { moves: 0, ..trip }, trip.moves as usize + 1)?;
    let lists: Vec<&[u32]> = case.map.iter().collect();
    for (moves_done, pair) in (0..).zip(places.windows(2)) {
        let (from, to) = (pair[0], pair[1]);
        let list = lists[from as usize - 1];
        let len = list.len() as u64;
        text += &match case.kind {
            Kind::Portals => {
                let day = trip.day + moves_done;
                let slot = format!("{day} mod {len} = {}", day % len);
                format!("    day {day}: city {from} -> {to}, by target number {slot}\n")
            }
            Kind::Maze => {
                let step = moves_done + 1;
                let exit = 1 + list.iter().take_while(|&&room| room + 1 != to).count();
                format!(
                    "    step {step}: room {from} -> {to}, pointer now on exit {exit} of {len}\n"
                )
            }
        };
    }
    Ok(text)
}

/// `len` places of a walk, counted from 1: the one where the trip ends, and those after it.
fn trail(case: &Case, trip: Trip, len: usize) -> Outcome<Vec<u32>> {
    case.ask(|index| Ok(index.trail(input::query(case.kind, trip))?.take(len).collect()))
}

/// Indents lines, and escapes what a terminal would act on.
fn quoted<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    // `Name::new` does the escaping.
    lines.map(|line| format!("    {}\n", Name::new(line.replace('\t', "    ")))).collect()
}
