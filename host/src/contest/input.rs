//! Turns a map in memory and its queries into an index, or into the text of a contest's input.
//!
//! All of `contest` holds the queries of both kinds as `Trip`s. A maze uses only their moves.
//! Places count from 0 in a map's `Lists`, but from 1 in a `Trip`, in the core and in the text.

use std::fmt::{self, Display};
use std::io::{self, Write};

use farwalk_core::{Error, Index, Kind, MazeBuilder, PortalsBuilder, Query, Trip};

use crate::lists::Lists;
use crate::solve::memory::Pages;

pub fn build_index<'a>(kind: Kind, map: &Lists, arena: &'a mut Pages) -> Result<Index<'a>, Error> {
    match kind {
        Kind::Portals => {
            let mut builder = PortalsBuilder::new(arena, map.places())?;
            builder.periods(map.iter().map(|targets| targets.len() as u32))?;
            builder.targets(map.iter().flatten().map(|to| to + 1))?;
            builder.finish().map(Index::from)
        }
        Kind::Maze => {
            let mut builder = MazeBuilder::new(arena, map.places())?;
            for exits in map.iter() {
                builder.room(exits.iter().map(|to| to + 1))?;
            }
            builder.finish().map(Index::from)
        }
    }
}

/// Writes a map and the first `queries` trips, in a contest's layout.
pub fn write(
    kind: Kind,
    map: &Lists,
    queries: u64,
    trips: impl Iterator<Item = Trip>,
    text: &mut (impl Write + ?Sized),
) -> io::Result<()> {
    writeln!(text, "{} {queries}", map.places())?;
    for numbers in map.lines(kind) {
        let mut separator = "";
        for number in numbers {
            write!(text, "{separator}{number}")?;
            separator = " ";
        }
        writeln!(text)?;
    }
    for (_, trip) in (0..queries).zip(trips) {
        writeln!(text, "{}", QueryLine(query(kind, trip)))?;
    }
    Ok(())
}

pub fn query(kind: Kind, trip: Trip) -> Query {
    match kind {
        Kind::Portals => trip.into(),
        Kind::Maze => trip.moves.into(),
    }
}

/// The trip that stands for a maze's query.
pub fn maze_trip(steps: u64) -> Trip {
    Trip { moves: steps, ..Trip::default() }
}

/// The size of the least legal map: one slot, or two rooms.
pub fn least_size(kind: Kind) -> u32 {
    match kind {
        Kind::Portals => 1,
        Kind::Maze => 2,
    }
}

/// Displays a query as its line in an input.
pub struct QueryLine(pub Query);

impl Display for QueryLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Query::Portals(Trip { city, day, moves }) => write!(f, "{city} {day} {moves}"),
            Query::Maze(steps) => write!(f, "{steps}"),
        }
    }
}
