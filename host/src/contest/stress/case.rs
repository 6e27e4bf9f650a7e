//! A test case: a legal contest input, held in memory.

use std::io::{self, Write};
use std::rc::Rc;

use farwalk_core::contest::Subtask;
use farwalk_core::{Error, Index, Kind, Trip};

use crate::contest::generate::generate;
use crate::contest::input;
use crate::contest::recipe::Recipe;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::Pages;

/// A small case has at most this many slots or exits, and this many queries.
const SMALL_LINKS: usize = 48;
pub const SMALL_QUERIES: usize = 8;

#[derive(Clone)]
pub struct Case {
    pub kind: Kind,
    pub map: Rc<Lists>,
    /// The queries. A maze's are kept as trips too, of which only `moves` counts.
    pub trips: Vec<Trip>,
}

impl Case {
    pub fn generate(recipe: &Recipe) -> Outcome<Self> {
        let mut arena = Pages::default();
        let (map, trips) = generate(recipe, &mut arena)?;
        let trips = trips.take(recipe.queries as usize).collect();
        Ok(Self { kind: recipe.kind(), map: Rc::new(map), trips })
    }

    pub fn with_map(&self, map: Lists) -> Self {
        Self { kind: self.kind, map: Rc::new(map), trips: self.trips.clone() }
    }

    pub fn with_trips(&self, trips: Vec<Trip>) -> Self {
        Self { kind: self.kind, map: Rc::clone(&self.map), trips }
    }

    /// Whether a reader can take the case in at a glance.
    pub fn is_small(&self) -> bool {
        self.map.len() <= SMALL_LINKS && self.trips.len() <= SMALL_QUERIES
    }

    /// Whether no legal input is smaller in any way.
    pub fn is_least(&self) -> bool {
        self.size() == input::least_size(self.kind)
            // A maze's trips have day 0, and a portal map's first day is 1.
            && matches!(self.trips[..], [Trip { day: 0 | 1, moves: 1, .. }])
    }

    pub fn most_moves(&self) -> u64 {
        self.trips.iter().map(|trip| trip.moves).max().unwrap_or(0)
    }

    pub fn bounds(&self) -> Bounds {
        let joins_neighbours =
            |(room, exits): (u32, &[u32])| exits.iter().all(|to| to.abs_diff(room) == 1);
        Bounds {
            size: self.size(),
            queries: self.trips.len() as u64,
            moves: self.most_moves(),
            is_path: (0..).zip(self.map.iter()).all(joins_neighbours),
        }
    }

    pub fn write(&self, text: &mut dyn Write) -> io::Result<()> {
        let trips = self.trips.iter().copied();
        input::write(self.kind, &self.map, self.trips.len() as u64, trips, text)
    }

    /// Builds the map's index, and asks it a question.
    pub fn ask<T>(&self, question: impl FnOnce(Index<'_>) -> Result<T, Error>) -> Outcome<T> {
        let mut arena = Pages::default();
        input::build_index(self.kind, &self.map, &mut arena)
            .and_then(question)
            .map_err(Failure::new)
    }

    /// The slots of a portal map, or the rooms of a maze.
    fn size(&self) -> u32 {
        match self.kind {
            Kind::Portals => self.map.len() as u32,
            Kind::Maze => self.map.places(),
        }
    }
}

/// What decides which subtasks a legal input belongs to.
pub struct Bounds {
    size: u32,
    queries: u64,
    moves: u64,
    is_path: bool,
}

impl Bounds {
    /// The bounds that a recipe's input keeps to. They are known before it is generated.
    pub fn of(recipe: &Recipe) -> Self {
        Self {
            size: recipe.size,
            queries: recipe.queries,
            moves: recipe.move_limit(),
            is_path: recipe.is_path(),
        }
    }

    pub fn are_within(&self, subtask: &Subtask) -> bool {
        self.size <= subtask.max_size
            && self.queries <= subtask.max_queries.into()
            && self.moves <= subtask.max_moves
            && (self.is_path || !subtask.is_path)
    }
}
