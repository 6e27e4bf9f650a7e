//! `farwalk snapshot`.

use std::ops::Range;

use farwalk_core::{Index, Kind, Maze, RoomState, Storage};

use crate::args::Subject;
use crate::failure::{Failure, Outcome};
use crate::inspect::subject::Loaded;
use crate::lists::Lists;
use crate::solve::memory;
use crate::solve::output::{self, Text};
use crate::solve::relay::{self, Jobs, Stdout};

const ROWS_A_JOB: usize = 4096;

pub fn run(subject: &Subject, steps: u64, of_exits: bool) -> Outcome {
    let Loaded { index, plain, given_lens, .. } = Loaded::open(subject, Some(Kind::Maze))?;
    match plain {
        Some(index) => print(&index, &given_lens, steps, of_exits),
        None => print(&index, &given_lens, steps, of_exits),
    }
}

fn print(index: &Index<'_, impl Storage>, lens: &[u32], steps: u64, of_exits: bool) -> Outcome {
    let maze = index.as_maze().expect("only a maze is loaded");
    if of_exits {
        let counts = || maze.exit_counts(steps).map(|exit| (exit.from, (exit.to, exit.taken)));
        let add = |(to, taken), (_, again)| (to, taken + again);
        print_exits(Lists::of_first_takes(maze.rooms(), counts)?.folded(lens, add)?)
    } else {
        print_rooms(rooms_after(&maze, steps)?)
    }
}

pub fn rooms_after(maze: &Maze<'_, impl Storage>, steps: u64) -> Outcome<Vec<RoomState>> {
    let mut rooms = memory::filled(RoomState::default(), maze.rooms() as usize)?;
    maze.snapshot(steps, &mut rooms).map_err(Failure::new)?;
    Ok(rooms)
}

fn print_rooms(rooms: Vec<RoomState>) -> Outcome {
    print_table("room\tvisits\tpointer\tfirst_visit\n", rooms.len(), move |rows, text| {
        for (room, state) in (rows.start as u64 + 1..).zip(&rooms[rows]) {
            write_row([room, state.visits(), state.pointer().into(), state.first_visit()], text);
        }
    })
}

/// Each exit is where it leads, and how often it was taken.
fn print_exits(lists: Lists<(u32, u64)>) -> Outcome {
    print_table("room\texit\tto\ttaken\n", lists.len(), move |rows, text| {
        for (room, exit, (to, taken)) in lists.links_in(rows) {
            write_row([room as u64 + 1, exit as u64 + 1, to.into(), taken], text);
        }
    })
}

fn print_table(
    heading: &str,
    len: usize,
    write: impl Fn(Range<usize>, &mut Text) + Send + Sync + 'static,
) -> Outcome {
    output::write(heading.as_bytes())?;
    let work = move |rows: &Range<usize>, text: &mut Text| {
        write(rows.clone(), text);
        Ok(())
    };
    relay::run(Rows(0..len), work, Stdout).map(drop)
}

/// Those that are still to be printed.
struct Rows(Range<usize>);

impl Jobs for Rows {
    type Job = Range<usize>;

    fn next(&mut self, job: &mut Range<usize>) -> Outcome<bool> {
        let Self(rows) = self;
        *job = rows.start..rows.end.min(rows.start + ROWS_A_JOB);
        rows.start = job.end;
        Ok(rows.start < rows.end)
    }

    fn may_wait(&self) -> bool {
        false
    }
}

#[inline]
fn write_row(numbers: [u64; 4], text: &mut Text) {
    text.extend(numbers.into_iter().zip(*b"\t\t\t\n"));
}
