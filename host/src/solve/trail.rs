//! `--trail`: for each query, a line of the places from its end on.
//!
//! A line may be longer than memory, so the places of all lines are cut into pieces of bounded
//! size. One thread at a time walks to fill a piece, while the others write theirs as text.

use std::mem;

use farwalk_core::{Error, Index, Query, Storage};

use super::batch::Batch;
use super::input::Input;
use super::lines::Lines;
use super::output::Stdout;
use super::relay::{self, Jobs};
use crate::failure::{Failure, Outcome};

const PLACES_PER_PIECE: usize = 16 << 10;

/// Prints a line of `line_len` places for each query.
pub fn print(
    input: Input,
    index: Index<'static, impl Storage + Send + 'static>,
    line_len: u64,
) -> Outcome {
    let trails = Trails {
        input,
        begin_trail: move |query: Query| index.trail(query),
        line_len,
        batch: Batch::default(),
        next_query: 0,
        has_more_input: Ok(true),
        unfinished: None,
        column: 0,
    };
    let write = move |piece: &Piece, lines: &mut Lines| {
        piece.write(line_len, lines);
        Ok(())
    };
    relay::run(trails, write, Stdout).map(drop)
}

/// A run of places, which may begin and end in the middle of a line.
#[derive(Default)]
struct Piece {
    places: Vec<u32>,
    /// How many places come before the first one on its line.
    column: u64,
}

impl Piece {
    fn write(&self, line_len: u64, lines: &mut Lines) {
        let mut rest = self.places.as_slice();
        let mut left_of_line = line_len - self.column;
        while !rest.is_empty() {
            let part_len = left_of_line.min(rest.len() as u64);
            let (part, after) = rest.split_at(part_len as usize);
            lines.push_trail(part, part_len == left_of_line);
            rest = after;
            left_of_line = line_len;
        }
    }
}

/// The trails of an input's queries, as a stream of pieces.
struct Trails<Begin, Trail> {
    input: Input,
    /// Turns a query into an endless iterator over the places from its end on.
    begin_trail: Begin,
    line_len: u64,
    batch: Batch,
    /// The position in `batch` of the first query whose trail has not begun.
    next_query: usize,
    /// What the read of `batch` said. It takes effect after the batch's last trail.
    has_more_input: Outcome<bool>,
    /// The trail that the last piece ended in the middle of.
    unfinished: Option<Trail>,
    /// How many places of that trail are in earlier pieces.
    column: u64,
}

impl<Begin, Trail> Trails<Begin, Trail>
where
    Begin: Fn(Query) -> Result<Trail, Error>,
{
    fn is_batch_done(&self) -> bool {
        self.unfinished.is_none() && self.batch.get(self.next_query).is_none()
    }

    /// The unfinished trail, or else that of the batch's next query.
    fn take_trail(&mut self) -> Outcome<Option<Trail>> {
        if let Some(trail) = self.unfinished.take() {
            return Ok(Some(trail));
        }
        let Some(query) = self.batch.get(self.next_query) else { return Ok(None) };
        self.next_query += 1;
        (self.begin_trail)(query).map(Some).map_err(Failure::new)
    }
}

impl<Begin, Trail> Jobs for Trails<Begin, Trail>
where
    Begin: Fn(Query) -> Result<Trail, Error> + Send + 'static,
    Trail: Iterator<Item = u32> + Send + 'static,
{
    type Job = Piece;

    fn next(&mut self, piece: &mut Piece) -> Outcome<bool> {
        // A read may block, so none is made while a piece holds places that could be printed.
        if self.is_batch_done() {
            self.has_more_input = self.input.read(&mut self.batch);
            self.next_query = 0;
        }
        piece.places.clear();
        piece.column = self.column;
        while piece.places.len() < PLACES_PER_PIECE {
            // Moved out of `self`, the trail stays in registers while it walks.
            let Some(mut trail) = self.take_trail()? else { break };
            let left_of_piece = PLACES_PER_PIECE - piece.places.len();
            let count = (self.line_len - self.column).min(left_of_piece as u64);
            piece.places.extend((0..count).map(|_| trail.next().expect("a trail has no end")));
            self.column = (self.column + count) % self.line_len;
            if self.column != 0 {
                self.unfinished = Some(trail);
            }
        }
        if self.is_batch_done() {
            mem::replace(&mut self.has_more_input, Ok(true))
        } else {
            Ok(true)
        }
    }

    fn may_block(&self) -> bool {
        self.input.may_block()
    }
}
