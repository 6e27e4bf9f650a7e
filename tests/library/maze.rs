//! The maze engine against the simulator, and its two builds against each other.

use farwalk_core::{Error, Index, Kind, MAX_LINKS, Maze, MazeBuilder, Part};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, image_of, random};

const KIND: Kind = Kind::Maze;

/// Builds both ways, which must end alike.
pub fn build<'a>(map: &Map, arena: &'a mut Vec<u32>) -> Result<Maze<'a>, Error> {
    // With the `fast` feature, only a build in one piece takes the way for trees.
    arena.fill(u32::MAX);
    let as_tree = map.maze_builder(arena)?.finish().map(image_of);
    let mut builder = map.maze_builder(arena)?;
    let maze = builder.step(u32::MAX - 1).and_then(|_| builder.finish());
    assert_eq!(maze.map(image_of), as_tree, "{map:?}");
    maze
}

/// At every step until the walk repeats, and near 2^64.
pub fn assert_walks_as_simulated(maze: &Maze<'_>, map: &Map) {
    let walk = Walk::of_maze(map);
    assert_eq!(maze.settles_after(), walk.settles_after, "{map:?}");
    assert_eq!(maze.exits() as usize, walk.cycle().len());
    let steps: Vec<u64> = walk.telling_steps().collect();
    let mut rooms = vec![0; steps.len()];
    maze.rooms_after(&steps, &mut rooms).unwrap();
    for (steps, room) in steps.into_iter().zip(rooms) {
        assert_eq!([room, maze.room_after(steps)], [walk.after(steps); 2], "{steps} in {map:?}");
    }
}

/// Checks an outcome against the definition of a maze.
pub fn assert_answered_or_rightly_refused(map: &Map, arena: &mut Vec<u32>) {
    let ways_in = |room| map.lists.iter().flatten().filter(|&&to| to == room).count() as u32;
    let list = |room: u32| &map.lists[room as usize - 1];
    let mut reached = vec![map.start];
    while let Some(&new) =
        reached.iter().flat_map(|&from| list(from)).find(|to| !reached.contains(to))
    {
        reached.push(new);
    }
    match build(map, arena) {
        Ok(maze) => {
            assert!((1..=map.places()).all(|room| ways_in(room) as usize == list(room).len()));
            assert_eq!(reached.len(), map.lists.len());
            assert_walks_as_simulated(&maze, map);
        }
        Err(Error::NoLinks { place, .. }) => assert!(list(place).is_empty()),
        Err(Error::Unreachable { room, start }) => {
            assert!(start == map.start && !reached.contains(&room))
        }
        Err(Error::Unbalanced { room, ways_in: said_in, exits }) => {
            assert_eq!((said_in, exits as usize), (ways_in(room), list(room).len()));
            assert!(said_in > exits);
        }
        Err(error) => panic!("{error}: {map:?}"),
    }
}

#[test]
fn random_mazes_walk_as_simulated_from_any_room() {
    for mut rng in random::seeds(0..3000) {
        let rooms = rng.u32(1..=60);
        let map = random::maze(&mut rng, rooms);
        let mut arena = Vec::new();
        let maze = build(&map, &mut arena).unwrap();
        assert_eq!((maze.rooms(), maze.start()), (rooms, map.start));
        assert_walks_as_simulated(&maze, &map);
    }
}

#[test]
fn larger_mazes_walk_as_simulated() {
    for mut rng in random::seeds(0..40) {
        let map = random::maze(&mut rng, 1200);
        assert_walks_as_simulated(&build(&map, &mut Vec::new()).unwrap(), &map);
    }
}

#[test]
fn the_tree_build_gives_the_general_index_and_touches_only_21_bytes_a_room() {
    for mut rng in random::seeds(0..60) {
        // Round numbers leave the least to spare where sizes are rounded up.
        let rooms = rng.u32(20_000..60_000).next_multiple_of(if rng.bool() { 512 } else { 1 });
        let map = random::tree(&mut rng, rooms);
        let before: Vec<u32> = (0..map.arena_len()).map(|_| rng.u32(..)).collect();
        let (mut arena, mut other, used) = (before.clone(), Vec::new(), 21 * rooms as usize / 4);
        let as_tree = image_of(map.build(&mut arena[..]).unwrap());
        assert_eq!(arena[used..] == before[used..], cfg!(feature = "fast"));
        let maze = build(&map, &mut other).unwrap();
        assert!(image_of(maze) == as_tree);
        assert!(Index::from(maze).size_in_bytes() <= 17 * rooms as usize);
    }
}

