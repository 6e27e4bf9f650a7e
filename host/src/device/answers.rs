//! Has a device answer.

use std::io::{self, IsTerminal};

use farwalk_core::wire::MapInfo;

use crate::args::Asking;
use crate::device::Device;
use crate::failure::Outcome;
use crate::progress::Progress;
use crate::solve::batch::{Batch, CHUNK};
use crate::solve::delivery::Delivery;
use crate::solve::input::Input;
use crate::solve::output::Text;

pub fn on_device(mut input: Input, mut device: Device, map: &MapInfo, asking: &Asking) -> Outcome {
    let mut delivery = Delivery::open(asking)?;
    // Answers that scroll by on the terminal show the progress themselves.
    let is_quiet = asking.expect.is_some() || !io::stdout().is_terminal();
    let bar = Progress::new("answering", input.expected_count().filter(|_| is_quiet).unwrap_or(0));
    let (mut batch, mut text) = (Batch::default(), Text::default());
    loop {
        let more = batch.read(&mut input);
        for queries in batch.chunks() {
            let places = &mut [0; CHUNK][..queries.len()];
            device.answer(map, queries, places)?;
            bar.advance(places.len() as u64);
            text.clear();
            text.extend(places.iter().map(|&place| (place.into(), b'\n')));
            delivery.take(queries, text.as_bytes())?;
        }
        if !more? {
            drop(bar);
            return delivery.finish(input);
        }
    }
}
