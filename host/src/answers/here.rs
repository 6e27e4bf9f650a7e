//! Answers on this machine, whatever the question.

use farwalk_core::{Error, Index, Queries};

use super::batch::{Batch, CHUNK};
use super::delivery::Delivery;
use super::trail;
use crate::args::Asking;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::Text;
use crate::relay;

pub fn on_host(mut input: Input, index: &Index<'_>, asking: &Asking) -> Outcome {
    if let Some(len) = asking.trail {
        return trail::print(&mut input, index, len).and_then(|()| input.finish());
    }
    answer_each(input, asking, |queries, text| {
        let places = &mut [0; CHUNK][..queries.len()];
        index.answer(queries, places)?;
        text.extend(places.iter().map(|&place| (place.into(), b'\n')));
        Ok(())
    })
}

/// `answer` gets up to [`CHUNK`] queries at a time, and writes a line for each.
fn answer_each(
    mut input: Input,
    asking: &Asking,
    answer: impl Fn(Queries<'_>, &mut Text) -> Result<(), Error> + Sync,
) -> Outcome {
    let mut delivery = Delivery::open(asking)?;
    relay::run(
        |batch: &mut Batch| batch.read(&mut input),
        |batch, text| {
            batch.chunks().try_for_each(|chunk| answer(chunk, text)).map_err(Failure::new)
        },
        |lines| delivery.take(lines),
    )?;
    delivery.finish(input)
}
