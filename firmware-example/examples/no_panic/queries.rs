//! The public functions of queries and tallies, in each kind of storage.

use farwalk_core::{
    AnyWidth, Dynamic, Index, Kind, Maze, Plain, Portals, Queries, Query, RoomState, Storage, Tally,
};

use crate::unknown::{Words, any, drain, items};

pub fn cover() {
    cover![RoomState::visits, RoomState::pointer, RoomState::first_visit];
    cover![Queries::len, Queries::is_empty, Index::size_in_bytes];
    cover![Kind::tally_len, Maze::tally_len, Portals::tally_len];
    cover![Tally::<Words>::new];
    cover![cover_in::<Plain>, cover_in::<AnyWidth>, cover_in::<Dynamic>];
    cover![Index::<AnyWidth>::as_dynamic, Index::to_any_width];
}

fn cover_in<S: Storage>() {
    cover![
        Index::<S>::kind,
        Index::<S>::as_portals,
        Index::<S>::as_maze,
        Index::<S>::places,
        Index::<S>::links,
        Index::<S>::id,
        Index::<S>::city_after,
        Index::<S>::cities_after,
        Index::<S>::room_after,
        Index::<S>::rooms_after,
        Index::<S>::answer,
        |query: Query| Index::<S>::trail(any(), query).map(drain),
        |query: Query| Index::<S>::fate(any(), query),
    ];
    cover![
        Maze::<S>::rooms,
        Maze::<S>::exits,
        Maze::<S>::start,
        Maze::<S>::settles_after,
        Maze::<S>::room_after,
        Maze::<S>::rooms_after,
        Maze::<S>::fate,
        Maze::<S>::snapshot,
        Maze::<S>::covered_after,
        || drain(Maze::<S>::trail(any(), any())),
        || drain(Maze::<S>::exit_counts(any(), any())),
    ];
    cover![
        Portals::<S>::cities,
        Portals::<S>::slots,
        Portals::<S>::longest_period,
        Portals::<S>::city_after,
        Portals::<S>::cities_after,
        Portals::<S>::fate,
        || drain(Portals::<S>::targets(any(), any())),
        || Portals::<S>::trail(any(), any()).map(drain),
    ];
    cover![
        |index: &Index<S>| Tally::<Words>::watch(any(), index, items()),
        |index: &Index<S>| Tally::<Words>::step(any(), index, any()),
        |index: &Index<S>| Tally::<Words>::prepare(any(), index, items()),
        |index: &Index<S>, query: Query| Tally::<Words>::visits(any(), index, query),
        |index: &Index<S>, query: Query| Tally::<Words>::until(any(), index, query),
        |index: &Index<S>, query: Query| Tally::<Words>::arrival(any(), index, query, any()),
        |index: &Index<S>| Tally::<Words>::visits_of_each(any(), index, any(), any()),
        |index: &Index<S>| Tally::<Words>::until_of_each(any(), index, any(), any()),
    ];
}
