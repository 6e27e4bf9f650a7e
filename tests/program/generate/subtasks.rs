//! `farwalk gen --subtask`, held against `farwalk check --subtask`.

use farwalk_core::{Kind, contest};
use farwalk_tests::Case;
use farwalk_tests::program::run;
use farwalk_tests::simulate::Walk;

use super::probing::generated;
use super::shapes;

#[test]
fn the_default_input_reaches_the_subtasks_limits_and_is_legal_in_no_tighter_one() {
    for (kind, subtask, size, queries, moves, legal_in) in [
        (Kind::Portals, 1, 100_000, 50_000, Some(200), vec![1, 4]),
        (Kind::Portals, 2, 2000, 50_000, Some(contest::MAX_DAYS), vec![2, 3, 4]),
        (Kind::Portals, 3, 10_000, 50_000, Some(contest::MAX_DAYS), vec![3, 4]),
        (Kind::Portals, 4, 100_000, 50_000, Some(contest::MAX_DAYS), vec![4]),
        (Kind::Maze, 1, 800_000, 800_000, Some(contest::MAX_STEPS), vec![1, 4]),
        (Kind::Maze, 2, 2000, 2000, Some(contest::MAX_STEPS), vec![2, 4]),
        (Kind::Maze, 3, 800_000, 1, None, vec![3, 4]),
    ] {
        let text = run(&format!("gen {kind} --subtask {subtask}"), "").output();
        let case = Case::parse(kind, &text);
        let its_size = if kind == Kind::Maze { case.map.places() } else { case.map.links() };
        assert_eq!((its_size, case.trips.len()), (size, queries));
        assert!(moves.is_none() || case.trips.iter().map(|trip| trip.moves).max() == moves);

        let is_legal =
            |n: &u8| run(&format!("check {kind} --subtask {n}"), &text).status == Some(0);
        assert_eq!((1..=4).filter(is_legal).collect::<Vec<_>>(), legal_in, "{kind} {subtask}");
    }
}

#[test]
fn every_shape_gives_a_legal_input_or_is_wrong_usage() {
    for (kind, shape) in shapes() {
        for subtask in 1..=4 {
            let is_allowed = match (kind, subtask) {
                (Kind::Maze, 1) => matches!(shape, "line" | "worst"),
                _ => !matches!(shape, "grid" | "harmonic"),
            };
            for options in ["--size 2", "--size 300", "--size 300 --uniform"] {
                let ran =
                    run(&format!("gen {kind} --subtask {subtask} --shape {shape} {options}"), "");
                if is_allowed {
                    run(&format!("check {kind} --subtask {subtask}"), ran.output()).output();
                } else {
                    assert!(ran.status == Some(2) && ran.stderr.contains("--shape must be one of"));
                }
            }
        }
    }
}

#[test]
fn an_option_that_contradicts_the_subtask_is_wrong_usage() {
    for (options, message) in [
        ("portals --subtask 1 --max-steps 201", "--max-steps must be from 1 to 200"),
        ("portals --subtask 2 --size 2001", "--size must be from 1 to 2000"),
        ("portals --subtask 4 --queries 50001", "--queries must be from 1 to 50000"),
        ("maze --subtask 1 --shape star", "--shape must be one of line, worst"),
        ("maze --subtask 2 --queries 0", "--queries must be from 1 to 2000"),
        ("maze --subtask 3 --queries 2", "with --subtask 3, --queries must be 1"),
        ("maze --subtask 4 --size 1", "--size must be from 2 to 800000"),
        ("maze --subtask 5", "it must be from 1 to 4"),
    ] {
        let ran = run(&format!("gen {options}"), "");
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
        assert!(ran.stderr.contains(message), "{options}: {ran:?}");
    }
}

#[test]
fn the_last_subtask_is_the_default() {
    for kind in [Kind::Portals, Kind::Maze] {
        let input = |option| run(&format!("gen {kind} --size 301 {option}"), "").output();
        assert_eq!(input("--subtask 4"), input(""));
    }
}

#[test]
fn a_lone_query_comes_before_the_maze_settles_for_most_seeds_but_not_for_all() {
    for shape in ["random", "worst"] {
        let is_early = |seed: &u32| {
            let options = format!("--subtask 3 --shape {shape} --size 300 --seed {seed}");
            let case = generated(Kind::Maze, &options);
            case.trips[0].moves < Walk::of_maze(&case.map).settles_after
        };
        let early = (1..=60).filter(is_early).count();
        assert!((40..55).contains(&early), "{shape}: {early}");
    }
}

#[test]
fn the_help_of_each_command_lists_the_subtasks() {
    for command in ["gen", "gen portals", "gen maze", "check", "stress"] {
        let help = run(&format!("{command} --help"), "").output();
        assert!(help.contains("\n  3  at most 10000 slots  one query\n"), "{help}");
    }
}
