//! `farwalk stress`.

mod commands;
#[expect(dead_code, reason = "it is a program, and a module only so that it is linted")]
mod solution;
mod subtasks;
mod verdicts;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use farwalk_core::Kind;
use farwalk_tests::program::{Ran, Shell};
use farwalk_tests::{Case, path};

/// The command that runs `stress/solution.rs`.
fn solution(kind: Kind, mistake: &str) -> String {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("solution");
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "-O", "tests/program/stress/solution.rs", "-o"]);
        assert!(rustc.arg(&program).current_dir(path(".")).status().unwrap().success());
        program
    });
    format!("'{}' {kind} {mistake}", PROGRAM.display())
}

#[track_caller]
fn failure(ran: Ran) -> String {
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(1), ""), "{}", ran.stdout);
    ran.stdout
}

/// The verdict in each subtask's line, without its details.
fn verdicts(said: &str) -> Vec<&str> {
    let lines = said.lines().filter_map(|line| line.strip_prefix("subtask ")?.split_once(": "));
    lines.map(|(_, verdict)| verdict.split_once(" on ").map_or("passed", |(how, _)| how)).collect()
}

/// What `stress` says, and the case that it writes. That is legal, and so is the input that it
/// names. The solution fails on both.
fn caught(kind: Kind, mistake: &str) -> (String, Case) {
    let (shell, solution) = (Shell::default(), solution(kind, mistake));
    let said = failure(shell.run(&format!("farwalk stress {kind} -o case.in -- {solution}")));
    let recipe = said.lines().next().unwrap().split_once(": ").unwrap().1;
    shell.run(&format!("{recipe} >first.in")).output();
    for input in ["first.in", "case.in"] {
        shell.run(&format!("farwalk check {kind} {input}")).output();
        let judged = shell.run(&format!("{solution} <{input} | farwalk {kind} {input} --expect -"));
        assert_eq!(judged.status, Some(1), "{mistake}: {input}");
    }
    (said, Case::parse(kind, str::from_utf8(&shell.read("case.in")).unwrap()))
}

#[test]
fn right_solutions_pass_and_it_says_what_was_tried() {
    for (kind, tried) in [
        (Kind::Portals, "366 inputs of 8 shapes, with up to 100000 slots and 10^18 moves"),
        (Kind::Maze, "561 inputs of 9 shapes, with up to 800000 rooms and 10^15 steps"),
    ] {
        let shell = Shell::default();
        let stress = format!("farwalk stress {kind} -o case.in --time-limit 60");
        let said = shell.run(&format!("{stress} -- {}", solution(kind, ""))).output();
        assert!(said.starts_with(&format!("all answers are right: {tried}\n")), "{said}");
        assert_eq!(verdicts(&said), ["passed"; 4]);
        let last = said.lines().last().unwrap();
        let inputs = tried.split(' ').next().unwrap();
        assert!(last.starts_with(&format!("subtask 4: passed {inputs} inputs, the longest in ")));
        assert!(last.ends_with("s of CPU time"), "{said}");
        assert!(!shell.path("case.in").exists());
    }
}

#[test]
fn a_mistake_of_logic_ends_at_a_few_places_and_the_queries_that_it_needs() {
    for (kind, mistake, queries) in [
        (Kind::Maze, "leaves-first", 1),
        (Kind::Maze, "always-settled", 1),
        (Kind::Maze, "forgets-the-lead", 1),
        (Kind::Maze, "end-of-a-tour", 1),
        (Kind::Maze, "three-exits", 1),
        (Kind::Maze, "32-bits", 1),
        (Kind::Maze, "sorts-the-answers", 2),
        (Kind::Maze, "loses-repeats", 2),
        (Kind::Maze, "says-done", 1),
        (Kind::Portals, "days-from-1", 1),
        (Kind::Portals, "day-as-a-double", 1),
        (Kind::Portals, "forgets-the-day", 1),
        (Kind::Portals, "forgets-the-lead", 1),
        (Kind::Portals, "always-settled", 1),
        (Kind::Portals, "period-4-at-most", 1),
        (Kind::Portals, "32-bits", 1),
        (Kind::Portals, "says-done", 1),
    ] {
        let (said, case) = caught(kind, mistake);
        assert!(said.starts_with("a wrong answer on input "), "{mistake}: {said}");
        assert!(case.map.places() <= 5 && case.trips.len() == queries, "{mistake}: {said}");
        assert!(said.replace("\n    ", "\n").contains(&case.text()), "{mistake}: {said}");
        assert!(!said.contains("needs size") && !said.contains("ran out"), "{mistake}: {said}");
    }
}

