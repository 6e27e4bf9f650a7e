//! The queries that one read completes.

use farwalk_core::{Queries, Trip};

use crate::failure::Outcome;
use crate::solve::input::Input;

/// How many queries are answered at a time.
pub const CHUNK: usize = 256;

/// The input's buffer bounds its size. One of the two lists is empty.
#[derive(Default)]
pub struct Batch {
    pub trips: Vec<Trip>,
    pub steps: Vec<u64>,
}

impl Batch {
    /// Says whether more are to come. If it fails, it holds the queries before the fault.
    pub fn read(&mut self, input: &mut Input) -> Outcome<bool> {
        self.trips.clear();
        self.steps.clear();
        input.read_once(|queries| match queries {
            Queries::Portals(trips) => self.trips.extend_from_slice(trips),
            Queries::Maze(steps) => self.steps.extend_from_slice(steps),
        })
    }

    pub fn len(&self) -> usize {
        self.trips.len() + self.steps.len()
    }

    pub fn queries(&self) -> Queries<'_> {
        if self.trips.is_empty() {
            Queries::Maze(&self.steps)
        } else {
            Queries::Portals(&self.trips)
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = Queries<'_>> {
        let trips = self.trips.chunks(CHUNK).map(Queries::Portals);
        trips.chain(self.steps.chunks(CHUNK).map(Queries::Maze))
    }
}
