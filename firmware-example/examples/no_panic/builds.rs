//! The public functions of the builders, `Holder` and the contest's checks.

use core::fmt::Display;

use farwalk_core::contest::{self, Violation};
use farwalk_core::{Error, Holder, Kind, Maze, MazeBuilder, Portals, PortalsBuilder, Progress};

use crate::unknown::{Words, any, callback, items};

pub fn cover() {
    cover![Kind::arena_len, Maze::arena_len, Portals::arena_len, Kind::fmt, Error::fmt,];
    cover![Progress::is_pending, Progress::is_done, Portals::widened_slots];
    cover![
        Holder::<Words>::new,
        Holder::<Words>::clear,
        Holder::<Words>::begin,
        Holder::<Words>::start_at,
        Holder::<Words>::any_periods,
        Holder::<Words>::one_way,
        Holder::<Words>::push,
        Holder::<Words>::step,
        Holder::<Words>::finish,
        || Holder::<Words>::rebuild::<Error>(any(), |arena| callback(arena)),
        Holder::<Words>::index,
    ];
    cover![
        MazeBuilder::<[u32]>::new,
        MazeBuilder::<[u32]>::one_way,
        MazeBuilder::<[u32]>::step,
        MazeBuilder::<[u32]>::start_at,
        || MazeBuilder::<[u32]>::room(any(), items()),
        || MazeBuilder::<[u32]>::exits(any(), items()),
        MazeBuilder::<[u32]>::finish,
    ];
    cover![
        PortalsBuilder::<[u32]>::new,
        PortalsBuilder::<[u32]>::any_periods,
        PortalsBuilder::<[u32]>::step,
        || PortalsBuilder::<[u32]>::periods(any(), items()),
        || PortalsBuilder::<[u32]>::targets(any(), items()),
        PortalsBuilder::<[u32]>::finish,
    ];
    cover![
        contest::arena_len,
        |arena: &mut [u32]| contest::check(any(), items(), arena),
        contest::subtasks,
        |arena: &mut [u32]| contest::Subtask::check(any(), items(), arena),
        Violation::line,
        Violation::fmt,
    ];
}
