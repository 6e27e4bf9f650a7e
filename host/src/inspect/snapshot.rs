//! `farwalk snapshot`.

use std::ops::Range;

use farwalk_core::{Index, Kind, Maze, RoomState, Storage};

use crate::args::Map;
use crate::failure::{Failure, Outcome};
use crate::inspect::subject::Loaded;
use crate::lists::Lists;
use crate::solve::memory::Pages;
use crate::solve::output::{self, Text};
use crate::solve::relay;

const ROWS_A_JOB: usize = 4096;

pub fn run(map: &Map, steps: u64, of_exits: bool) -> Outcome {
    let mut pages = Pages::default();
    let loaded = Loaded::open(Some(Kind::Maze), map, &mut pages)?;
    match &loaded.plain {
        Some(index) => print(index, steps, of_exits),
        None => print(&loaded.index, steps, of_exits),
    }
}

fn print(index: &Index<'_, impl Storage>, steps: u64, of_exits: bool) -> Outcome {
    let maze = index.as_maze().expect("only a maze is loaded");
    if of_exits {
        let counts = || maze.exit_counts(steps).map(|exit| (exit.from, (exit.to, exit.taken)));
        print_exits(&Lists::of_first_takes(maze.rooms(), counts)?)
    } else {
        print_rooms(&rooms_after(&maze, steps)?)
    }
}

pub fn rooms_after(maze: &Maze<'_, impl Storage>, steps: u64) -> Outcome<Vec<RoomState>> {
    let mut rooms = vec![RoomState::default(); maze.rooms() as usize];
    maze.snapshot(steps, &mut rooms).map_err(Failure::new)?;
    Ok(rooms)
}

fn print_rooms(rooms: &[RoomState]) -> Outcome {
    print_table("room\tvisits\tpointer\tfirst_visit\n", rooms.len(), |rows, text| {
        for (room, state) in (rows.start as u64 + 1..).zip(&rooms[rows]) {
            write_row([room, state.visits, state.pointer.into(), state.first_visit], text);
        }
    })
}

/// Each exit is where it leads, and how often it was taken.
fn print_exits(lists: &Lists<(u32, u64)>) -> Outcome {
    print_table("room\texit\tto\ttaken\n", lists.len(), |rows, text| {
        for (room, exit, (to, taken)) in lists.links_in(rows) {
            write_row([room as u64 + 1, exit as u64 + 1, to.into(), taken], text);
        }
    })
}

fn print_table(
    heading: &str,
    len: usize,
    write: impl Fn(Range<usize>, &mut Text) + Sync,
) -> Outcome {
    output::write(heading.as_bytes())?;
    let mut taken = 0;
    let take = |rows: &mut Range<usize>| {
        *rows = taken..len.min(taken + ROWS_A_JOB);
        taken = rows.end;
        Ok(taken < len)
    };
    let work = |rows: &mut Range<usize>, text: &mut Text| {
        write(rows.clone(), text);
        Ok(())
    };
    relay::run(take, work, |_, text| output::write(text))
}

#[inline]
fn write_row(numbers: [u64; 4], text: &mut Text) {
    text.extend(numbers.into_iter().zip(*b"\t\t\t\n"));
}
