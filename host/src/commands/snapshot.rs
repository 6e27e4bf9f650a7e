//! `farwalk snapshot`.

use std::io::Write;

use farwalk_core::{Index, Kind, Maze, RoomState};

use crate::args::Map;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::memory::{self, Pages};
use crate::output;

pub fn run(map: &Map, steps: u64) -> Outcome {
    let mut arena = Pages::default();
    let (_, Index::Maze(maze)) = Input::with_map(Kind::Maze, map, &mut arena)? else {
        unreachable!("the text was read as a maze");
    };
    let rooms = rooms_after(&maze, steps)?;
    output::print(|output| {
        writeln!(output, "room\tvisits\tpointer\tfirst_visit")?;
        (1_u32..).zip(rooms).try_for_each(|(room, state)| {
            writeln!(
                output,
                "{room}\t{}\t{}\t{}",
                state.visits(),
                state.pointer(),
                state.first_visit()
            )
        })
    })
}

pub fn rooms_after(maze: &Maze<'_>, steps: u64) -> Outcome<Vec<RoomState>> {
    let mut rooms = memory::filled(maze.rooms())?;
    maze.snapshot(steps, &mut rooms).map_err(Failure::new)?;
    Ok(rooms)
}
