//! What the queries of `farwalk gen` promise, by the simulators' account of each walk.

use farwalk_core::{Kind, Trip, contest};
use farwalk_tests::program::run;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, Map};
use itertools::Itertools;

use super::shapes;

pub fn generated(kind: Kind, options: &str) -> Case {
    Case::parse(kind, &run(&format!("gen {kind} {options}"), "").output())
}

pub fn walk_of(case: &Case, trip: &Trip) -> Walk {
    match case.map.kind {
        Kind::Portals => Walk::of_portals(&case.map, trip.city, trip.day),
        Kind::Maze => Walk::of_maze(&case.map),
    }
}

pub fn limit(kind: Kind) -> u64 {
    if kind == Kind::Maze { contest::MAX_STEPS } else { contest::MAX_DAYS }
}

/// The steps that come home to find all exits used, until two tours after the walk has settled.
pub fn round_ends(maze: &Map, walk: &Walk) -> Vec<u64> {
    let steps = 1..=walk.settles_after + 2 * u64::from(maze.links());
    let exits = maze.lists[0].len();
    steps.filter(|&step| walk.after(step) == 1).skip(exits - 1).step_by(exits).collect()
}

/// Whether any legal query can come before its walk settles.
fn settles_late(case: &Case) -> bool {
    if case.map.kind == Kind::Maze {
        return Walk::of_maze(&case.map).settles_after > 1;
    }
    let days = case.map.lists.iter().map(Vec::len).max().unwrap() as u64;
    (1..=case.map.places())
        .any(|city| (0..days).any(|day| Walk::of_portals(&case.map, city, day).settles_after > 1))
}

fn asks(case: &Case, moves: u64) -> bool {
    case.trips.iter().any(|trip| trip.moves == moves)
}

#[test]
fn they_keep_the_map_and_ask_about_both_ends_and_both_sides_of_settling() {
    for (kind, shape) in shapes() {
        for size in [1, 2, 3, 7, 20, 150] {
            let options = format!("--shape {shape} --size {size} --queries 100");
            let case = generated(kind, &options);
            assert_eq!(case.map.lists, generated(kind, &format!("{options} --uniform")).map.lists);
            assert!(asks(&case, 1) && asks(&case, limit(kind)), "{kind} {options}");
            if !settles_late(&case) {
                assert!(size < 150 || matches!(shape, "wide" | "star"), "{kind} {options}");
                continue;
            }
            let past_settling =
                |trip: &Trip| trip.moves as i64 - walk_of(&case, trip).settles_after as i64;
            let offsets: Vec<i64> = case.trips.iter().map(past_settling).collect();
            assert!(offsets.iter().filter(|&&offset| offset < 0).count() > 20, "{kind} {options}");
            assert!([-1, 0, 1].iter().all(|offset| offsets.contains(offset)), "{kind} {options}");
        }
    }
}

#[test]
fn they_surround_the_ends_of_a_mazes_rounds() {
    for seed in 1..=20 {
        let case = generated(Kind::Maze, &format!("--size 300 --seed {seed}"));
        let ends = round_ends(&case.map, &Walk::of_maze(&case.map));
        for &end in ends.iter().rev().take(3).chain(&ends[..1]) {
            assert!((end - 1..=end + 1).all(|step| asks(&case, step)), "seed {seed}: {end}");
        }
    }
}

#[test]
fn some_come_twice() {
    // No two trips are the same by chance, with days of so many digits.
    let trips = generated(Kind::Portals, "--queries 1000").trips;
    let repeated = trips.iter().filter(|trip| trip.day > 1 << 40).duplicates().count();
    assert!((5..100).contains(&repeated), "{repeated}");
}

#[test]
fn a_single_query_is_early_for_some_seeds_and_far_for_the_others() {
    for kind in [Kind::Portals, Kind::Maze] {
        let query = |seed| {
            let case = generated(kind, &format!("--size 2000 --queries 1 --seed {seed}"));
            let (moves, walk) = (case.trips[0].moves, walk_of(&case, &case.trips[0]));
            assert!(moves < walk.settles_after || moves > u32::MAX.into());
            (moves < walk.settles_after, moves)
        };
        let queries: Vec<(bool, u64)> = (1..=20).map(query).collect();
        assert!((4..=16).contains(&queries.iter().filter(|query| query.0).count()), "{queries:?}");
        assert!(queries.iter().unique().count() > 15, "{queries:?}");
    }
}

#[test]
fn max_steps_is_their_limit() {
    for (kind, shape) in shapes() {
        for max in [1, 2, 77, u64::MAX] {
            let options = format!("--shape {shape} --size 50 --queries 300");
            let case = generated(kind, &format!("{options} --max-steps {max}"));
            let moves = || case.trips.iter().map(|trip| trip.moves);
            assert_eq!((moves().min(), moves().max()), (Some(1), Some(max)));
        }
    }
}

#[test]
fn the_inputs_are_legal_in_the_contests() {
    let legal = shapes().filter(|(_, shape)| !matches!(*shape, "harmonic" | "grid"));
    let small = legal.cartesian_product(["", "--uniform"]).map(|((kind, shape), how)| {
        (kind, format!("{how} --shape {shape} --size 300 --queries 20000"))
    });
    let full_size = [Kind::Portals, Kind::Maze].map(|kind| (kind, String::new()));
    for (kind, options) in small.chain(full_size) {
        let text = run(&format!("gen {kind} {options}"), "").output();
        run(&format!("check {kind}"), text).output();
    }
}
