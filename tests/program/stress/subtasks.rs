//! The verdict on each subtask, and `--subtask`.

use farwalk_core::Kind;
use farwalk_tests::program::Shell;

use super::{failure, solution, verdicts};

fn stress(kind: Kind, options: &str, mistakes: &str) -> String {
    let solution = solution(kind, mistakes);
    let command = format!("TMPDIR=$PWD farwalk stress {kind} {options} -- {solution}");
    failure(Shell::default().run(&command))
}

#[test]
fn a_solution_made_for_one_subtask_passes_just_that() {
    const WRONG: &str = "a wrong answer";
    for (kind, limitation, expected) in [
        (Kind::Maze, "paths-only", ["passed", "a crash", "a crash", "a crash"]),
        (Kind::Maze, "2000-places", ["a crash", "passed", "a crash", "a crash"]),
        (Kind::Maze, "one-query", [WRONG, WRONG, "passed", WRONG]),
        (Kind::Portals, "32-bits", ["passed", WRONG, WRONG, WRONG]),
        (Kind::Portals, "2000-slots", ["a crash", "passed", "a crash", "a crash"]),
        (Kind::Portals, "10000-slots", ["a crash", "passed", "passed", "a crash"]),
    ] {
        let said = stress(kind, "--time-limit 60", limitation);
        assert_eq!(verdicts(&said), expected, "{limitation}: {said}");
    }
}

#[test]
fn a_slow_solution_passes_the_short_walks_unless_it_has_a_bug_too() {
    let right = stress(Kind::Portals, "--time-limit 0.5", "hangs-on-long-walks");
    assert!(right.starts_with("a time-out on input "), "{right}");
    assert_eq!(verdicts(&right), ["passed", "a time-out", "a time-out", "a time-out"]);

    // This bug shows only on maps that are tried after the first time-out.
    let wrong = stress(Kind::Portals, "--time-limit 0.5", "hangs-on-long-walks,10000-slots");
    assert!(wrong.starts_with("a crash on input "), "{wrong}");
    assert_eq!(verdicts(&wrong), ["a crash", "a time-out", "a time-out", "a crash"]);
}

#[test]
fn a_wrong_answer_is_shrunk_in_preference_to_an_earlier_time_out() {
    let said = stress(Kind::Maze, "--time-limit 0.2", "hangs-on-a-fork,32-bits");
    assert!(said.starts_with("a wrong answer on input "), "{said}");
    assert!(said.contains("query 1 (4294967296): "), "{said}");
}

#[test]
fn a_subtask_that_holds_the_shrunk_case_has_not_passed() {
    let shell = Shell::default();
    // The script fails one input outside subtask 3. Once the search has reached the largest
    // inputs, it fails every smaller one too, which only shrinking then tries.
    shell.write(
        "script",
        "read -r rooms queries
         [ $rooms = 2000 ] && [ $queries = 2000 ] && exec echo 0
         [ $rooms = 800000 ] && touch searched
         [ -e searched ] && [ $rooms -le 2000 ] && exec echo 0
         { echo $rooms $queries; cat; } | farwalk maze",
    );
    let said = failure(shell.run("farwalk stress maze --time-limit 60 -- sh script"));
    assert!(said.contains("subtask 3: a wrong answer on the shrunk case\n"), "{said}");
}

/// Runs `stress --subtask`, and checks that each input that the solution got is the subtask's.
fn stress_within(kind: Kind, subtask: u8, mistake: &str) -> String {
    let shell = Shell::default();
    let check = format!("farwalk check {kind} --subtask {subtask}");
    let solution = solution(kind, mistake);
    shell.write("script", format!("cat >in; {check} in >>checks 2>&1; exec {solution} <in"));
    let options = format!("--subtask {subtask} --time-limit 60");
    let said = shell.run(&format!("farwalk stress {kind} {options} -- sh script")).stdout;

    let checks = String::from_utf8(shell.read("checks")).unwrap();
    let legal = format!("in: a legal {kind} input for subtask {subtask}");
    assert_eq!(checks.lines().find(|&line| line != legal), None);
    assert!(said.lines().last().unwrap().starts_with(&format!("subtask {subtask}: ")), "{said}");
    said
}

#[test]
fn with_the_option_a_right_solution_gets_only_that_subtasks_inputs() {
    for (kind, subtask, tried) in [
        (Kind::Portals, 1, "360 inputs of 8 shapes, with up to 100000 slots and 200 moves"),
        (Kind::Portals, 2, "344 inputs of 8 shapes, with up to 2000 slots and 10^18 moves"),
        (Kind::Maze, 1, "90 inputs of 2 shapes, with up to 800000 rooms and 10^15 steps"),
    ] {
        let said = stress_within(kind, subtask, "");
        assert!(said.starts_with(&format!("all answers are right: {tried}\n")), "{said}");
        assert_eq!(verdicts(&said), ["passed"]);
    }
}

#[test]
fn with_the_option_shrinking_stays_within_the_subtask_and_still_gets_far() {
    for (kind, subtask, mistake) in [
        (Kind::Portals, 1, "forgets-the-day"),
        (Kind::Portals, 3, "days-from-1"),
        (Kind::Maze, 1, "always-settled"),
        (Kind::Maze, 2, "three-exits"),
        (Kind::Maze, 3, "three-exits"),
        (Kind::Maze, 3, "32-bits"),
    ] {
        let said = stress_within(kind, subtask, mistake);
        let size = said.lines().nth(1).unwrap().strip_prefix("shrunk to ").unwrap();
        let places: u32 = size.split(' ').next().unwrap().parse().unwrap();
        assert!(places <= 5 && size.ends_with(" and 1 query"), "{mistake}: {said}");
        assert_eq!(verdicts(&said), ["a wrong answer"]);
    }
}
