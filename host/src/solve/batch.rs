//! The queries that one read completes.

use farwalk_core::{Queries, Query, Trip};

/// How many queries are answered at a time.
pub const CHUNK: usize = 256;

/// The input's buffer bounds its size. One of the two lists is empty.
#[derive(Default)]
pub struct Batch {
    trips: Vec<Trip>,
    steps: Vec<u64>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.trips.clear();
        self.steps.clear();
    }

    pub fn extend(&mut self, queries: Queries<'_>) {
        match queries {
            Queries::Portals(trips) => self.trips.extend_from_slice(trips),
            Queries::Maze(steps) => self.steps.extend_from_slice(steps),
        }
    }

    pub fn get(&self, position: usize) -> Option<Query> {
        let trip = self.trips.get(position).map(|&trip| trip.into());
        trip.or_else(|| self.steps.get(position).map(|&steps| steps.into()))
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
