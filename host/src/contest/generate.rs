//! `farwalk gen`, the generator of test inputs.

use std::iter;

use clap::error::ErrorKind;
use farwalk_core::Trip;

use super::input;
use super::options::Gen;
use super::probing::Prober;
use super::recipe::Recipe;
use super::shapes::{Random, Shape};
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory::Pages;
use crate::solve::output;

/// An endless supply of queries.
pub type Trips<'a> = Box<dyn Iterator<Item = Trip> + 'a>;

/// Exits with status 2 if the options contradict each other, as other wrong usage does.
pub fn run(options: &Gen) -> Outcome {
    let recipe = Recipe::new(options).unwrap_or_else(|contradiction| {
        clap::Error::raw(ErrorKind::ArgumentConflict, contradiction + "\n").exit()
    });
    let mut arena = Pages::default();
    let (map, trips) = generate(&recipe, &mut arena)?;
    output::print(|output| input::write(recipe.kind(), &map, recipe.queries, trips, output))
}

/// Makes a map and its queries. Unless the queries are uniform, they are chosen with the help of
/// the map's index, which is built in `arena`.
pub fn generate<'a>(recipe: &'a Recipe, arena: &'a mut Pages) -> Outcome<(Lists, Trips<'a>)> {
    let mut random = Random::new(recipe.seed);
    let map = match recipe.shape {
        Shape::Portals(shape) => shape.map(recipe.size, &mut random)?,
        Shape::Maze(shape) => shape.map(recipe.size, recipe.is_path(), &mut random)?,
    };
    if recipe.is_uniform || recipe.queries == 0 {
        let places = map.places();
        let trips = iter::repeat_with(move || uniform_trip(recipe, places, &mut random));
        return Ok((map, Box::new(trips)));
    }
    let index = input::build_index(recipe.kind(), &map, arena).map_err(Failure::new)?;
    let prober = Prober::new(index, &map, recipe.move_limit(), random)?;
    if recipe.limits.max_queries == 1 {
        Ok((map, Box::new(prober.lone_trips())))
    } else {
        Ok((map, Box::new(prober.trips())))
    }
}

fn uniform_trip(recipe: &Recipe, places: u32, random: &mut Random) -> Trip {
    match recipe.shape {
        Shape::Portals(shape) => shape.trip(recipe.size, places, recipe.move_limit(), random),
        Shape::Maze(shape) => input::maze_trip(shape.steps(recipe.size, recipe.max_moves, random)),
    }
}
