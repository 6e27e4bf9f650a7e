//! Prints the answers to all queries, on two cores where that pays.
//!
//! Two runners take turns. Each reads a buffer's worth of queries and passes the input on, answers
//! them while the other reads, and prints when it is passed the output. So the answers keep their
//! order, and none waits for later input.

use std::io::{self, Stdout, Write};
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{process, thread};

use embedded_io_adapters::std::FromStd;
use farwalk_core::{Index, Kind, Queries, Trip, text};

use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output;

/// With fewer, the second core has barely woken and warmed its cache when they are done.
const MANY_QUERIES: u64 = 100_000;

pub fn answer_all(input: Input, index: &Index<'_>) -> Outcome {
    let pays = input.expected_count().is_some_and(|count| count >= MANY_QUERIES)
        && thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    let ([inputs, their_inputs], [outputs, their_outputs]) = (Baton::pair(), Baton::pair());
    thread::scope(|scope| {
        let theirs = || run(index, their_inputs, their_outputs);
        let Some(Ok(other)) = pays.then(|| thread::Builder::new().spawn_scoped(scope, theirs))
        else {
            return input.answer_all(index, &mut output::open());
        };
        inputs.pass(input);
        outputs.pass(io::stdout());
        let ours = run(index, inputs, outputs);
        ours.and(other.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// The runner that meets the end of the queries, or a fault, ends the other's run too.
fn run(index: &Index<'_>, inputs: Baton<Input>, outputs: Baton<Stdout>) -> Outcome {
    let mut leg = Leg::default();
    while let Some(mut input) = inputs.take() {
        let last = match input.read_once(|queries| leg.add(queries)) {
            Ok(true) => {
                inputs.pass(input);
                None
            }
            ended => Some(ended.map(|_| input)),
        };
        let lines = leg.answer(index)?;
        let Some(mut output) = outputs.take() else { break };
        if let Err(error) = output.write_all(lines).and_then(|()| output.flush()) {
            // The other runner may be waiting for input that never comes.
            process::exit(Failure::of_output(error).report().into());
        }
        match last {
            Some(input) => return input?.expect_end(),
            None => outputs.pass(output),
        }
    }
    Ok(())
}

/// What one runner works on in one turn. The input's buffer bounds its size.
#[derive(Default)]
struct Leg {
    trips: Vec<Trip>,
    steps: Vec<u64>,
    answers: Vec<u32>,
    lines: Vec<u8>,
}

impl Leg {
    fn add(&mut self, queries: Queries<'_>) -> Outcome {
        match queries {
            Queries::Portals(trips) => self.trips.extend_from_slice(trips),
            Queries::Maze(steps) => self.steps.extend_from_slice(steps),
        }
        Ok(())
    }

    /// Answers the queries that were added since the last call.
    fn answer(&mut self, index: &Index<'_>) -> Outcome<&[u8]> {
        let queries = match index.kind() {
            Kind::Portals => Queries::Portals(&self.trips),
            Kind::Maze => Queries::Maze(&self.steps),
        };
        self.answers.resize(queries.len(), 0);
        index.answer(queries, &mut self.answers).map_err(Failure::new)?;
        self.trips.clear();
        self.steps.clear();
        self.lines.clear();
        text::write_answers(&self.answers, FromStd::new(&mut self.lines)).map_err(Failure::new)?;
        Ok(&self.lines)
    }
}

/// One runner's hold on something that the two have in turn.
struct Baton<T> {
    to_other: SyncSender<T>,
    from_other: Receiver<T>,
}

impl<T> Baton<T> {
    fn pair() -> [Self; 2] {
        let ((to_first, from_second), (to_second, from_first)) = (sync_channel(1), sync_channel(1));
        [
            Self { to_other: to_second, from_other: from_second },
            Self { to_other: to_first, from_other: from_first },
        ]
    }

    fn pass(&self, thing: T) {
        // If the other has ended, the next `take` says so.
        let _ = self.to_other.send(thing);
    }

    /// Waits for it, unless the other runner has ended.
    fn take(&self) -> Option<T> {
        self.from_other.recv().ok()
    }
}
