use core::fmt::Display;

use farwalk_core::contest::{self, Violation};
use farwalk_core::{Error, Kind, Maze, MazeBuilder, Portals, PortalsBuilder};

use crate::unknown::{any, items};

pub fn cover() {
    cover![
        Kind::arena_len,
        Maze::arena_len,
        Maze::tree_arena_len,
        Portals::arena_len,
        Kind::fmt,
        Error::fmt,
    ];
    cover![
        MazeBuilder::<[u32]>::new,
        MazeBuilder::<[u32]>::start_at,
        || MazeBuilder::<[u32]>::room(any(), items()),
        || MazeBuilder::<[u32]>::exits(any(), items()),
        MazeBuilder::<[u32]>::finish,
        MazeBuilder::<[u32]>::finish_with_rest,
        MazeBuilder::<[u32]>::finish_tree,
    ];
    cover![
        PortalsBuilder::<[u32]>::new,
        || PortalsBuilder::<[u32]>::periods(any(), items()),
        || PortalsBuilder::<[u32]>::targets(any(), items()),
        PortalsBuilder::<[u32]>::finish,
        PortalsBuilder::<[u32]>::finish_with_rest,
    ];
    cover![
        contest::arena_len,
        |arena: &mut [u32]| contest::check(any(), items(), arena),
        Violation::line,
        Violation::fmt,
    ];
}
