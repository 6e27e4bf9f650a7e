//! Mazes of a given number of rooms.

use clap::ValueEnum;
use farwalk_core::{MAX_LINKS, contest};

use super::Random;
use crate::failure::{Failure, Outcome};
use crate::lists::Lists;
use crate::solve::memory;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum MazeShape {
    /// Each room hangs on any earlier one
    #[default]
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
    pub fn lists(self, rooms: u32, random: &mut Random) -> Outcome<Lists> {
        let exits = 2 * self.corridors(rooms);
        if exits > MAX_LINKS {
            return Err(Failure::new(format_args!(
                "--size {rooms} is too large: this maze would have {exits} exits, and a map may \
                 have {MAX_LINKS}"
            )));
        } else if rooms == 1 {
            return Lists::new(1, |link| link(0, 0));
        } else if self == Self::Grid {
            return grid(rooms, random);
        }
        let parents = memory::collect((1..rooms).map(|room| self.parent(room, rooms, random)))?;
        let mut lists = Lists::new(rooms, |link| {
            for (room, &parent) in (1..).zip(&parents) {
                link(room, parent);
                link(parent, room);
            }
        })?;
        lists.for_each_mut(|exits| match self {
            Self::Worst => exits.reverse(),
            _ => random.shuffle(exits),
        });
        if self == Self::Line { Ok(lists) } else { lists.relabelled(&random.labels(rooms, 1)?) }
    }

    fn corridors(self, rooms: u32) -> u32 {
        // In a grid each room has one to the west and one to the north, but for those at an edge.
        let width = rooms.isqrt();
        if self == Self::Grid { 2 * rooms - rooms.div_ceil(width) - width } else { rooms - 1 }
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

    /// A query. Unless `max` is given, the paths keep to the steps before they settle.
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

/// Exits go clockwise, from a random one. The last row may be short.
fn grid(rooms: u32, random: &mut Random) -> Outcome<Lists> {
    let width = rooms.isqrt();
    let mut lists = Lists::new(rooms, |link| {
        for room in 0..rooms {
            let column = room % width;
            let (north, south) = (room.checked_sub(width), Some(room + width));
            let (east, west) =
                ((column + 1 < width).then_some(room + 1), (column > 0).then(|| room - 1));
            let neighbours = [north, east, south, west].into_iter().flatten();
            neighbours.filter(|&to| to < rooms).for_each(|to| link(room, to));
        }
    })?;
    lists.for_each_mut(|exits| exits.rotate_left(random.below(exits.len() as u64) as usize));
    Ok(lists)
}
