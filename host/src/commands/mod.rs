//! One module a command.

mod check;
mod draw;
mod generate;
mod info;
mod pack;
mod query;
mod snapshot;
mod solve;
mod store;

use std::process::ExitCode;

use farwalk_core::Kind;

use crate::args::{Command, Map};
use crate::failure::Outcome;

pub fn run(command: Command) -> Outcome<ExitCode> {
    match command {
        Command::Portals { text, widening, asking } => {
            solve::run(Kind::Portals, &Map::of_portals(text, widening), &asking)?;
        }
        Command::Maze { text, start, asking } => {
            solve::run(Kind::Maze, &Map::of_maze(text, start), &asking)?
        }
        Command::Pack { kind, map, options } => pack::run(kind.into(), &map, &options)?,
        Command::Query { image, file, asking } => {
            query::run(image.as_deref(), file.as_deref(), &asking)?
        }
        Command::Store { image, port, overwrite } => store::run(&image, &port, overwrite)?,
        Command::Info { kind, map, json } => info::run(kind, &map, json)?,
        Command::Snapshot { text, start, after, exits } => {
            snapshot::run(&Map::of_maze(text, start), after, exits)?
        }
        Command::Draw { kind, map, after } => draw::run(kind, &map, after)?,
        Command::Check { kind, text, kattis } => return check::run(kind.into(), &text, kattis),
        Command::Gen(input) => generate::run(&input)?,
    }
    Ok(ExitCode::SUCCESS)
}
