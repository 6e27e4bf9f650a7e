//! `farwalk gen`.

use farwalk_core::Kind;
use farwalk_tests::program::run;
use farwalk_tests::{Case, OTHER_SHAPES, WORKLOADS, path};

fn shapes() -> impl Iterator<Item = (Kind, &'static str)> {
    let beyond_the_contests = [(Kind::Portals, "harmonic"), (Kind::Maze, "grid")];
    WORKLOADS.into_iter().chain(OTHER_SHAPES).chain(beyond_the_contests)
}

#[test]
fn every_shape_comes_in_every_size_and_gets_the_simulated_answers() {
    for (kind, shape) in shapes() {
        for size in (1..=12).chain([37, 200]) {
            let options = format!("--shape {shape} --size {size} --queries 30 --seed {size}");
            let text = run(&format!("gen {kind} {options}"), "").output();
            let case = Case::parse(kind, &text);
            match kind {
                Kind::Portals => assert!(case.map.links() <= size, "{options}"),
                Kind::Maze => assert_eq!(case.map.places(), size, "{options}"),
            }
            assert_eq!(case.trips.len(), 30);
            assert_eq!(run(&kind.to_string(), &text).output(), case.output(), "{kind} {options}");
        }
    }
}

#[test]
fn max_steps_bounds_every_query() {
    for (kind, shape) in shapes() {
        let options = format!("--shape {shape} --size 50 --queries 200 --max-steps 5");
        let case = Case::parse(kind, &run(&format!("gen {kind} {options}"), "").output());
        let moves = || case.trips.iter().map(|trip| trip.moves);
        assert_eq!((moves().min(), moves().max()), (Some(1), Some(5)));
    }
}

#[test]
fn a_seed_gives_the_same_bytes_for_good() {
    let checksum = |kind, shape, seed| {
        let text = run(&format!("gen {kind} --shape {shape} --size 1000 --seed {seed}"), "");
        crc32fast::hash(text.output().as_bytes())
    };
    let line = |(kind, shape)| {
        let (first, second) = (checksum(kind, shape, 1), checksum(kind, shape, 2));
        assert_ne!(first, second);
        format!("{kind} {shape} {first:08x} {second:08x}\n")
    };
    let golden = std::fs::read_to_string(path("tests/golden/gen-checksums.txt")).unwrap();
    assert_eq!(shapes().map(line).collect::<String>(), golden);
}
