use farwalk_core::{Index, Maze, Portals, Queries, RoomState};

use crate::unknown::{any, drain};

pub fn cover() {
    cover![Queries::len, Queries::is_empty];
    cover![RoomState::visits, RoomState::pointer, RoomState::first_visit];
    cover![
        Index::kind,
        Index::as_portals,
        Index::as_maze,
        Index::places,
        Index::links,
        Index::size_in_bytes,
        Index::answer,
    ];
    cover![
        Maze::rooms,
        Maze::exits,
        Maze::start,
        Maze::settles_after,
        Maze::room_after,
        Maze::rooms_after,
        Maze::snapshot,
        Maze::covered_after,
        || drain(Maze::trail(any(), any())),
        || drain(Maze::exits_as_first_taken(any())),
    ];
    cover![
        Portals::cities,
        Portals::slots,
        Portals::longest_period,
        Portals::city_after,
        Portals::cities_after,
        || drain(Portals::targets(any(), any())),
        || Portals::trail(any(), any()).map(drain),
    ];
}
