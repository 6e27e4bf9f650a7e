//! `farwalk gen`.

use std::iter;

use farwalk_core::{Kind, Trip};

use super::options::Gen;
use super::shapes::{Random, Shape};
use super::{Limits, case, probing};
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::Pages;
use crate::solve::output;

pub fn run(options: &Gen) -> Outcome {
    with_input(options, |kind, lists, queries, trips| {
        output::print(|output| case::write(kind, &lists, queries, trips, output))
    })
}

/// Hands over the map, the number of queries, and trips without end.
pub fn with_input<T>(
    options: &Gen,
    take: impl FnOnce(Kind, Lists, u64, Box<dyn Iterator<Item = Trip> + '_>) -> Outcome<T>,
) -> Outcome<T> {
    let (kind, shape, recipe) = match options {
        Gen::Portals { shape, options } => (Kind::Portals, Shape::Portals(*shape), options),
        Gen::Maze { shape, options } => (Kind::Maze, Shape::Maze(*shape), options),
    };
    let (mut random, mut arena) = (Random::new(recipe.seed.value), Pages::default());
    let size = recipe.size.unwrap_or(Limits::of(kind).size);
    let queries = if kind == Kind::Portals { size.div_ceil(2) } else { size };
    let queries = recipe.queries.unwrap_or(queries.into());
    let lists = shape.lists(size, &mut random)?;
    let trips: Box<dyn Iterator<Item = _>> = if recipe.uniform || queries == 0 {
        let (places, max) = (lists.places(), recipe.max_steps);
        Box::new(iter::repeat_with(move || shape.uniform(size, places, max, &mut random)))
    } else {
        let index = case::build(kind, &lists, &mut arena).map_err(Failure::new)?;
        let limit = recipe.max_steps.unwrap_or(Limits::of(kind).moves);
        Box::new(probing::trips(index, &lists, limit, random)?)
    };
    take(kind, lists, queries, trips)
}
