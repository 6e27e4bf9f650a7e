//! `--trail`: the places from each query's end on, in pieces of bounded size.

use std::mem;

use farwalk_core::{Error, Index, Query, Storage};

use super::batch::Batch;
use super::input::Input;
use super::output::Text;
use super::relay::{self, Jobs, Stdout};
use crate::failure::{Failure, Outcome};

const PLACES_A_PIECE: usize = 16 << 10;

/// Prints a line of `len` places for each query.
pub fn print(
    input: Input,
    index: Index<'static, impl Storage + Send + 'static>,
    len: u64,
) -> Outcome {
    let (batch, begin) = (Batch::default(), move |query: Query| index.trail(query));
    let trails =
        Trails { input, begin, len, batch, begun: 0, more: Ok(true), current: None, column: 0 };
    let write = move |piece: &Piece, text: &mut Text| {
        piece.write(len, text);
        Ok(())
    };
    relay::run(trails, write, Stdout).map(drop)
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

struct Trails<Begin, Trail> {
    input: Input,
    begin: Begin,
    len: u64,
    batch: Batch,
    /// How many of its trails have begun.
    begun: usize,
    /// What the last read said, to be told after its queries.
    more: Outcome<bool>,
    current: Option<Trail>,
    column: u64,
}

impl<Begin, Trail> Trails<Begin, Trail> {
    fn is_drained(&self) -> bool {
        self.current.is_none() && self.batch.get(self.begun).is_none()
    }
}

impl<Begin, Trail> Jobs for Trails<Begin, Trail>
where
    Begin: Fn(Query) -> Result<Trail, Error> + Send + 'static,
    Trail: Iterator<Item = u32> + Send + 'static,
{
    type Job = Piece;

    /// Reads only when every earlier query has gone out in an earlier piece.
    fn next(&mut self, piece: &mut Piece) -> Outcome<bool> {
        if self.is_drained() {
            (self.more, self.begun) = (self.input.read(&mut self.batch), 0);
        }
        piece.places.clear();
        piece.column = self.column;
        while piece.places.len() < PLACES_A_PIECE {
            // Out here, the trail stays in registers.
            let mut trail = match (self.current.take(), self.batch.get(self.begun)) {
                (Some(trail), _) => trail,
                (None, Some(query)) => {
                    self.begun += 1;
                    (self.begin)(query).map_err(Failure::new)?
                }
                (None, None) => break,
            };
            let count = (self.len - self.column).min((PLACES_A_PIECE - piece.places.len()) as u64);
            piece.places.extend((0..count).map(|_| trail.next().expect("a trail has no end")));
            self.column = (self.column + count) % self.len;
            self.current = (self.column != 0).then_some(trail);
        }
        if self.is_drained() { mem::replace(&mut self.more, Ok(true)) } else { Ok(true) }
    }

    fn may_wait(&self) -> bool {
        self.input.may_wait()
    }
}
