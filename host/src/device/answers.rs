//! Answers an input's queries from the map that a device holds.

use std::io::{self, IsTerminal};

use farwalk_core::wire::{MapInfo, Watch};
use farwalk_core::{Error, Fate, Queries, Query};

use super::session::Device;
use crate::args::{Asking, Places};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use crate::solve::batch::{self, Batch, CHUNK};
use crate::solve::delivery::Delivery;
use crate::solve::input::Input;
use crate::solve::lines::Lines;
use crate::solve::output;
use crate::solve::question::{Answerer, Question};

pub fn on_device(input: Input, device: Device, map: MapInfo, asking: &Asking) -> Outcome {
    let mut remote = RemoteMap { device, map };
    if let Some(len) = asking.trail {
        let bar = progress_bar(&input, asking);
        return for_each_chunk(input, |queries| {
            batch::each(queries).try_for_each(|query| remote.print_trail(query, len, &bar))
        });
    }

    let question = Question::prepare(asking, &mut remote)?;
    let mut delivery = Delivery::open(asking)?;
    let mut lines = Lines::default();
    let bar = progress_bar(&input, asking);
    for_each_chunk(input, |queries| {
        lines.clear();
        question.answer(&mut remote, queries, &mut lines)?;
        bar.advance(queries.len() as u64);
        delivery.take(queries, lines.as_bytes())
    })?;
    drop(bar);
    delivery.finish()
}

/// Hands all queries to `answer`, at most [`CHUNK`] at a time. A fault of the input is reported
/// after the queries before it.
fn for_each_chunk(mut input: Input, mut answer: impl FnMut(Queries<'_>) -> Outcome) -> Outcome {
    let mut batch = Batch::default();
    loop {
        let has_more = input.read(&mut batch);
        batch.chunks().try_for_each(&mut answer)?;
        if !has_more? {
            return Ok(());
        }
    }
}

/// A bar that counts answers, or the places of trails.
fn progress_bar(input: &Input, asking: &Asking) -> Progress {
    // Answers that scroll by on the terminal show the progress themselves. `--expect` prints none.
    if asking.expect.is_none() && io::stdout().is_terminal() {
        return Progress::hidden();
    }
    match input.expected_count() {
        Some(count) => Progress::new("answering", count.saturating_mul(asking.trail.unwrap_or(1))),
        None => Progress::counting("answering"),
    }
}

/// A map that a device holds.
struct RemoteMap {
    device: Device,
    map: MapInfo,
}

impl RemoteMap {
    /// Prints a line of `len` places as they arrive, since it may be too long to hold.
    fn print_trail(&mut self, mut query: Query, len: u64, bar: &Progress) -> Outcome {
        let mut lines = Lines::default();
        let mut left = len;
        while left > 0 {
            let part_len = left.min(CHUNK as u64);
            let places = &mut [0; CHUNK][..part_len as usize];
            left -= part_len;
            if left > 0 {
                // `trail` returns the query whose trail is the rest of this one.
                query = self.device.call(|client| client.trail(&self.map, query, places))?;
            } else {
                self.device.call(|client| client.trail_end(&self.map, query, places))?;
            }
            lines.clear();
            lines.push_trail(places, left == 0);
            output::write(lines.as_bytes())?;
            bar.advance(part_len);
        }
        Ok(())
    }
}

impl Answerer for RemoteMap {
    type Tally = Watch;

    fn watch(&mut self, places: &Places, option: &str) -> Outcome<Watch> {
        let MapInfo { kind, places: count, .. } = self.map;
        // The device checks the places too. But a range may name billions of them, and the code
        // below would count them all before it sends any.
        if let Some(place) = places.iter().find(|place| !(1..=count).contains(place)) {
            let error = Error::NoSuchPlace { kind, place, places: count };
            return Err(Failure::new(format_args!("{option}: {error}")));
        }
        let bar = Progress::new("watching", places.iter().count() as u64);
        self.device.call(|client| client.watch(&self.map, bar.follow(places.iter(), "counting")))
    }

    fn ends(&mut self, queries: Queries<'_>, places: &mut [u32]) -> Outcome {
        self.device.call(|client| client.answer(&self.map, queries, places))
    }

    fn visits(&mut self, watch: &Watch, queries: Queries<'_>, visits: &mut [u64]) -> Outcome {
        self.device.call(|client| client.visits(watch, queries, visits))
    }

    fn waits(&mut self, watch: &Watch, queries: Queries<'_>, waits: &mut [Option<u64>]) -> Outcome {
        self.device.call(|client| client.until(watch, queries, waits))
    }

    fn fates(&mut self, queries: Queries<'_>, fates: &mut [Fate]) -> Outcome {
        self.device.call(|client| client.fates(&self.map, queries, fates))
    }
}
