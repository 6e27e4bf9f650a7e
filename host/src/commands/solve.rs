//! `farwalk portals` and `farwalk maze`.

use std::io::{self, IsTerminal, Write};

use farwalk_core::text::QueryParser;
use farwalk_core::wire::MapInfo;
use farwalk_core::{Index, Kind, Queries};

use crate::args::{Map, Solve};
use crate::device::Device;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::judge::Judge;
use crate::memory::Pages;
use crate::output::{self, Output};
use crate::progress::Progress;
use crate::relay;

pub fn run(kind: Kind, map: &Map, options: &Solve) -> Outcome {
    let device = Device::open(&options.port)?;
    // With a device too, the map is built here first, so that its faults get their lines.
    let mut arena = Pages::default();
    let (input, index) = Input::with_map(kind, map, &mut arena)?;
    let judge = options.expect.as_deref().map(Judge::open).transpose()?;

    match (device, judge, options.trail) {
        (Some(mut device), judge, _) => {
            let map = device.load(&index)?;
            on_device(input, device, &map, judge)
        }
        (None, None, None) => relay::answer_all(input, &index),
        (None, None, Some(len)) => input.for_each_batch(&mut output::open(), |queries, output| {
            print_trails(&index, queries, len, output)
        }),
        (None, judge, _) => deliver(input, judge, |queries, answers| {
            index.answer(queries, answers).map_err(Failure::new)
        }),
    }
}

pub fn on_device(input: Input, mut device: Device, map: &MapInfo, judge: Option<Judge>) -> Outcome {
    // Answers that scroll by on the terminal show the progress themselves.
    let is_quiet = judge.is_some() || !io::stdout().is_terminal();
    let count = input.expected_count().filter(|_| is_quiet);
    let bar = Progress::new("answering", count.unwrap_or(0));
    deliver(input, judge, move |queries, answers| {
        device.answer(map, queries, answers).map(|()| bar.advance(answers.len() as u64))
    })
}

/// Prints the answers, or has the judge compare them.
fn deliver(
    input: Input,
    mut judge: Option<Judge>,
    mut answer: impl FnMut(Queries<'_>, &mut [u32]) -> Outcome,
) -> Outcome {
    let mut answers = [0; QueryParser::MAX_BATCH];
    input.for_each_batch(&mut output::open(), |queries, output| {
        let answers = &mut answers[..queries.len()];
        answer(queries, answers)?;
        answers.iter().try_for_each(|&answer| match &mut judge {
            Some(judge) => judge.compare(answer),
            None => writeln!(output, "{answer}").map_err(Failure::of_output),
        })
    })?;
    drop(answer);
    let Some(judge) = judge else { return Ok(()) };
    let count = judge.finish()?;
    output::print(|output| writeln!(output, "all answers are right: {count} of {count}"))
}

fn print_trails(index: &Index<'_>, queries: Queries<'_>, len: u64, output: &mut Output) -> Outcome {
    let mut print = |trail: &mut dyn Iterator<Item = u32>| {
        let places = (0..len).zip(trail).map(|(_, place)| place);
        output::line(output, places).map_err(Failure::of_output)
    };
    match (index, queries) {
        (Index::Portals(portals), Queries::Portals(trips)) => trips
            .iter()
            .try_for_each(|&trip| print(&mut portals.trail(trip).map_err(Failure::new)?)),
        (Index::Maze(maze), Queries::Maze(steps)) => {
            steps.iter().try_for_each(|&steps| print(&mut maze.trail(steps)))
        }
        _ => unreachable!("the queries came with the map"),
    }
}
