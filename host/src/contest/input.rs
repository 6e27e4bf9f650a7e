//! An input in memory. Its queries are trips for both kinds: a maze uses only their moves.

use std::fmt::{self, Display};
use std::io::{self, Write};

use farwalk_core::{Error, Index, Kind, MazeBuilder, PortalsBuilder, Query, Trip};

use crate::lists::Lists;
use crate::solve::memory::Pages;

pub fn build<'a>(kind: Kind, lists: &Lists, arena: &'a mut Pages) -> Result<Index<'a>, Error> {
    if kind == Kind::Maze {
        let mut builder = MazeBuilder::new(arena, lists.places())?;
        lists.iter().try_for_each(|exits| builder.room(exits.iter().map(|to| to + 1)))?;
        return builder.finish().map(Index::from);
    }
    let mut builder = PortalsBuilder::new(arena, lists.places())?;
    builder.periods(lists.iter().map(|targets| targets.len() as u32))?;
    builder.targets(lists.iter().flatten().map(|to| to + 1))?;
    builder.finish().map(Index::from)
}

/// Writes a map and its first `queries` trips, in a contest's layout.
pub fn write(
    kind: Kind,
    lists: &Lists,
    queries: u64,
    trips: impl Iterator<Item = Trip>,
    text: &mut (impl Write + ?Sized),
) -> io::Result<()> {
    writeln!(text, "{} {queries}", lists.places())?;
    for numbers in lists.lines(kind) {
        for (number, column) in numbers.zip(0..) {
            write!(text, "{}{number}", if column == 0 { "" } else { " " })?;
        }
        writeln!(text)?;
    }
    (0..queries).zip(trips).try_for_each(|(_, trip)| writeln!(text, "{}", Line(query(kind, trip))))
}

pub fn query(kind: Kind, trip: Trip) -> Query {
    match kind {
        Kind::Portals => trip.into(),
        Kind::Maze => trip.moves.into(),
    }
}

/// A query as an input has it.
pub struct Line(pub Query);

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Query::Portals(Trip { city, day, moves }) => write!(f, "{city} {day} {moves}"),
            Query::Maze(steps) => write!(f, "{steps}"),
        }
    }
}
