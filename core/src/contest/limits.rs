//! The contests' limits, and the table of their subtasks.

use crate::base::Kind;

/// The most slots in a contest's portal map, and so the most cities.
pub const MAX_SLOTS: u32 = 100_000;
/// The most queries to a contest's portal map.
pub const MAX_TRIPS: u32 = 50_000;
/// The largest day, and the most moves, in a contest's trip.
pub const MAX_DAYS: u64 = 1_000_000_000_000_000_000;
/// The most rooms in a contest's maze, and the most queries to it.
pub const MAX_ROOMS: u32 = 800_000;
/// The most steps in a contest's maze query.
pub const MAX_STEPS: u64 = 1_000_000_000_000_000;

/// A part of a contest problem that has tighter limits, and earns points by itself.
///
/// ```
/// use farwalk_core::{Kind, contest};
///
/// let [path, _, one_query, _] = contest::subtasks(Kind::Maze);
/// let two_queries = "2 2\n1 2\n1 1\n7\n8\n";
/// let mut arena = [0; contest::arena_len(2)];
/// assert!(path.check(two_queries.bytes(), &mut arena)?.is_none());
/// assert!(one_query.check(two_queries.bytes(), &mut arena)?.is_some());
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subtask {
    /// The problem that the subtask belongs to.
    pub kind: Kind,
    /// The subtask's number, from 1 to 4.
    pub number: u8,
    /// A few words that say what sets the subtask apart, such as "one query".
    pub summary: &'static str,
    /// The most slots of a portal map, or the most rooms of a maze.
    pub max_size: u32,
    /// The most queries in one input.
    pub max_queries: u32,
    /// The most moves or steps in one query.
    pub max_moves: u64,
    /// Whether each room `i` must be joined to just the rooms `i - 1` and `i + 1`.
    pub is_path: bool,
}

/// A problem's subtasks, in order. The last is the whole problem, and so contains the others.
pub const fn subtasks(kind: Kind) -> &'static [Subtask; 4] {
    match kind {
        Kind::Portals => &PORTALS_SUBTASKS,
        Kind::Maze => &MAZE_SUBTASKS,
    }
}

const PORTALS_SUBTASKS: [Subtask; 4] = [
    Subtask { number: 1, summary: "at most 200 moves", max_moves: 200, ..PORTALS },
    Subtask { number: 2, summary: "at most 2000 slots", max_size: 2000, ..PORTALS },
    Subtask { number: 3, summary: "at most 10000 slots", max_size: 10_000, ..PORTALS },
    PORTALS,
];

const MAZE_SUBTASKS: [Subtask; 4] = [
    Subtask { number: 1, summary: "a path, numbered in order", is_path: true, ..MAZE },
    Subtask {
        number: 2,
        summary: "at most 2000 rooms and 2000 queries",
        max_size: 2000,
        max_queries: 2000,
        ..MAZE
    },
    Subtask { number: 3, summary: "one query", max_queries: 1, ..MAZE },
    MAZE,
];

const PORTALS: Subtask = Subtask {
    kind: Kind::Portals,
    number: 4,
    summary: "no further limit",
    max_size: MAX_SLOTS,
    max_queries: MAX_TRIPS,
    max_moves: MAX_DAYS,
    is_path: false,
};

const MAZE: Subtask = Subtask {
    kind: Kind::Maze,
    number: 4,
    summary: "no further limit",
    max_size: MAX_ROOMS,
    max_queries: MAX_ROOMS,
    max_moves: MAX_STEPS,
    is_path: false,
};
