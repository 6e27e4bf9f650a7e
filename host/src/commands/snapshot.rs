//! `farwalk snapshot`.

use std::ops::Range;

use farwalk_core::{Index, Kind, Maze, RoomState};

use crate::args::Map;
use crate::failure::{Failure, Outcome};
use crate::memory::Pages;
use crate::output::{self, Text};
use crate::relay;
use crate::subject;

const ROOMS_A_JOB: usize = 4096;

pub fn run(map: &Map, steps: u64) -> Outcome {
    let mut arena = Pages::default();
    let Index::Maze(maze) = subject::load(Some(Kind::Maze), map, &mut arena)?.index else {
        unreachable!("only a maze is loaded");
    };
    let rooms = rooms_after(&maze, steps)?;
    output::write(b"room\tvisits\tpointer\tfirst_visit\n")?;
    let mut taken = 0;
    let take = |job: &mut Range<usize>| {
        *job = taken..rooms.len().min(taken + ROOMS_A_JOB);
        taken = job.end;
        Ok(taken < rooms.len())
    };
    let write = |job: &mut Range<usize>, text: &mut Text| {
        for (room, state) in (job.start as u64 + 1..).zip(&rooms[job.clone()]) {
            let (visits, pointer) = (state.visits(), state.pointer().into());
            text.extend([(room, b'\t'), (visits, b'\t'), (pointer, b'\t')]);
            text.extend([(state.first_visit(), b'\n')]);
        }
        Ok(())
    };
    relay::run(take, write, output::write)
}

pub fn rooms_after(maze: &Maze<'_>, steps: u64) -> Outcome<Vec<RoomState>> {
    let mut rooms = vec![RoomState::default(); maze.rooms() as usize];
    maze.snapshot(steps, &mut rooms).map_err(Failure::new)?;
    Ok(rooms)
}
