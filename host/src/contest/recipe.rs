//! The options of `farwalk gen`, with their defaults filled in, and held to a subtask's limits.

use std::ops::RangeInclusive;

use farwalk_core::Kind;
use farwalk_core::contest::Subtask;

use super::input;
use super::options::{Gen, whole_problem};
use super::shapes::{MazeShape, Shape};

/// Everything that decides the bytes of a generated input.
pub struct Recipe {
    pub shape: Shape,
    /// The subtask whose limits are the defaults.
    pub limits: &'static Subtask,
    /// The most slots of a portal map, or the number of rooms of a maze.
    pub size: u32,
    pub queries: u64,
    /// The value of `--max-steps`. Without it, `limits` decides, or for a maze's uniform queries,
    /// the maze's shape does.
    pub max_moves: Option<u64>,
    /// Whether the queries are drawn without a look at the walk, rather than by `probing`.
    pub is_uniform: bool,
    pub seed: u64,
}

impl Recipe {
    /// Fails with a message if an option contradicts `--subtask`.
    pub fn new(command: &Gen) -> Result<Self, String> {
        let (kind, options) = match command {
            Gen::Portals { options, .. } => (Kind::Portals, options),
            Gen::Maze { options, .. } => (Kind::Maze, options),
        };
        let subtask = options.subtask.of(kind);
        let limits = subtask.unwrap_or(whole_problem(kind));
        let shape = match *command {
            Gen::Portals { shape, .. } => Shape::Portals(shape),
            Gen::Maze { shape: Some(shape), .. } => Shape::Maze(shape),
            Gen::Maze { .. } if limits.is_path => Shape::Maze(MazeShape::Line),
            Gen::Maze { .. } => Shape::Maze(MazeShape::Random),
        };
        let size = options.size.unwrap_or(limits.max_size);
        let queries_in_proportion =
            (u64::from(size) * u64::from(limits.max_queries)).div_ceil(limits.max_size.into());
        let recipe = Self {
            shape,
            limits,
            size,
            queries: options.queries.unwrap_or(queries_in_proportion),
            max_moves: options.max_steps,
            is_uniform: options.uniform,
            seed: options.seed.value,
        };
        // Without `--subtask`, an input may go beyond the contest's limits.
        if subtask.is_some() {
            recipe.check_limits()?;
        }
        Ok(recipe)
    }

    pub fn kind(&self) -> Kind {
        self.limits.kind
    }

    /// No query has more moves or steps than this.
    pub fn move_limit(&self) -> u64 {
        self.max_moves.unwrap_or(self.limits.max_moves)
    }

    /// Whether the map is a path that is numbered in order, whatever the seed.
    pub fn is_path(&self) -> bool {
        self.limits.is_path || self.shape == Shape::Maze(MazeShape::Line)
    }

    fn check_limits(&self) -> Result<(), String> {
        let limits = self.limits;
        let shapes = Shape::legal_in(limits);
        if !shapes.contains(&self.shape) {
            let names: Vec<String> = shapes.iter().map(Shape::to_string).collect();
            return Err(self.contradiction("--shape", &format!("one of {}", names.join(", "))));
        }
        let sizes = input::least_size(self.kind()).into()..=limits.max_size.into();
        self.check_range("--size", self.size.into(), sizes)?;
        self.check_range("--queries", self.queries, 1..=limits.max_queries.into())?;
        self.check_range("--max-steps", self.move_limit(), 1..=limits.max_moves)
    }

    fn check_range(
        &self,
        option: &str,
        value: u64,
        range: RangeInclusive<u64>,
    ) -> Result<(), String> {
        if range.contains(&value) {
            return Ok(());
        }
        let allowed = match range.into_inner() {
            (min, max) if min == max => min.to_string(),
            (min, max) => format!("from {min} to {max}"),
        };
        Err(self.contradiction(option, &allowed))
    }

    fn contradiction(&self, option: &str, allowed: &str) -> String {
        format!("with --subtask {}, {option} must be {allowed}", self.limits.number)
    }
}
