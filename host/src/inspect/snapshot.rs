//! `farwalk snapshot`: a table of every room or every exit of a maze, after some steps.

use std::ops::Range;

use farwalk_core::{Index, Kind, Maze, RoomState, Storage};

use super::subject::Loaded;
use crate::args::Subject;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::lines::Lines;
use crate::solve::memory;
use crate::solve::output::{self, Stdout};
use crate::solve::relay::{self, Jobs};

const ROWS_PER_JOB: usize = 4096;

pub fn run(subject: &Subject, steps: u64, shows_exits: bool) -> Outcome {
    let loaded = Loaded::open(subject, Some(Kind::Maze))?;
    match &loaded.plain {
        Some(plain) => print(plain, &loaded.given_lens, steps, shows_exits),
        None => print(&loaded.index, &loaded.given_lens, steps, shows_exits),
    }
}

/// The state of each room after this many steps, from room 1 on.
pub fn rooms_after(maze: &Maze<'_, impl Storage>, steps: u64) -> Outcome<Vec<RoomState>> {
    let mut rooms = memory::filled(RoomState::default(), maze.rooms() as usize)?;
    maze.snapshot(steps, &mut rooms).map_err(Failure::new)?;
    Ok(rooms)
}

fn print(
    index: &Index<'_, impl Storage>,
    given_lens: &[u32],
    steps: u64,
    shows_exits: bool,
) -> Outcome {
    let maze = index.as_maze().expect("only a maze is loaded");
    if shows_exits {
        print_exits(exits_after(&maze, given_lens, steps)?)
    } else {
        print_rooms(rooms_after(&maze, steps)?)
    }
}

#[derive(Clone, Copy, Default)]
struct Exit {
    to: u32,
    /// How many of the steps took this exit.
    taken: u64,
}

/// Each room's exits as its text gave them. The copies that widening made of an exit count as one.
fn exits_after(
    maze: &Maze<'_, impl Storage>,
    given_lens: &[u32],
    steps: u64,
) -> Outcome<Lists<Exit>> {
    let widened = Lists::of_first_takes(maze.rooms(), || {
        maze.exit_counts(steps).map(|exit| (exit.from, Exit { to: exit.to, taken: exit.taken }))
    })?;
    widened.unwidened(given_lens, |exit, copy| Exit { taken: exit.taken + copy.taken, ..exit })
}

fn print_rooms(rooms: Vec<RoomState>) -> Outcome {
    print_table("room\tvisits\tpointer\tfirst_visit\n", rooms.len(), move |rows, lines| {
        for (room, state) in (rows.start as u64 + 1..).zip(&rooms[rows]) {
            lines.push_row([room, state.visits(), state.pointer().into(), state.first_visit()]);
        }
    })
}

fn print_exits(lists: Lists<Exit>) -> Outcome {
    print_table("room\texit\tto\ttaken\n", lists.len(), move |rows, lines| {
        for (room, position, exit) in lists.links_in(rows) {
            lines.push_row([room as u64 + 1, position as u64 + 1, exit.to.into(), exit.taken]);
        }
    })
}

/// Prints the heading, and then has `write_rows` write ranges of the rows on several cores.
fn print_table(
    heading: &str,
    row_count: usize,
    write_rows: impl Fn(Range<usize>, &mut Lines) + Send + Sync + 'static,
) -> Outcome {
    output::write(heading.as_bytes())?;
    let work = move |rows: &Range<usize>, lines: &mut Lines| {
        write_rows(rows.clone(), lines);
        Ok(())
    };
    relay::run(Rows { remaining: 0..row_count }, work, Stdout).map(drop)
}

/// The rows of a table, as a stream of short ranges.
struct Rows {
    remaining: Range<usize>,
}

impl Jobs for Rows {
    type Job = Range<usize>;

    fn next(&mut self, job: &mut Range<usize>) -> Outcome<bool> {
        *job = self.remaining.start..self.remaining.end.min(self.remaining.start + ROWS_PER_JOB);
        self.remaining.start = job.end;
        Ok(!self.remaining.is_empty())
    }

    fn may_block(&self) -> bool {
        false
    }
}
