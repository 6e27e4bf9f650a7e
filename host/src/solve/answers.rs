//! Answers on this machine, whatever the question.

use farwalk_core::{Error, Fate, Index, Queries, Storage, Tally};

use super::batch::{Batch, CHUNK};
use super::delivery::Delivery;
use super::trail;
use crate::args::{Asking, Places, Question};
use crate::failure::{Failure, Outcome};
use crate::solve::input::Input;
use crate::solve::memory::Pages;
use crate::solve::output::Text;
use crate::solve::relay;

pub fn on_host(
    mut input: Input,
    index: &Index<'_, impl Storage + Send + Sync>,
    asking: &Asking,
) -> Outcome {
    match asking.question() {
        Question::Place => {
            answer_each(input, asking, &|queries, text| write_places(index, queries, text))
        }
        Question::Trail(len) => trail::print(&mut input, index, len).and_then(|()| input.finish()),
        Question::Visits(places) => {
            let tally = tally(index, &places, "--visits")?;
            answer_each(input, asking, &|queries, text| write_visits(index, &tally, queries, text))
        }
        Question::Until(places) => {
            let tally = tally(index, &places, "--until")?;
            answer_each(input, asking, &|queries, text| write_untils(index, &tally, queries, text))
        }
        Question::Fate => {
            answer_each(input, asking, &|queries, text| write_fates(index, queries, text))
        }
    }
}

/// It gets up to [`CHUNK`] queries at a time, and writes a line for each.
type Answer<'a> = dyn Fn(Queries<'_>, &mut Text) -> Result<(), Error> + Sync + 'a;

fn answer_each(mut input: Input, asking: &Asking, answer: &Answer<'_>) -> Outcome {
    let mut delivery = Delivery::open(asking)?;
    relay::run(
        |batch: &mut Batch| batch.read(&mut input),
        |batch, text| {
            batch.chunks().try_for_each(|chunk| answer(chunk, text)).map_err(Failure::new)
        },
        |batch, lines| delivery.take(batch.queries(), lines),
    )?;
    delivery.finish(input)
}

fn tally(index: &Index<'_, impl Storage>, places: &Places, option: &str) -> Outcome<Tally<Pages>> {
    let mut tally = Tally::new(Pages::default());
    match tally.prepare(index, places.iter()) {
        Ok(()) => Ok(tally),
        Err(error) => Err(Failure::new(format_args!("{option}: {error}"))),
    }
}

fn write_places(
    index: &Index<'_, impl Storage>,
    queries: Queries<'_>,
    text: &mut Text,
) -> Result<(), Error> {
    let places = &mut [0; CHUNK][..queries.len()];
    index.answer(queries, places)?;
    text.extend(places.iter().map(|&place| (place.into(), b'\n')));
    Ok(())
}

fn write_visits(
    index: &Index<'_, impl Storage>,
    tally: &Tally<Pages>,
    queries: Queries<'_>,
    text: &mut Text,
) -> Result<(), Error> {
    let visits = &mut [0; CHUNK][..queries.len()];
    tally.visits_of_each(index, queries, visits)?;
    text.extend(visits.iter().map(|&visits| (visits, b'\n')));
    Ok(())
}

fn write_untils(
    index: &Index<'_, impl Storage>,
    tally: &Tally<Pages>,
    queries: Queries<'_>,
    text: &mut Text,
) -> Result<(), Error> {
    let untils = &mut [None; CHUNK][..queries.len()];
    tally.until_of_each(index, queries, untils)?;
    for until in untils {
        match *until {
            Some(steps) => text.extend([(steps, b'\n')]),
            None => text.push(b"never\n"),
        }
    }
    Ok(())
}

fn write_fates(
    index: &Index<'_, impl Storage>,
    queries: Queries<'_>,
    text: &mut Text,
) -> Result<(), Error> {
    let mut write = |Fate { lead, cycle }| text.extend([(lead, b' '), (cycle, b'\n')]);
    match queries {
        Queries::Portals(trips) => {
            trips.iter().try_for_each(|&trip| index.fate(trip).map(&mut write))
        }
        Queries::Maze(steps) => {
            steps.iter().try_for_each(|&steps| index.fate(steps).map(&mut write))
        }
    }
}
