//! `farwalk gen`.

use std::io::{self, Write};

use farwalk_core::{Kind, contest};

use crate::args::{Gen, Recipe};
use crate::failure::Outcome;
use crate::lists::Lists;
use crate::output::{self, Output};
use crate::shapes::{MazeShape, PortalsShape, Random};

pub fn run(input: &Gen) -> Outcome {
    match input {
        Gen::Portals { shape, options } => portals(*shape, options),
        Gen::Maze { shape, options } => maze(*shape, options),
    }
}

fn portals(shape: PortalsShape, recipe: &Recipe) -> Outcome {
    let (slots, mut random) = (recipe.size.unwrap_or(contest::MAX_SLOTS), Random::new(recipe.seed));
    let lists = shape.lists(slots, &mut random)?;
    let max_moves = recipe.max_steps.unwrap_or(contest::MAX_DAYS);
    let queries = recipe.queries.unwrap_or(slots.div_ceil(2).into());
    print(Kind::Portals, &lists, queries, |output| {
        let is_any_length = random.below(4) == 0;
        let moves =
            if is_any_length { random.any_magnitude(max_moves) } else { random.up_to(max_moves) };
        let (city, day) = (random.up_to(lists.places().into()), random.up_to(contest::MAX_DAYS));
        writeln!(output, "{city} {day} {moves}")
    })
}

fn maze(shape: MazeShape, recipe: &Recipe) -> Outcome {
    let (rooms, mut random) = (recipe.size.unwrap_or(contest::MAX_ROOMS), Random::new(recipe.seed));
    let lists = shape.lists(rooms, &mut random)?;
    print(Kind::Maze, &lists, recipe.queries.unwrap_or(rooms.into()), |output| {
        writeln!(output, "{}", shape.steps(rooms, recipe.max_steps, &mut random))
    })
}

fn print(
    kind: Kind,
    lists: &Lists,
    queries: u64,
    mut query: impl FnMut(&mut Output) -> io::Result<()>,
) -> Outcome {
    output::print(|output| {
        writeln!(output, "{} {queries}", lists.places())?;
        lists.lines(kind).try_for_each(|numbers| output::line(output, numbers))?;
        (0..queries).try_for_each(|_| query(output))
    })
}
