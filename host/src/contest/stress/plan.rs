//! The inputs that `stress` tries, each as the arguments of `farwalk gen`.
//!
//! They rise from tiny to full size, so that the first failure is nearly the smallest. Short walks
//! come before long ones, so that a solution that takes every step shows its logic before it times
//! out. A *round* is a group of inputs that differ only in their shape and their seed.

use clap::Parser;
use farwalk_core::Kind;
use farwalk_core::contest::{self, Subtask};

use crate::contest::input::least_size;
use crate::contest::options::{Gen, whole_problem};
use crate::contest::recipe::Recipe;
use crate::contest::shapes::{MazeShape, PortalsShape, Shape};
use crate::failure::{Failure, Outcome};

/// A size that is listed again gets other seeds.
const SMALL_SIZES: [u32; 20] =
    [2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10, 12, 16, 24, 40, 100, 300];
const MEDIUM_SIZE: u32 = 2000;
/// The number of queries to a small map.
pub const QUERIES: u32 = 200;

/// The most moves in a short walk. For portals it is the limit of the first subtask.
pub fn few_moves(kind: Kind) -> u64 {
    contest::subtasks(kind)[0].max_moves.min(1000)
}

pub struct Input {
    pub arguments: String,
    pub recipe: Recipe,
}

/// The inputs for one subtask. If `subtask` is `None`, the inputs judge all subtasks together.
pub fn inputs(kind: Kind, subtask: Option<&'static Subtask>, seed: u64) -> Outcome<Vec<Input>> {
    let mut rounds = match subtask {
        Some(subtask) => rising_rounds(subtask),
        None => [rising_rounds(whole_problem(kind)), supplement(kind)].concat(),
    };
    // Large maps come last. Before them, short walks come first, and then the size decides.
    rounds.sort_by_key(|round| (round.size > MEDIUM_SIZE, !round.is_short, round.size));

    let mut inputs = Vec::new();
    for round in rounds {
        for &shape in &round.shapes {
            let arguments = round.arguments(shape, seed.wrapping_add(inputs.len() as u64));
            // Parsing the arguments makes sure that the command in the report gives this input.
            let options = Gen::try_parse_from(arguments.split(' ')).map_err(Failure::new)?;
            let recipe = Recipe::new(&options).map_err(Failure::new)?;
            inputs.push(Input { arguments, recipe });
        }
    }
    Ok(inputs)
}

/// Every shape that a subtask allows, in sizes from the least up to its limit.
fn rising_rounds(subtask: &'static Subtask) -> Vec<Round> {
    let round = |size| Round::new(subtask, size);
    let mut rounds = vec![round(least_size(subtask.kind)).with_queries(1).short()];
    for size in SMALL_SIZES {
        rounds.push(round(size).with_queries(QUERIES).short());
        rounds.push(round(size).with_queries(QUERIES));
    }
    rounds.push(round(MEDIUM_SIZE).with_queries(QUERIES).short());

    let large_size = match subtask.kind {
        Kind::Portals => 10_000,
        Kind::Maze => 30_000,
    };
    let below_limit = [MEDIUM_SIZE, large_size].into_iter().filter(|&size| size < subtask.max_size);
    rounds.extend(below_limit.chain([subtask.max_size]).map(round));
    rounds
}

/// An input counts for every subtask that it belongs to, so the whole problem's rounds do most of
/// the work. These rounds add what those lack. To keep the run short, only the hardest shapes
/// are tried at a subtask's limits.
fn supplement(kind: Kind) -> Vec<Round> {
    let at_limits = |subtask: &'static Subtask| Round::new(subtask, subtask.max_size);
    match kind {
        Kind::Portals => {
            use PortalsShape::{Ladder, Shares, Wide};
            let [short_trips, small_map, medium_map, _] = contest::subtasks(kind);
            vec![
                at_limits(short_trips).only([Ladder, Wide].map(Shape::Portals)),
                at_limits(small_map).only([Wide, Shares].map(Shape::Portals)),
                at_limits(medium_map).only([Wide, Shares].map(Shape::Portals)),
            ]
        }
        Kind::Maze => {
            use MazeShape::{Broom, Random, Worst};
            let [path, _small_map, one_query, _] = contest::subtasks(kind);
            // The other shape of a path, `line`, is among the whole problem's rounds.
            let paths =
                rising_rounds(path).into_iter().map(|round| round.only([Shape::Maze(Worst)]));
            let mut rounds: Vec<Round> = paths.collect();
            rounds.extend([3, 4, 5, 7, 12, 40].map(|size| Round::new(one_query, size).short()));
            rounds.extend([4, 6, 10, 24, 300, MEDIUM_SIZE].map(|size| Round::new(one_query, size)));
            rounds.push(at_limits(one_query).only([Random, Worst, Broom].map(Shape::Maze)));
            rounds
        }
    }
}

#[derive(Clone)]
struct Round {
    subtask: &'static Subtask,
    shapes: Vec<Shape>,
    size: u32,
    /// `None` is the default of `gen`, which is in proportion to the size.
    queries: Option<u32>,
    /// Whether the walks keep to `few_moves`.
    is_short: bool,
}

impl Round {
    fn new(subtask: &'static Subtask, size: u32) -> Self {
        Self { subtask, shapes: Shape::legal_in(subtask), size, queries: None, is_short: false }
    }

    fn only(self, shapes: impl Into<Vec<Shape>>) -> Self {
        Self { shapes: shapes.into(), ..self }
    }

    fn with_queries(self, queries: u32) -> Self {
        Self { queries: Some(queries.min(self.subtask.max_queries)), ..self }
    }

    fn short(self) -> Self {
        Self { is_short: true, ..self }
    }

    fn arguments(&self, shape: Shape, seed: u64) -> String {
        let kind = self.subtask.kind;
        let mut arguments = format!("gen {kind}");
        if self.subtask != whole_problem(kind) {
            arguments += &format!(" --subtask {}", self.subtask.number);
        }
        arguments += &format!(" --shape {shape} --size {}", self.size);
        if let Some(queries) = self.queries {
            arguments += &format!(" --queries {queries}");
        }
        if self.is_short {
            arguments += &format!(" --max-steps {}", few_moves(kind));
        }
        // `slowest` has the map of `shares`, and differs only in the trips that `--uniform` draws.
        if shape == Shape::Portals(PortalsShape::Slowest) {
            arguments += " --uniform";
        }
        arguments + &format!(" --seed {seed}")
    }
}
