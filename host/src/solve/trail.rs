//! `--trail`: the places from each query's end on, in pieces of bounded size.

use std::mem;

use farwalk_core::{Index, MazeTrail, PortalsTrail, Storage};

use super::batch::Batch;
use crate::failure::{Failure, Outcome};
use crate::solve::input::Input;
use crate::solve::output::{self, Text};
use crate::solve::relay;

const PLACES_A_PIECE: usize = 16 << 10;

/// Prints a line of `len` places for each query.
pub fn print(
    input: &mut Input,
    index: &Index<'_, impl Storage + Send + Sync>,
    len: u64,
) -> Outcome {
    let mut trails = Trails {
        input,
        index,
        len,
        batch: Batch::default(),
        begun: 0,
        more: Ok(true),
        current: None,
        column: 0,
    };
    let write = |piece: &mut Piece, text: &mut Text| {
        piece.write(len, text);
        Ok(())
    };
    relay::run(|piece| trails.fill(piece), write, |_, text| output::write(text))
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
        let (mut rest, mut left_of_line) = (self.places.as_slice(), line_len - self.column);
        while !rest.is_empty() {
            let line;
            (line, rest) = rest.split_at(left_of_line.min(rest.len() as u64) as usize);
            text.extend(line.iter().map(|&place| (place.into(), b' ')));
            if line.len() as u64 == left_of_line {
                text.end_line();
            }
            left_of_line = line_len;
        }
    }
}

struct Trails<'a, S> {
    input: &'a mut Input,
    index: &'a Index<'a, S>,
    len: u64,
    batch: Batch,
    /// How many of its trails have begun.
    begun: usize,
    /// What the last read said, to be told after its queries.
    more: Outcome<bool>,
    current: Option<Trail<'a, S>>,
    column: u64,
}

enum Trail<'a, S> {
    Portals(PortalsTrail<'a, S>),
    Maze(MazeTrail<'a, S>),
}

impl<'a, S: Storage> Trails<'a, S> {
    /// Reads only when every earlier query has gone out in an earlier piece.
    fn fill(&mut self, piece: &mut Piece) -> Outcome<bool> {
        if self.is_drained() {
            (self.more, self.begun) = (self.batch.read(self.input), 0);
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
        self.current.is_none() && self.begun == self.batch.len()
    }

    fn next_trail(&mut self) -> Outcome<Option<Trail<'a, S>>> {
        if self.current.is_some() || self.is_drained() {
            return Ok(self.current.take());
        }
        let trail = match self.index {
            Index::Portals(portals) => {
                Trail::Portals(portals.trail(self.batch.trips[self.begun]).map_err(Failure::new)?)
            }
            Index::Maze(maze) => Trail::Maze(maze.trail(self.batch.steps[self.begun])),
        };
        self.begun += 1;
        Ok(Some(trail))
    }
}

impl<S: Storage> Trail<'_, S> {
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
