//! Has a device answer, whatever the question.

use std::io::{self, IsTerminal};

use farwalk_core::wire::{MapInfo, Watch};
use farwalk_core::{Error, Fate, Queries, Query};

use super::session::{Device, then_show};
use crate::args::{Asking, Places, Question};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use crate::solve::batch::{Batch, CHUNK};
use crate::solve::delivery::Delivery;
use crate::solve::input::Input;
use crate::solve::output::{self, Text};

pub fn on_device(mut input: Input, mut device: Device, map: &MapInfo, asking: &Asking) -> Outcome {
    let question = match asking.question() {
        Question::Place => Question::Place,
        Question::Trail(len) => Question::Trail(len),
        Question::Visits(places) => Question::Visits(watch(&mut device, map, &places, "--visits")?),
        Question::Until(places) => Question::Until(watch(&mut device, map, &places, "--until")?),
        Question::Fate => Question::Fate,
    };
    let mut delivery = Delivery::open(asking)?;
    let each = if let Question::Trail(len) = question { len } else { 1 };
    // Answers that scroll by on the terminal show the progress themselves.
    let do_answers_show = asking.expect.is_none() && io::stdout().is_terminal();
    let bar = match input.expected_count() {
        _ if do_answers_show => Progress::new("answering", 0),
        Some(count) => Progress::new("answering", count.saturating_mul(each)),
        None => Progress::counting("answering"),
    };
    let (mut batch, mut text) = (Batch::default(), Text::default());
    loop {
        let more = input.read(&mut batch);
        for queries in batch.chunks() {
            text.clear();
            answer(&mut device, map, &question, queries, &mut text, &bar)?;
            delivery.take(queries, text.as_bytes())?;
        }
        if !more? {
            drop(bar);
            return delivery.finish();
        }
    }
}

fn watch(device: &mut Device, map: &MapInfo, places: &Places, option: &str) -> Outcome<Watch> {
    // The device would say the same, but a range may name billions of places before it is sent.
    if let Some(place) = places.iter().find(|place| !(1..=map.places).contains(place)) {
        let error = Error::NoSuchPlace { kind: map.kind, place, places: map.places };
        return Err(Failure::new(format_args!("{option}: {error}")));
    }
    let bar = Progress::new("watching", places.iter().count() as u64);
    let places = places.iter().inspect(|_| bar.advance(1)).chain(then_show(&bar, "counting"));
    device.call(|client| client.watch(map, places))
}

/// Writes a line for each query.
fn answer(
    device: &mut Device,
    map: &MapInfo,
    question: &Question<Watch>,
    queries: Queries<'_>,
    text: &mut Text,
    bar: &Progress,
) -> Outcome {
    let len = queries.len();
    match question {
        Question::Place => {
            let places = &mut [0; CHUNK][..len];
            device.call(|client| client.answer(map, queries, places))?;
            text.numbers(places);
        }
        Question::Visits(watch) => {
            let visits = &mut [0; CHUNK][..len];
            device.call(|client| client.visits(watch, queries, visits))?;
            text.numbers(visits);
        }
        Question::Until(watch) => {
            let untils = &mut [None; CHUNK][..len];
            device.call(|client| client.until(watch, queries, untils))?;
            text.untils(untils);
        }
        Question::Fate => {
            let fates = &mut [Fate::default(); CHUNK][..len];
            device.call(|client| client.fates(map, queries, fates))?;
            fates.iter().for_each(|&fate| text.fate(fate));
        }
        &Question::Trail(places) => {
            let mut print = |query| print_trail(device, map, query, places, bar);
            return match queries {
                Queries::Portals(trips) => trips.iter().try_for_each(|&trip| print(trip.into())),
                Queries::Maze(steps) => steps.iter().try_for_each(|&steps| print(steps.into())),
            };
        }
    }
    bar.advance(len as u64);
    Ok(())
}

/// A line may be too long to hold, so it is printed as it arrives.
fn print_trail(
    device: &mut Device,
    map: &MapInfo,
    mut query: Query,
    mut left: u64,
    bar: &Progress,
) -> Outcome {
    while left > 0 {
        let (places, mut text) =
            (&mut [0; CHUNK][..left.min(CHUNK as u64) as usize], Text::default());
        query = device.call(|client| client.trail(map, query, places))?;
        text.extend(places.iter().map(|&place| (place.into(), b' ')));
        left -= places.len() as u64;
        if left == 0 {
            text.end_line();
        }
        output::write(text.as_bytes())?;
        bar.advance(places.len() as u64);
    }
    Ok(())
}
