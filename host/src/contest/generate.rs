//! `farwalk gen`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::iter;

use farwalk_core::Kind;

use super::options::{Recipe, Seed};
use super::shapes::{Random, Shape};
use super::{Limits, case, probing};
use crate::failure::{Failure, Outcome};
use crate::solve::memory::Pages;
use crate::solve::output;

pub fn run(shape: Shape, recipe: &Recipe) -> Outcome {
    let (kind, mut random, mut arena) = (shape.kind(), seeded(recipe.seed), Pages::default());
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
        Box::new(probing::trips(index, &lists, limit, random).map_err(Failure::new)?)
    };
    output::print(|output| case::write(kind, &lists, queries, trips, output))
}

fn seeded(seed: Seed) -> Random {
    Random::new(match seed {
        Seed::Given(seed) => seed,
        Seed::Random => {
            let seed = RandomState::new().hash_one(());
            // The input is as good if nobody listens.
            let _ = writeln!(io::stderr(), "farwalk: --seed {seed}");
            seed
        }
    })
}
