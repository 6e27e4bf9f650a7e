//! `farwalk gen`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use farwalk_core::{Kind, Trip, contest};

use super::options::{Gen, Recipe, Seed};
use crate::contest::probing::{MazeProbe, PortalsProbe};
use crate::contest::shapes::{MazeShape, PortalsShape, Random};
use crate::failure::Outcome;
use crate::lists::Lists;
use crate::solve::memory::Pages;
use crate::solve::output::{self, Output};

pub fn run(input: &Gen) -> Outcome {
    match input {
        Gen::Portals { shape, options } => portals(*shape, options),
        Gen::Maze { shape, options } => maze(*shape, options),
    }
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

fn portals(shape: PortalsShape, recipe: &Recipe) -> Outcome {
    let (slots, mut random) = (recipe.size.unwrap_or(contest::MAX_SLOTS), seeded(recipe.seed));
    let lists = shape.lists(slots, &mut random)?;
    let max_moves = recipe.max_steps.unwrap_or(contest::MAX_DAYS);
    let queries = recipe.queries.unwrap_or(slots.div_ceil(2).into());
    if recipe.probing {
        let mut arena = Pages::default();
        let probe = PortalsProbe::new(&lists, max_moves, &mut arena, &mut random)?;
        return print(Kind::Portals, &lists, queries, |query, output| {
            let Trip { city, day, moves } = probe.trip(query, &mut random);
            writeln!(output, "{city} {day} {moves}")
        });
    }
    print(Kind::Portals, &lists, queries, |_, output| {
        let is_any_length = random.below(4) == 0;
        let moves =
            if is_any_length { random.any_magnitude(max_moves) } else { random.up_to(max_moves) };
        let (city, day) = (random.up_to(lists.places().into()), random.up_to(contest::MAX_DAYS));
        writeln!(output, "{city} {day} {moves}")
    })
}

fn maze(shape: MazeShape, recipe: &Recipe) -> Outcome {
    let (rooms, mut random) = (recipe.size.unwrap_or(contest::MAX_ROOMS), seeded(recipe.seed));
    let lists = shape.lists(rooms, &mut random)?;
    let queries = recipe.queries.unwrap_or(rooms.into());
    if recipe.probing {
        let probe = MazeProbe::new(&lists, recipe.max_steps.unwrap_or(contest::MAX_STEPS))?;
        return print(Kind::Maze, &lists, queries, |query, output| {
            writeln!(output, "{}", probe.steps(query, &mut random))
        });
    }
    print(Kind::Maze, &lists, queries, |_, output| {
        writeln!(output, "{}", shape.steps(rooms, recipe.max_steps, &mut random))
    })
}

fn print(
    kind: Kind,
    lists: &Lists,
    queries: u64,
    mut print_query: impl FnMut(u64, &mut Output) -> io::Result<()>,
) -> Outcome {
    output::print(|output| {
        writeln!(output, "{} {queries}", lists.places())?;
        lists.lines(kind).try_for_each(|numbers| output::line(output, numbers))?;
        (0..queries).try_for_each(|query| print_query(query, output))
    })
}
