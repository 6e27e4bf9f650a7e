//! Answers on this machine, whatever the question.

use farwalk_core::{Error, Index, Queries, Storage, Tally};

use super::batch::{Batch, CHUNK};
use super::delivery::Delivery;
use super::input::Input;
use super::memory::Pages;
use super::output::Text;
use super::relay::{self, Jobs};
use super::trail;
use crate::args::{Asking, Places, Question};
use crate::failure::{Failure, Outcome};

pub fn on_host(
    input: Input,
    index: Index<'static, impl Storage + Send + Sync + 'static>,
    asking: &Asking,
) -> Outcome {
    match asking.question() {
        Question::Place => answer_each(input, asking, move |queries, text| {
            let places = &mut [0; CHUNK][..queries.len()];
            index.answer(queries, places).map(|()| text.numbers(places))
        }),
        Question::Trail(len) => trail::print(input, index, len),
        Question::Visits(places) => {
            let tally = tally(&index, &places, "--visits")?;
            answer_each(input, asking, move |queries, text| {
                let visits = &mut [0; CHUNK][..queries.len()];
                tally.visits_of_each(&index, queries, visits).map(|()| text.numbers(visits))
            })
        }
        Question::Until(places) => {
            let tally = tally(&index, &places, "--until")?;
            answer_each(input, asking, move |queries, text| {
                let untils = &mut [None; CHUNK][..queries.len()];
                tally.until_of_each(&index, queries, untils).map(|()| text.untils(untils))
            })
        }
        Question::Fate => answer_each(input, asking, move |queries, text| {
            let mut write = |fate: Result<_, _>| fate.map(|fate| text.fate(fate));
            match queries {
                Queries::Portals(trips) => trips.iter().try_for_each(|&it| write(index.fate(it))),
                Queries::Maze(steps) => steps.iter().try_for_each(|&it| write(index.fate(it))),
            }
        }),
    }
}

/// `answer` gets up to [`CHUNK`] queries at a time, and writes a line for each.
fn answer_each(
    input: Input,
    asking: &Asking,
    answer: impl Fn(Queries<'_>, &mut Text) -> Result<(), Error> + Send + Sync + 'static,
) -> Outcome {
    let work = move |batch: &Batch, text: &mut Text| {
        batch.chunks().try_for_each(|chunk| answer(chunk, text)).map_err(Failure::new)
    };
    relay::run(input, work, Delivery::open(asking)?)?.finish()
}

impl Jobs for Input {
    type Job = Batch;

    fn next(&mut self, batch: &mut Batch) -> Outcome<bool> {
        self.read(batch)
    }

    fn may_wait(&self) -> bool {
        !self.source.is_file
    }
}

fn tally(index: &Index<'_, impl Storage>, places: &Places, option: &str) -> Outcome<Tally<Pages>> {
    let mut tally = Tally::new(Pages::default());
    match tally.prepare(index, places.iter()) {
        Ok(()) => Ok(tally),
        Err(error) => Err(Failure::new(format_args!("{option}: {error}"))),
    }
}