/// On this path the walker turns back at each new room, so it first enters room r + 1 at step r².
#[test]
fn times_past_32_bits_are_exact() {
    let rooms = 200_000;
    let list = |room: u32| [room + 1, room - 1].into_iter().filter(|to| (1..=rooms).contains(to));
    let (map, mut arena) =
        (Map::maze((1..=rooms).map(|room| list(room).collect()).collect()), Vec::new());
    let maze = build(&map, &mut arena).unwrap();
    assert!(Index::from(maze).size_in_bytes() <= 17 * rooms as usize);
    let right = |steps: u64| {
        let sweep = (steps as f64).sqrt().round() as u64;
        (sweep + 1 - steps.abs_diff(sweep * sweep)) as u32
    };
    let small = Walk::of_maze(&Map::maze([&map.lists[..49], &[vec![49]]].concat()));
    assert!((0..2000).all(|steps| small.after(steps) == right(steps)));
    for mut rng in random::seeds(0..100_000) {
        let steps = rng.u64(..maze.settles_after());
        assert_eq!(maze.room_after(steps), right(steps));
        assert_eq!(maze.trail(steps).nth(3), Some(right(steps + 3)));
    }
}

#[test]
fn mazes_with_as_many_exits_as_a_tree_are_not_taken_for_one() {
    for mut rng in random::seeds(0..6000) {
        let rooms = rng.u32(3..=40);
        let mut map = random::tree(&mut rng, rooms);
        let exit = |map: &Map, rng: &mut fastrand::Rng| {
            let room = rng.usize(..map.lists.len());
            (room, rng.usize(..map.lists[room].len()))
        };
        match rng.u8(..4) {
            0 => map = random::balanced(&mut rng, rooms, rooms - 2),
            1 => {
                let (room, place) = exit(&map, &mut rng);
                map.lists[room][place] = rng.u32(1..=rooms);
            }
            2 => {
                let [(room, place), (other, other_place)] = [(); 2].map(|()| exit(&map, &mut rng));
                let to = map.lists[room][place];
                map.lists[room][place] = std::mem::replace(&mut map.lists[other][other_place], to);
            }
            // Every corridor is listed from both ends, but they make cycles and islands.
            _ => {
                let ends = (1..rooms).map(|room| (room, rng.u32(..rooms)));
                let exits = ends.flat_map(|(from, to)| [(from, to), (to, from)]).collect();
                map = random::shuffled(&mut rng, rooms, exits);
            }
        }
        assert_answered_or_rightly_refused(&map, &mut Vec::new());
    }
}

/// Searching for each exit's reverse would take 10^11 comparisons here.
#[test]
fn two_hubs_that_list_each_other_many_times_build_in_linear_time() {
    let (rooms, half) = (1_000_000, 499_999);
    let hub = |other: u32| [vec![other; half], vec![3]].concat();
    let ring = (3..=rooms).map(|room| vec![if room == rooms { 1 } else { room + 1 }]);
    let mut map = Map::maze([hub(2), hub(1)].into_iter().chain(ring).collect());
    map.lists[1][half] = 2;
    assert_eq!(map.links(), 2 * rooms - 2);
    assert_eq!(build(&map, &mut Vec::new()).unwrap().exits(), map.links());
}

#[test]
fn a_builder_takes_pieces_names_each_fault_and_goes_on_after_it() {
    let miscount = |given| Err(Error::Miscount { part: Part::Rooms, expected: 2, given });
    let mut arena = [0; Maze::arena_len(2, 3)];
    for places in [0, MAX_LINKS + 1] {
        let error = Error::PlaceCount { kind: KIND, places: places.into() };
        assert_eq!(MazeBuilder::new(&mut arena, places).err(), Some(error));
    }
    assert_eq!(MazeBuilder::new(&mut arena, 2).unwrap().finish().map(drop), miscount(0));

    let mut builder = MazeBuilder::new(&mut arena, 2).unwrap();
    assert_eq!(builder.start_at(3), Err(Error::NoSuchStart { kind: KIND, place: 3, places: 2 }));
    assert_eq!(builder.room([]), Err(Error::NoLinks { kind: KIND, place: 1 }));
    let no_room = Error::NoSuchTarget { kind: KIND, from: 1, to: 3, places: 2 };
    assert_eq!(builder.exits([1, 3]), Err(no_room));
    builder.exits([2]).and_then(|()| builder.room([])).unwrap();
    assert_eq!(builder.room([]), Err(Error::NoLinks { kind: KIND, place: 2 }));
    builder.room([1]).unwrap();
    assert_eq!(builder.room([1]), miscount(3));
    let maze = builder.finish().unwrap();
    assert_walks_as_simulated(&maze, &Map::maze(vec![vec![1, 2], vec![1]]));
    let too_few = Error::Miscount { part: Part::Elements, expected: 1, given: 0 };
    assert_eq!(maze.rooms_after(&[1], &mut []), Err(too_few));
}
