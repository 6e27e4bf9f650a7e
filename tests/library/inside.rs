//! Trails, snapshots and facts against the simulators.

use farwalk_core::{Error, Part, RoomState, Trip};
use farwalk_tests::simulate::{Rotors, Walk, Walker};
use farwalk_tests::{Map, random};

use crate::{maze, portals};

fn mazes() -> impl Iterator<Item = (Map, fastrand::Rng)> {
    random::seeds(0..600).map(|mut rng| {
        let rooms = rng.u32(1..=25);
        (random::maze(&mut rng, rooms), rng)
    })
}

fn assert_follows(trail: impl Iterator<Item = u32>, walk: &Walk, from: u64) {
    assert_eq!(trail.size_hint(), (usize::MAX, None));
    let right = (u128::from(from)..).map(|steps| walk.after(steps));
    let len = walk.places.len() + 9;
    assert!(trail.take(len).eq(right.take(len)), "from step {from}");
}

#[test]
fn maze_trails_follow_the_walk_from_any_step_and_past_2_to_the_64() {
    for (map, mut rng) in mazes() {
        let (walk, mut arena) = (Walk::of_maze(&map), Vec::new());
        let maze = maze::build(&map, &mut arena).unwrap();
        for steps in (0..=walk.settles_after + 1).chain([random::number(&mut rng), u64::MAX]) {
            assert_follows(maze.trail(steps), &walk, steps);
        }
    }
}

#[test]
fn portal_trails_follow_the_walk_from_any_day_and_past_2_to_the_64() {
    for mut rng in random::seeds(0..600) {
        let (map, mut arena) = (random::portals(&mut rng, 60), Vec::new());
        let portals = portals::build(&map, &mut arena);
        for trip @ Trip { city, day, moves } in random::queries(&mut rng, map.clone(), 20).trips {
            assert_follows(portals.trail(trip).unwrap(), &Walk::of_portals(&map, city, day), moves);
        }
    }
}

#[test]
fn snapshots_show_every_room_as_simulated() {
    for (map, mut rng) in mazes() {
        let (walk, mut arena) = (Walk::of_maze(&map), Vec::new());
        let maze = maze::build(&map, &mut arena).unwrap();
        let mut rotors = vec![Rotors::new(&map)];
        while rotors.len() < walk.places.len() {
            rotors.push(rotors[rotors.len() - 1].clone());
            rotors.last_mut().unwrap().step(&map);
        }
        let first_visit =
            |room| walk.places.iter().position(|&place| place == room).unwrap() as u64;
        let mut rooms = vec![RoomState::default(); map.lists.len()];
        for steps in walk.telling_steps().chain([random::number(&mut rng)]) {
            maze.snapshot(steps, &mut rooms).unwrap();
            let laps = steps.saturating_sub(walk.settles_after) / u64::from(map.links());
            let pointers = &rotors[(steps - laps * u64::from(map.links())) as usize].pointers;
            let visits = walk.visits(map.places(), steps);
            for (place, room) in rooms.iter().enumerate() {
                assert_eq!(room.visits(), visits[place + 1], "{steps} in {map:?}");
                assert_eq!(room.pointer(), map.lists[place][pointers[place]], "{steps} in {map:?}");
                assert_eq!(room.first_visit(), first_visit(place as u32 + 1));
            }
        }
        let covered_after = maze.covered_after(&mut vec![true; rooms.len()]);
        assert_eq!(covered_after.ok(), (1..=map.places()).map(first_visit).max());
    }
}

#[test]
fn exits_come_as_the_walk_first_takes_them() {
    for (map, _) in mazes() {
        let (mut rotors, mut left, mut right) = (Rotors::new(&map), map.lists.clone(), Vec::new());
        while right.len() < map.links() as usize {
            let from = rotors.place();
            rotors.step(&map);
            if left[from as usize - 1].pop().is_some() {
                right.push((from, rotors.place()));
            }
        }
        let mut arena = Vec::new();
        let exits = maze::build(&map, &mut arena).unwrap().exit_counts(0);
        assert!(exits.map(|exit| (exit.from, exit.to)).eq(right));
    }
}

#[test]
fn scratch_of_the_wrong_length_is_refused() {
    let mut arena = Vec::new();
    let maze = maze::build(&Map::maze(vec![vec![1]]), &mut arena).unwrap();
    let miscount = |given| Some(Error::Miscount { part: Part::Elements, expected: 1, given });
    assert_eq!(maze.snapshot(0, &mut []).err(), miscount(0));
    assert_eq!(maze.covered_after(&mut [false; 2]).err(), miscount(2));
}
