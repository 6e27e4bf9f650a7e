//! `farwalk gen`.

use std::iter;

use farwalk_core::{Kind, Trip};

use super::options::Gen;
use super::shapes::Random;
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
    let (kind, recipe) = match options {
        Gen::Portals { options, .. } => (Kind::Portals, options),
        Gen::Maze { options, .. } => (Kind::Maze, options),
    };
    let (mut random, mut arena) = (Random::new(recipe.seed.value), Pages::default());
    let size = recipe.size.unwrap_or(Limits::of(kind).size);
    let queries = if kind == Kind::Portals { size.div_ceil(2) } else { size };
    let queries = recipe.queries.unwrap_or(queries.into());
    let lists = match *options {
        Gen::Portals { shape, .. } => shape.lists(size, &mut random)?,
        Gen::Maze { shape, .. } => shape.lists(size, &mut random)?,
    };
    let (places, max) = (lists.places(), recipe.max_steps);
    let limit = max.unwrap_or(Limits::of(kind).moves);
    let trips: Box<dyn Iterator<Item = _>> = if recipe.uniform || queries == 0 {
        Box::new(iter::repeat_with(move || match *options {
            Gen::Portals { shape, .. } => shape.trip(size, places, limit, &mut random),
            Gen::Maze { shape, .. } => {
                Trip { moves: shape.steps(size, max, &mut random), ..Trip::default() }
            }
        }))
    } else {
        let index = case::build(kind, &lists, &mut arena).map_err(Failure::new)?;
        Box::new(probing::trips(index, &lists, limit, random)?)
    };
    take(kind, lists, queries, trips)
}
