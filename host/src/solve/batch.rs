//! A batch: the queries that one read of the input completes.

use farwalk_core::{Queries, Query, Trip};

/// How many queries are answered in one call, with their answers on the stack.
pub const CHUNK: usize = 256;

/// Queries of one kind, so one of the two lists is empty. The input's buffer bounds their number.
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
        nth(self.queries(), position)
    }

    pub fn queries(&self) -> Queries<'_> {
        if self.trips.is_empty() {
            Queries::Maze(&self.steps)
        } else {
            Queries::Portals(&self.trips)
        }
    }

    /// The queries, at most [`CHUNK`] at a time.
    pub fn chunks(&self) -> impl Iterator<Item = Queries<'_>> {
        let trips = self.trips.chunks(CHUNK).map(Queries::Portals);
        trips.chain(self.steps.chunks(CHUNK).map(Queries::Maze))
    }
}

/// The queries, one at a time.
pub fn each(queries: Queries<'_>) -> impl Iterator<Item = Query> {
    (0..).map_while(move |position| nth(queries, position))
}

fn nth(queries: Queries<'_>, position: usize) -> Option<Query> {
    match queries {
        Queries::Portals(trips) => trips.get(position).copied().map(Query::Portals),
        Queries::Maze(steps) => steps.get(position).copied().map(Query::Maze),
    }
}
