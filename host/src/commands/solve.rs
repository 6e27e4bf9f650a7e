//! `farwalk portals` and `farwalk maze`.

mod trail;

use std::io::{self, IsTerminal, Write};

use farwalk_core::wire::MapInfo;
use farwalk_core::{Index, Kind, Queries, Trip};

use crate::args::{Map, Solve};
use crate::device::Device;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::judge::Judge;
use crate::memory::Pages;
use crate::output::{self, Text};
use crate::progress::Progress;
use crate::relay;

pub fn run(kind: Kind, map: &Map, options: &Solve) -> Outcome {
    let device = Device::open(&options.port)?;
    // With a device too, the map is built here first, so that its faults get their lines.
    let mut arena = Pages::default();
    let (mut input, index) = Input::contest(kind, map, &mut arena)?;
    let judge = options.expect.as_deref().map(Judge::open).transpose()?;

    match (device, options.trail) {
        (Some(mut device), _) => {
            let map = device.load(&index)?;
            on_device(input, device, &map, judge)
        }
        (None, Some(len)) => trail::print(&mut input, &index, len).and_then(|()| input.finish()),
        (None, None) => on_host(input, &index, judge),
    }
}

pub fn on_host(mut input: Input, index: &Index<'_>, mut judge: Option<Judge>) -> Outcome {
    relay::run(
        |batch: &mut Batch| batch.read(&mut input),
        |batch, text| {
            batch.answer(text, |queries, answers| {
                index.answer(queries, answers).map_err(Failure::new)
            })
        },
        |lines| deliver(lines, &mut judge),
    )?;
    finish(input, judge)
}

pub fn on_device(
    mut input: Input,
    mut device: Device,
    map: &MapInfo,
    mut judge: Option<Judge>,
) -> Outcome {
    // Answers that scroll by on the terminal show the progress themselves.
    let is_quiet = judge.is_some() || !io::stdout().is_terminal();
    let count = input.expected_count().filter(|_| is_quiet);
    let bar = Progress::new("answering", count.unwrap_or(0));
    let (mut batch, mut text) = (Batch::default(), Text::default());
    loop {
        let more = batch.read(&mut input);
        for queries in batch.chunks() {
            let answers = &mut [0; CHUNK][..queries.len()];
            device.answer(map, queries, answers)?;
            bar.advance(answers.len() as u64);
            text.clear();
            text.extend(answers.iter().map(|&place| (place.into(), b'\n')));
            deliver(text.as_bytes(), &mut judge)?;
        }
        if !more? {
            drop(bar);
            return finish(input, judge);
        }
    }
}

fn deliver(lines: &[u8], judge: &mut Option<Judge>) -> Outcome {
    let Some(judge) = judge else { return output::write(lines) };
    judge.compare(str::from_utf8(lines).expect("answers are ASCII"))
}

fn finish(input: Input, judge: Option<Judge>) -> Outcome {
    input.finish()?;
    let Some(judge) = judge else { return Ok(()) };
    let count = judge.finish()?;
    output::print(|output| writeln!(output, "all answers are right: {count} of {count}"))
}

/// How many queries are answered at a time.
const CHUNK: usize = 256;

/// The queries that one read completes, so the input's buffer bounds its size.
#[derive(Default)]
struct Batch {
    trips: Vec<Trip>,
    steps: Vec<u64>,
}

impl Batch {
    /// Says whether more are to come.
    fn read(&mut self, input: &mut Input) -> Outcome<bool> {
        self.trips.clear();
        self.steps.clear();
        input.read_once(|queries| match queries {
            Queries::Portals(trips) => self.trips.extend_from_slice(trips),
            Queries::Maze(steps) => self.steps.extend_from_slice(steps),
        })
    }

    fn chunks(&self) -> impl Iterator<Item = Queries<'_>> {
        let trips = self.trips.chunks(CHUNK).map(Queries::Portals);
        trips.chain(self.steps.chunks(CHUNK).map(Queries::Maze))
    }

    fn answer(
        &self,
        text: &mut Text,
        answer: impl Fn(Queries<'_>, &mut [u32]) -> Outcome,
    ) -> Outcome {
        self.chunks().try_for_each(|queries| {
            let answers = &mut [0; CHUNK][..queries.len()];
            answer(queries, answers)?;
            text.extend(answers.iter().map(|&place| (place.into(), b'\n')));
            Ok(())
        })
    }
}
