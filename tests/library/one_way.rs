//! Mazes that are not balanced.

use farwalk_core::text::MapParser;
use farwalk_core::{Arena, Error, Holder, Kind, Maze};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, image_of, random};
use itertools::Itertools;

use crate::questions;

fn build<'a>(map: &Map, arena: &'a mut (impl Arena + ?Sized), max: u32) -> Result<Maze<'a>, Error> {
    map.maze_builder(arena)?.one_way(max).finish()
}

#[test]
fn every_question_is_answered_as_simulated_in_exactly_the_widened_arena() {
    for mut rng in random::seeds(0..1000) {
        let map = random::one_way(&mut rng);
        // The cycle takes each widened exit once, so no fewer would do.
        let exits = Walk::of_maze(&map).cycle().len() as u32;
        let mut arena: Vec<u32> =
            (0..Maze::arena_len(map.places(), exits)).map(|_| rng.u32(..)).collect();
        for len in [arena.len() - 1, map.arena_len() - 1] {
            let Err(Error::ArenaTooSmall { needed_bytes, at_least, .. }) =
                build(&map, &mut arena[..len], exits)
            else {
                panic!("{map:?} in {len} words");
            };
            assert_eq!(at_least, len < map.arena_len());
            assert!(at_least || needed_bytes == 4 * arena.len() as u64);
        }
        if exits > map.links() {
            let refused = build(&map, &mut arena[..], exits - 1).unwrap_err();
            assert_eq!(refused, Error::TooUneven { max_exits: exits - 1 });
        }

        let maze = build(&map, &mut arena[..], exits).unwrap();
        assert_eq!(maze.exits(), exits);
        let case = random::queries(&mut rng, map, 10);
        assert_eq!(case.answers_of(maze.into()), case.simulated());
        questions::assert_as_simulated(maze.into(), &case, &mut rng);
    }
}

#[test]
fn every_small_maze_is_taken_exactly_if_each_room_reaches_every_other() {
    let lists = || (1..=2).flat_map(|len| vec![1..=4; len].into_iter().multi_cartesian_product());
    for lists in (0..4).map(|_| lists().collect_vec()).multi_cartesian_product() {
        let map = Map { start: 2, ..Map::maze(lists) };
        let reaches = |from: u32, to: u32| {
            let exits = |room: &u32| map.lists[*room as usize - 1].clone();
            (0..3)
                .fold(vec![from], |rooms, _| rooms.iter().flat_map(exits).chain([from]).collect())
                .contains(&to)
        };
        match build(&map, &mut [0; 200], 90) {
            Ok(_) => assert!((1..=4).all(|room| reaches(2, room) && reaches(room, 2))),
            Err(Error::NoWayBack { room, start: 2 }) => assert!(!reaches(room, 2)),
            Err(Error::Unreachable { room, start: 2 }) => assert!(!reaches(2, room)),
            Err(other) => panic!("{map:?}: {other}"),
        }
    }
}

#[test]
fn every_way_in_widens_alike() {
    for mut rng in random::seeds(0..200) {
        let map = Map { start: 1, ..random::one_way(&mut rng) };
        let right = image_of(build(&map, &mut Vec::new(), u32::MAX).unwrap());

        let mut holder = Holder::new(Vec::new());
        holder.begin(Kind::Maze, map.places()).and_then(|()| holder.one_way(u32::MAX)).unwrap();
        holder.push(&map.lines().concat()).unwrap();
        while holder.step(3).unwrap().is_pending() {}
        assert!(image_of(holder.index().unwrap()) == right);

        let mut arena = Vec::new();
        let mut parser = MapParser::new(Kind::Maze, &mut arena).one_way(u32::MAX);
        parser.push(map.text().as_bytes()).unwrap();
        assert!(parser.list_lens().eq(map.lists.iter().map(|list| list.len() as u32)));
        assert!(image_of(parser.finish().unwrap().0) == right);
    }
}

#[test]
fn a_balanced_maze_keeps_its_index_whatever_the_limit() {
    for mut rng in random::seeds(0..100) {
        let map = random::maze(&mut rng, 50);
        assert!(
            image_of(build(&map, &mut Vec::new(), 1).unwrap()) == image_of(map.index().index())
        );
    }
}

#[test]
fn a_maze_whose_cycle_doubles_with_each_room_is_refused_before_the_arena_grows() {
    let map = Map::maze((1..=100).map(|room| vec![1, room % 100 + 1]).collect());
    let mut arena = Vec::new();
    let refused = build(&map, &mut arena, 1 << 20).unwrap_err();
    assert_eq!(refused.to_string(), "balancing this maze needs over 1048576 exits");
    assert_eq!(arena.len(), map.arena_len());
}