#[test]
fn it_shows_the_case_both_answers_and_the_route() {
    let maze = "\
a wrong answer on input 31: farwalk gen maze --shape random --size 3 --queries 200 --max-steps 1000 --seed 31
shrunk to 3 rooms and 1 query, in case.in
    3 1
    2 2 3
    1 1
    1 1
    1
query 1 (1): the right answer is 3, but received 2
    step 1: room 1 -> 3, pointer now on exit 2 of 2
";
    let portals = "\
shrunk to 2 cities, 3 slots and 1 query, in case.in
    2 1
    1 2
    1
    1 2
    2 1 2
query 1 (2 1 2): the right answer is 1, but received 2
    day 1: city 2 -> 2, by target number 1 mod 2 = 1
    day 2: city 2 -> 1, by target number 2 mod 2 = 0
";
    for (kind, mistake, report) in
        [(Kind::Maze, "leaves-first", maze), (Kind::Portals, "forgets-the-day", portals)]
    {
        let (said, _) = caught(kind, mistake);
        let repeats = "this failure came again in each of 10 more runs\nsubtask 1: ";
        assert!(said.contains(&format!("{report}{repeats}")), "{said}");
    }
}

#[test]
fn an_overflow_ends_at_the_number_where_it_begins() {
    for kind in [Kind::Portals, Kind::Maze] {
        assert_eq!(caught(kind, "32-bits").1.trips[0].moves, 1 << 32);
    }
}

#[test]
fn a_crash_that_needs_size_stays_large_and_it_says_so() {
    for kind in [Kind::Portals, Kind::Maze] {
        let (said, case) = caught(kind, "short-arrays");
        assert!((501..600).contains(&case.map.places()) && case.trips.len() == 1, "{said}");
        let right = format!("): the right answer is {}", case.output());
        for part in ["a crash on", "needs size", "exit status: 101", "    no room for 5", &right] {
            assert!(said.contains(part), "{part}: {said}");
        }
    }
}

#[test]
fn a_case_too_large_to_print_is_kept_without_being_asked() {
    let (shell, solution) = (Shell::default(), solution(Kind::Maze, "short-arrays"));
    let said = failure(shell.run(&format!("TMPDIR=$PWD farwalk stress maze -- {solution}")));
    let file = said.lines().nth(1).unwrap().split_once(", in ").unwrap().1;
    shell.run(&format!("farwalk check maze '{file}'")).output();
}

#[test]
fn a_time_out_shrinks_too() {
    let solution = solution(Kind::Maze, "hangs-on-a-fork");
    let stress = format!("farwalk stress maze --subtask 2 --time-limit 0.1 -- {solution}");
    let said = failure(Shell::default().run(&stress));
    for part in ["a time-out on", "shrunk to 4 rooms and 1 query\n", "after 300ms on the clock"] {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[test]
fn a_seed_gives_the_same_run_and_another_seed_another() {
    let solution = solution(Kind::Portals, "days-from-1");
    let stress =
        |seed| Shell::default().run(&format!("farwalk stress portals {seed} -- {solution}"));
    let drawn = stress("--seed random");
    let again = stress(drawn.stderr.strip_prefix("farwalk: ").unwrap().trim_end());
    assert_eq!(failure(again), drawn.stdout);
    assert_ne!(failure(stress("")), drawn.stdout);
}
