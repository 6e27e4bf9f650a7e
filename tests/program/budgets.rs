//! Flash, stack and instructions, which are the same on every run.
//!
//! The limits here are promises. The budgets in `budgets.md` follow the code, to notice any growth.

use std::fs;

use farwalk_tests::qemu::MICROBIT;
use farwalk_tests::qemu::figures::{PROGRAMS, QUERIES, STEP_COUNTS, STEPS, Table};
use farwalk_tests::{path, stack};

fn assert_within_budgets(table: &Table) {
    let page = fs::read_to_string(path("tests/program/budgets.md")).unwrap();
    let heading = format!("| {} |", table.columns.join(" | "));
    let mut faults = Vec::new();
    for (name, figures) in &table.rows {
        let mut lines = page.lines().skip_while(|&line| line != heading);
        let row = lines.find_map(|line| line.strip_prefix(&format!("| {name} | "))).expect(name);
        let budgets: Vec<u64> =
            row.split(['|', ' ']).filter_map(|cell| cell.parse().ok()).collect();
        assert_eq!(budgets.len(), figures.len(), "{name}");
        for ((column, &figure), budget) in table.columns[1..].iter().zip(figures).zip(budgets) {
            if !(figure..=figure + figure / 10).contains(&budget) {
                faults.push(format!("{name}, {column}: {figure}, with a budget of {budget}"));
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{faults:#?}\nIf that is meant: tests/measure-firmware --set-budgets"
    );
}

#[test]
#[ignore = "needs QEMU"]
fn programs_keep_to_their_budgets() {
    assert_within_budgets(&PROGRAMS);
}

#[test]
#[ignore = "needs QEMU"]
fn queries_keep_to_their_budgets() {
    assert_within_budgets(&QUERIES);
}

#[test]
#[ignore = "needs QEMU"]
fn builds_and_steps_keep_to_their_budgets() {
    assert_within_budgets(&STEPS);
}

#[test]
#[ignore = "needs the Cortex-M targets"]
fn the_microbit_servers_fit_14_20_and_28_kib() {
    let over: Vec<_> = [("image-server", 14), ("load-server", 20), ("server", 28)]
        .into_iter()
        .map(|(program, kib)| (program, MICROBIT.build(program).flash_bytes(), kib << 10))
        .filter(|(_, bytes, limit)| bytes > limit)
        .collect();
    assert_eq!(over, []);
}

#[test]
#[ignore = "needs QEMU"]
fn the_microbit_servers_keep_to_1536_bytes_of_stack() {
    let is_server = |name: &str| name.starts_with("microbit") && name.ends_with("server`");
    let stacks: Vec<_> = PROGRAMS.column("Stack").filter(|(name, _)| is_server(name)).collect();
    assert!(stacks.len() == 3 && stacks.iter().all(|&(_, bytes)| bytes <= 1536), "{stacks:?}");
}

#[test]
#[ignore = "needs QEMU"]
fn the_fast_feature_changes_nothing_on_bare_metal() {
    // The feature changes the hashes in the symbols, and so the order of the code.
    for program in ["server", "text"] {
        let fast = format!("{program} --features farwalk-core/fast");
        assert_eq!(MICROBIT.build(&fast).flash_bytes(), MICROBIT.build(program).flash_bytes());
        assert_eq!(stack::deepest(MICROBIT, &fast), stack::deepest(MICROBIT, program));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_mean_query_to_a_compact_image_takes_at_most_twice_the_instructions() {
    let means = QUERIES.column("Plain, mean").zip(QUERIES.column("Compact, mean"));
    let over: Vec<_> = means.filter(|((_, plain), (_, compact))| *compact > 2 * plain).collect();
    assert_eq!(over, []);
}

#[test]
#[ignore = "needs QEMU"]
fn no_small_step_takes_over_20_000_instructions() {
    let steps = STEP_COUNTS.iter().flat_map(|(map, counts)| {
        counts.iter().map(move |(work, count)| (map.as_str(), work.as_str(), count.most))
    });
    let over = steps.filter(|&(_, work, most)| work != "one-piece build" && most > 20_000);
    assert_eq!(over.collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs QEMU"]
fn a_build_in_steps_takes_at_most_30_percent_more() {
    for (map, counts) in STEP_COUNTS.iter() {
        let (in_steps, in_one_piece) = (counts["build"], counts["one-piece build"]);
        assert!(in_steps.runs > 100 && in_one_piece.runs == 1, "{map}");
        assert!(
            10 * in_steps.total <= 13 * in_one_piece.total,
            "{map}: {in_steps:?} {in_one_piece:?}"
        );
    }
}
