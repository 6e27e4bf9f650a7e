//! Queries of either kind.

use crate::portals::Trip;

/// One query of either kind. A [`Trip`] or a move count converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub enum Query {
    /// A trip through a portal map.
    Portals(Trip),
    /// A move count in a maze.
    Maze(u64),
}

impl From<Trip> for Query {
    fn from(trip: Trip) -> Self {
        Self::Portals(trip)
    }
}

impl From<u64> for Query {
    fn from(moves: u64) -> Self {
        Self::Maze(moves)
    }
}

/// A batch of queries of either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queries<'a> {
    /// Trips through a portal map.
    Portals(&'a [Trip]),
    /// Move counts in a maze.
    Maze(&'a [u64]),
}

impl Queries<'_> {
    /// The number of queries, and so of answers.
    pub fn len(&self) -> usize {
        match self {
            Self::Portals(trips) => trips.len(),
            Self::Maze(moves) => moves.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
