//! Turns queries into lines of answers, for any question, from an index or from a device.

use farwalk_core::{Fate, Queries};

use super::batch::CHUNK;
use super::lines::Lines;
use crate::args::{Asking, Places};
use crate::failure::Outcome;

/// What answers queries: an index on this machine, or a map that a device holds.
///
/// Each method but `watch` fills a slice that has one element for each query.
pub trait Answerer {
    /// What counts the visits to a set of places.
    type Tally;

    /// Makes a tally for the places that were given to `option`, which a failure names.
    fn watch(&mut self, places: &Places, option: &str) -> Outcome<Self::Tally>;

    /// The place where each query ends.
    fn ends(&mut self, queries: Queries<'_>, places: &mut [u32]) -> Outcome;

    /// How many of each query's steps ended in a watched place.
    fn visits(&mut self, tally: &Self::Tally, queries: Queries<'_>, visits: &mut [u64]) -> Outcome;

    /// The steps from each query's end to a watched place, if the walk ever gets there.
    fn waits(
        &mut self,
        tally: &Self::Tally,
        queries: Queries<'_>,
        waits: &mut [Option<u64>],
    ) -> Outcome;

    /// How the walk goes on from each query's end.
    fn fates(&mut self, queries: Queries<'_>, fates: &mut [Fate]) -> Outcome;
}

/// What each query's line holds.
///
/// `--trail` is not among these. Its lines may be too long to hold, so it is printed in pieces.
pub enum Question<A: Answerer> {
    Place,
    Visits(A::Tally),
    Until(A::Tally),
    Fate,
}

impl<A: Answerer> Question<A> {
    /// Picks the question that the options ask, and has `answerer` make its tally if it needs one.
    pub fn prepare(asking: &Asking, answerer: &mut A) -> Outcome<Self> {
        Ok(if !asking.visits.is_empty() {
            Self::Visits(answerer.watch(&Places::union(&asking.visits), "--visits")?)
        } else if !asking.until.is_empty() {
            Self::Until(answerer.watch(&Places::union(&asking.until), "--until")?)
        } else if asking.fate {
            Self::Fate
        } else {
            Self::Place
        })
    }

    /// Appends a line for each of at most [`CHUNK`] queries.
    pub fn answer(&self, answerer: &mut A, queries: Queries<'_>, lines: &mut Lines) -> Outcome {
        let len = queries.len();
        match self {
            Self::Place => {
                let places = &mut [0; CHUNK][..len];
                answerer.ends(queries, places)?;
                lines.push_numbers(places);
            }
            Self::Visits(tally) => {
                let visits = &mut [0; CHUNK][..len];
                answerer.visits(tally, queries, visits)?;
                lines.push_numbers(visits);
            }
            Self::Until(tally) => {
                let waits = &mut [None; CHUNK][..len];
                answerer.waits(tally, queries, waits)?;
                lines.push_waits(waits);
            }
            Self::Fate => {
                let fates = &mut [Fate::default(); CHUNK][..len];
                answerer.fates(queries, fates)?;
                lines.push_fates(fates);
            }
        }
        Ok(())
    }
}
