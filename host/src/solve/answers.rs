//! Answers an input's queries from an index on this machine, on several cores.

use farwalk_core::{Fate, Index, Queries, Storage, Tally};

use super::batch::{self, Batch};
use super::delivery::Delivery;
use super::input::Input;
use super::lines::Lines;
use super::memory::Pages;
use super::question::{Answerer, Question};
use super::relay::{self, Jobs};
use super::trail;
use crate::args::{Asking, Places};
use crate::failure::{Failure, Outcome};

pub fn on_host(
    input: Input,
    mut index: Index<'static, impl Storage + Send + Sync + 'static>,
    asking: &Asking,
) -> Outcome {
    if let Some(len) = asking.trail {
        return trail::print(input, index, len);
    }
    let question = Question::prepare(asking, &mut index)?;
    let answer = move |batch: &Batch, lines: &mut Lines| {
        // An index is only a view of its tables, so each thread can have its own copy.
        let mut index = index;
        batch.chunks().try_for_each(|queries| question.answer(&mut index, queries, lines))
    };
    relay::run(input, answer, Delivery::open(asking)?)?.finish()
}

impl Jobs for Input {
    type Job = Batch;

    fn next(&mut self, batch: &mut Batch) -> Outcome<bool> {
        self.read(batch)
    }

    fn may_block(&self) -> bool {
        !self.source.is_file
    }
}

impl<S: Storage> Answerer for Index<'_, S> {
    type Tally = Tally<Pages>;

    fn watch(&mut self, places: &Places, option: &str) -> Outcome<Self::Tally> {
        let mut tally = Tally::new(Pages::default());
        match tally.prepare(self, places.iter()) {
            Ok(()) => Ok(tally),
            Err(error) => Err(Failure::new(format_args!("{option}: {error}"))),
        }
    }

    fn ends(&mut self, queries: Queries<'_>, places: &mut [u32]) -> Outcome {
        self.answer(queries, places).map_err(Failure::new)
    }

    fn visits(&mut self, tally: &Self::Tally, queries: Queries<'_>, visits: &mut [u64]) -> Outcome {
        tally.visits_of_each(self, queries, visits).map_err(Failure::new)
    }

    fn waits(
        &mut self,
        tally: &Self::Tally,
        queries: Queries<'_>,
        waits: &mut [Option<u64>],
    ) -> Outcome {
        tally.until_of_each(self, queries, waits).map_err(Failure::new)
    }

    fn fates(&mut self, queries: Queries<'_>, fates: &mut [Fate]) -> Outcome {
        for (query, fate) in batch::each(queries).zip(fates) {
            *fate = self.fate(query).map_err(Failure::new)?;
        }
        Ok(())
    }
}
