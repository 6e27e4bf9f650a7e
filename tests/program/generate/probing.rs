//! What `farwalk gen --probing` promises, by the simulators' account of each walk.

use farwalk_core::{Kind, Trip, contest};
use farwalk_tests::program::run;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, OTHER_SHAPES, WORKLOADS};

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

/// Whether any legal query can come before its walk settles.
fn settles_late(case: &Case) -> bool {
    if case.map.kind == Kind::Maze {
        return Walk::of_maze(&case.map).settles_after > 1;
    }
    let days = case.map.lists.iter().map(Vec::len).max().unwrap() as u64;
    (1..=case.map.places())
        .any(|city| (0..days).any(|day| Walk::of_portals(&case.map, city, day).settles_after > 1))
}

#[test]
fn it_keeps_the_map_and_asks_about_both_ends_and_both_sides_of_settling() {
    for (kind, shape) in shapes() {
        for (size, queries) in [(1, 9), (2, 9), (3, 2), (7, 5), (20, 40), (150, 100)] {
            let options = format!("--shape {shape} --size {size} --queries {queries}");
            let case = generated(kind, &format!("{options} --probing"));
            assert_eq!(case.map.lists, generated(kind, &options).map.lists);
            assert_eq!(case.trips.len(), queries);
            assert_eq!((case.trips[0].moves, case.trips[1].moves), (1, limit(kind)));
            if !settles_late(&case) {
                assert!(size < 150 || matches!(shape, "wide" | "star"), "{kind} {options}");
                continue;
            }
            let past_settling =
                |trip: &Trip| trip.moves as i64 - walk_of(&case, trip).settles_after as i64;
            let offsets: Vec<i64> = case.trips.iter().map(past_settling).collect();
            assert!(offsets.iter().step_by(2).all(|&offset| offset < 0), "{kind} {options}");
            let is_surrounded = [-1, 0, 1].iter().all(|offset| offsets.contains(offset));
            assert!(queries < 6 || is_surrounded, "{kind} {options}");
        }
    }
}

#[test]
fn max_steps_is_its_limit() {
    for (kind, shape) in shapes() {
        for max in [1, 2, 77, u64::MAX] {
            let options = format!("--probing --shape {shape} --size 50 --queries 300");
            let case = generated(kind, &format!("{options} --max-steps {max}"));
            let moves = || case.trips.iter().map(|trip| trip.moves);
            assert_eq!((moves().min(), moves().max()), (Some(1), Some(max)));
        }
    }
}

#[test]
fn its_inputs_are_legal_in_the_contests() {
    let small = WORKLOADS
        .into_iter()
        .chain(OTHER_SHAPES)
        .map(|(kind, shape)| (kind, format!("--shape {shape} --size 300 --queries 20000")));
    let full_size = [Kind::Portals, Kind::Maze].map(|kind| (kind, String::new()));
    for (kind, options) in small.chain(full_size) {
        let text = run(&format!("gen {kind} --probing {options}"), "").output();
        run(&format!("check {kind}"), text).output();
    }
}
