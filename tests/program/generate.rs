//! `farwalk gen`.

mod mistakes;
mod probing;
mod subtasks;

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::{Case, path};

fn shapes() -> impl Iterator<Item = (Kind, &'static str)> {
    let portals =
        ["random", "short", "flat", "ladder", "wide", "harmonic", "worst", "shares", "slowest"];
    let mazes = [
        "random",
        "deep",
        "line",
        "worst",
        "star",
        "caterpillar",
        "broom",
        "binary",
        "hubs",
        "grid",
    ];
    let portals = portals.into_iter().map(|shape| (Kind::Portals, shape));
    portals.chain(mazes.map(|shape| (Kind::Maze, shape)))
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
        let options = format!("--uniform --shape {shape} --size 50 --queries 200 --max-steps 5");
        let case = Case::parse(kind, &run(&format!("gen {kind} {options}"), "").output());
        let moves = || case.trips.iter().map(|trip| trip.moves);
        assert_eq!((moves().min(), moves().max()), (Some(1), Some(5)));
    }
}

/// A line for each shape, with the checksums of its inputs for two seeds.
fn checksums(options: &str) -> String {
    let checksum = |kind, shape, seed| {
        let text = run(&format!("gen {kind} --shape {shape} {options} --seed {seed}"), "");
        crc32fast::hash(text.output().as_bytes())
    };
    let line = |(kind, shape)| {
        let (first, second) = (checksum(kind, shape, 1), checksum(kind, shape, 2));
        assert_ne!(first, second);
        format!("{kind} {shape} {first:08x} {second:08x}\n")
    };
    shapes().map(line).collect()
}

#[test]
fn a_seed_gives_the_same_bytes() {
    let golden = |name| std::fs::read_to_string(path("tests/golden").join(name)).unwrap();
    assert_eq!(checksums("--size 1000 --uniform"), golden("gen-checksums.txt"));
    assert_eq!(checksums("--size 1000"), golden("gen-probing-checksums.txt"));
}

#[test]
fn a_random_seed_is_said_and_gives_the_same_input_again() {
    for recipe in ["gen maze --size 50", "gen portals --size 50 --uniform"] {
        let [first, second] = [(); 2].map(|()| run(&format!("{recipe} --seed random"), ""));
        assert_ne!(first.stdout, second.stdout);
        let option = first.stderr.strip_prefix("farwalk: ").unwrap();
        assert_eq!(run(&format!("{recipe} {option}"), "").output(), first.stdout);
    }
}

#[test]
fn too_large_a_maze_is_refused_before_it_takes_memory() {
    for (options, exits) in
        [("--size 134217730", 268_435_458), ("--shape grid --size 100000000", 399_960_000)]
    {
        let ran = Shell::default().run(&format!("ulimit -v 65536 && farwalk gen maze {options}"));
        let cause = format!("this maze would have {exits} exits, and a map may have 268435456");
        assert!(ran.message().ends_with(&cause), "{ran:?}");
    }
}

#[test]
fn running_out_of_memory_gets_a_message() {
    for (kind, shape) in shapes() {
        let options = format!("{kind} --shape {shape} --size 50000000");
        let ran = Shell::default().run(&format!("ulimit -v 65536 && farwalk gen {options}"));
        assert!(ran.message().contains("memory"), "{options}: {ran:?}");
    }
}

#[test]
fn every_numeric_option_says_why_it_refuses_a_value() {
    for (option, range) in [
        ("snapshot --after", "0 to 18446744073709551615"),
        ("draw maze --after", "0 to 18446744073709551615"),
        ("maze --start", "0 to 4294967295"),
        ("portals --max-slots", "0 to 18446744073709551615"),
        ("maze --trail", "1 to 18446744073709551615"),
        ("query --device none --baud", "1 to 4294967295"),
        ("gen maze --size", "1 to 268435456"),
        ("gen maze --queries", "0 to 18446744073709551615"),
        ("gen portals --max-steps", "1 to 18446744073709551615"),
        ("gen portals --seed", "0 to 18446744073709551615"),
    ] {
        let assert_refused = |value, cause: &str| {
            let ran = run(&format!("{option} {value}"), "");
            assert!(ran.status == Some(2) && ran.stderr.contains(cause), "{option}: {ran:?}");
        };
        for value in ["1e9", "10^9", "1,000", "1_000", "0x10", "5k", "2.5"] {
            assert_refused(value, "expected a whole number; write it out in digits");
        }
        for value in ["-1", "18446744073709551616"] {
            assert_refused(value, &format!("it must be from {range}"));
        }
    }
}
