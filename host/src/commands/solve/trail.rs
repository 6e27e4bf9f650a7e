//! `--trail`: the places from each query's end on, in pieces of bounded size.

use std::collections::VecDeque;
use std::mem;

use farwalk_core::{Index, MazeTrail, PortalsTrail, Queries, Trip};

use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::{self, Text};
use crate::relay;

const PLACES_A_PIECE: usize = 16 << 10;

/// Prints a line of `len` places for each query.
pub fn print(input: &mut Input, index: &Index<'_>, len: u64) -> Outcome {
    let mut trails = Trails {
        input,
        index,
        len,
        waiting: VecDeque::new(),
        more: Ok(true),
        current: None,
        column: 0,
    };
    let write = |piece: &mut Piece, text: &mut Text| {
        piece.write(len, text);
        Ok(())
    };
    relay::run(|piece| trails.fill(piece), write, output::write)
}

/// Places that may begin and end within a line.
#[derive(Default)]
struct Piece {
    places: Vec<u32>,
    /// How many places come before them on their line.
    column: u64,
}

impl Piece {
    fn write(&self, line_len: u64, text: &mut Text) {
        let mut left = line_len - self.column;
        text.extend(self.places.iter().map(|&place| {
            let ends_line = left == 1;
            left = if ends_line { line_len } else { left - 1 };
            (place.into(), if ends_line { b'\n' } else { b' ' })
        }));
    }
}

struct Trails<'a> {
    input: &'a mut Input,
    index: &'a Index<'a>,
    len: u64,
    waiting: VecDeque<Query>,
    /// What the last read said, to be told after its queries.
    more: Outcome<bool>,
    current: Option<Trail<'a>>,
    column: u64,
}

enum Query {
    Trip(Trip),
    Steps(u64),
}

enum Trail<'a> {
    Portals(PortalsTrail<'a>),
    Maze(MazeTrail<'a>),
}

impl<'a> Trails<'a> {
    /// Reads only when every earlier query has gone out in an earlier piece.
    fn fill(&mut self, piece: &mut Piece) -> Outcome<bool> {
        if self.is_drained() {
            self.more = self.input.read_once(|queries| match queries {
                Queries::Portals(trips) => {
                    self.waiting.extend(trips.iter().copied().map(Query::Trip))
                }
                Queries::Maze(steps) => {
                    self.waiting.extend(steps.iter().copied().map(Query::Steps))
                }
            });
        }
        piece.places.clear();
        piece.column = self.column;
        while piece.places.len() < PLACES_A_PIECE
            && let Some(trail) = self.next_trail()?
        {
            let free = PLACES_A_PIECE - piece.places.len();
            let count = (self.len - self.column).min(free as u64);
            let rest = trail.append(count as usize, &mut piece.places);
            self.column = (self.column + count) % self.len;
            self.current = (self.column != 0).then_some(rest);
        }
        if self.is_drained() { mem::replace(&mut self.more, Ok(true)) } else { Ok(true) }
    }

    fn is_drained(&self) -> bool {
        self.current.is_none() && self.waiting.is_empty()
    }

    fn next_trail(&mut self) -> Outcome<Option<Trail<'a>>> {
        if self.current.is_some() {
            return Ok(self.current.take());
        }
        let trail = self.waiting.pop_front().map(|query| match (self.index, query) {
            (Index::Portals(portals), Query::Trip(trip)) => portals.trail(trip).map(Trail::Portals),
            (Index::Maze(maze), Query::Steps(steps)) => Ok(Trail::Maze(maze.trail(steps))),
            _ => unreachable!("the queries were read for this map"),
        });
        trail.transpose().map_err(Failure::new)
    }
}

impl Trail<'_> {
    /// Appends the next places, and gives the rest of the trail.
    fn append(self, count: usize, places: &mut Vec<u32>) -> Self {
        match self {
            Self::Portals(trail) => Self::Portals(append(trail, count, places)),
            Self::Maze(trail) => Self::Maze(append(trail, count, places)),
        }
    }
}

/// It takes the trail by value, which keeps that in registers.
fn append<T: Iterator<Item = u32>>(mut trail: T, count: usize, places: &mut Vec<u32>) -> T {
    places.extend((0..count).map(|_| trail.next().expect("a trail has no end")));
    trail
}
