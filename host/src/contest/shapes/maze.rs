//! Mazes of a given number of rooms.

use clap::ValueEnum;
use farwalk_core::{MAX_LINKS, contest};

use super::Random;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MazeShape {
    /// Each room hangs on any earlier one
    Random,
    /// Each room hangs on one of the 8 before it
    Deep,
    /// A path, numbered in order
    Line,
    /// A path that turns the walker back at each new room: the slowest to settle
    Worst,
    /// Every room hangs on room 1
    Star,
    /// A path through half of the rooms, with the others hanging on it
    Caterpillar,
    /// A path through half of the rooms, with the others hanging on its end
    Broom,
    /// A complete binary tree
    Binary,
    /// Every room hangs on one of 8 hubs
    Hubs,
    /// A square grid, numbered row by row, which no contest allows
    Grid,
}

impl MazeShape {
    /// A tree's rooms are numbered at random, unless `in_order` is set. Room 0 keeps its number.
    pub fn map(self, rooms: u32, in_order: bool, random: &mut Random) -> Outcome<Lists> {
        let exits = 2 * self.corridors(rooms);
        if exits > MAX_LINKS {
            return Err(Failure::new(format_args!(
                "--size {rooms} is too large: this maze would have {exits} exits, and a map may \
                 have {MAX_LINKS}"
            )));
        }
        if rooms == 1 {
            return Lists::new(1, |link| link(0, 0));
        }
        if self == Self::Grid {
            return grid(rooms, random);
        }
        let tree = self.tree(rooms, random)?;
        let fixed_labels = 1;
        if in_order { Ok(tree) } else { tree.relabelled(&random.labels(rooms, fixed_labels)?) }
    }

    fn corridors(self, rooms: u32) -> u32 {
        if self != Self::Grid {
            return rooms - 1;
        }
        // Each room has a corridor to the west and one to the north, except at the edges.
        let width = rooms.isqrt();
        2 * rooms - rooms.div_ceil(width) - width
    }

    fn tree(self, rooms: u32, random: &mut Random) -> Outcome<Lists> {
        let parents = memory::collect((1..rooms).map(|room| self.parent(room, rooms, random)))?;
        let mut tree = Lists::new(rooms, |link| {
            for (room, &parent) in (1..).zip(&parents) {
                link(room, parent);
                link(parent, room);
            }
        })?;
        tree.for_each_mut(|exits| match self {
            // A walker takes the second exit first, which is then the one to the parent.
            Self::Worst => exits.reverse(),
            _ => random.shuffle(exits),
        });
        Ok(tree)
    }

    fn parent(self, room: u32, rooms: u32, random: &mut Random) -> u32 {
        match self {
            Self::Random => random.index(room),
            Self::Deep => room - 1 - random.index(room.min(8)),
            Self::Star => 0,
            Self::Caterpillar if room > rooms / 2 => random.index(rooms / 2),
            Self::Broom if room > rooms / 2 => rooms / 2,
            Self::Binary => (room - 1) / 2,
            Self::Hubs => random.index(room.min(8)),
            _ => room - 1,
        }
    }

    /// Draws a query for `--uniform`. Unless `max` is given, `Worst` and `Line` get at most about
    /// as many steps as their walks take to settle.
    pub fn steps(self, rooms: u32, max: Option<u64>, random: &mut Random) -> u64 {
        let square = u64::from(rooms).pow(2);
        match self {
            Self::Worst => random.up_to(max.unwrap_or(square)),
            Self::Line => random.up_to(max.unwrap_or((square / 2).max(1))),
            Self::Random | Self::Star => random.up_to(max.unwrap_or(contest::MAX_STEPS)),
            _ => random.any_magnitude(max.unwrap_or(contest::MAX_STEPS)),
        }
    }
}

/// Each room's exits go clockwise, from a random one. The last row may be short.
fn grid(rooms: u32, random: &mut Random) -> Outcome<Lists> {
    let width = rooms.isqrt();
    let mut grid = Lists::new(rooms, |link| {
        for room in 0..rooms {
            let column = room % width;
            let north = room.checked_sub(width);
            let east = (column + 1 < width).then_some(room + 1);
            let south = Some(room + width);
            let west = (column > 0).then(|| room - 1);
            for to in [north, east, south, west].into_iter().flatten() {
                if to < rooms {
                    link(room, to);
                }
            }
        }
    })?;
    grid.for_each_mut(|exits| exits.rotate_left(random.below(exits.len() as u64) as usize));
    Ok(grid)
}
