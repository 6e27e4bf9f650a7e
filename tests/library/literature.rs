//! Two theorems on rotor-router walks, which hold only if the index is right on general graphs.

use std::collections::{HashSet, VecDeque};

use farwalk_tests::{Map, random};
use itertools::Itertools;

use crate::maze;

fn eccentricity(map: &Map, room: u32) -> u64 {
    let (mut seen, mut queue, mut farthest) =
        (HashSet::from([room]), VecDeque::from([(room, 0)]), 0);
    while let Some((room, distance)) = queue.pop_front() {
        let new = map.lists[room as usize - 1].iter().filter(|&&to| seen.insert(to));
        queue.extend(new.map(|&to| (to, distance + 1)));
        farthest = distance;
    }
    farthest
}

/// Yanovski, Wagner and Bruckstein, "A distributed ant algorithm for efficiently patrolling a
/// network", Algorithmica 37 (2003).
#[test]
fn a_walk_settles_within_exits_times_diameter_steps() {
    for mut rng in random::seeds(0..1000) {
        let rooms = rng.u32(1..=80);
        let map = random::maze(&mut rng, rooms);
        let diameter = (1..=rooms).map(|room| eccentricity(&map, room)).max().unwrap();
        let settles_after = maze::build(&map, &mut Vec::new()).unwrap().settles_after();
        assert!(settles_after <= u64::from(map.links()) * diameter, "{map:?}");
    }
}

/// Over all rotations of each room's list, and counted up to rotation.
fn settled_tours(rooms: u32, are_joined: fn(u32, u32) -> bool) -> usize {
    let rotations = |room| {
        let list = (0..rooms).filter(|&to| are_joined(room, to)).map(|to| to + 1).collect_vec();
        (0..list.len()).map(move |by| [&list[by..], &list[..by]].concat())
    };
    let tour = |map: Map| {
        let mut arena = Vec::new();
        let maze = maze::build(&map, &mut arena).unwrap();
        // A tour takes the exit from room 1 to room 2 once, so each is read from there.
        let exits = maze.trail(maze.settles_after()).tuple_windows::<(u32, u32)>();
        exits.skip_while(|&exit| exit != (1, 2)).take(maze.exits() as usize).collect_vec()
    };
    (0..rooms).map(rotations).multi_cartesian_product().map(Map::maze).map(tour).unique().count()
}

#[test]
fn settled_tours_are_as_many_as_spanning_trees() {
    assert_eq!(settled_tours(4, |one, other| one != other), 16);
    assert_eq!(settled_tours(5, |one, other| one != other), 125);
    assert_eq!(settled_tours(8, |one, other| (one ^ other).is_power_of_two()), 384);
}
