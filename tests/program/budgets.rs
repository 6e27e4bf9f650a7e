//! Flash, stack and instructions, which are the same on every run. Each is held under a ceiling.

use farwalk_tests::qemu::MICROBIT;
use farwalk_tests::qemu::figures::{PROGRAMS, QUERIES, STEP_COUNTS, STEPS, Table};
use farwalk_tests::stack;

const KIB: u64 = 1024;

/// Each row is held to the first ceilings whose name it begins with.
fn assert_under<const N: usize>(table: &Table, columns: [&str; N], ceilings: &[(&str, [u64; N])]) {
    let mut over = Vec::new();
    for (number, column) in columns.into_iter().enumerate() {
        for (row, figure) in table.column(column) {
            let (_, ceilings) = ceilings.iter().find(|(name, _)| row.starts_with(name)).expect(row);
            if figure > ceilings[number] {
                over.push(format!("{row}, {column}: {figure} is over {}", ceilings[number]));
            }
        }
    }
    assert!(over.is_empty(), "{over:#?}");
}

#[test]
#[ignore = "needs QEMU"]
fn programs_fit_their_flash_and_stack() {
    let ceilings = [
        ("microbit `server`", [46 * KIB, 2048]),
        ("microbit `load-server`", [28 * KIB, 2048]),
        ("microbit `image-server`", [16 * KIB, 2048]),
        ("microbit `text`", [38 * KIB, 2560]),
        ("microbit `schedule`", [30 * KIB, 2048]),
        ("microbit `lookup --features compact`", [13 * KIB, 1280]),
        ("microbit `lookup`", [7 * KIB, 512]),
        ("microbit `minimal`", [4 * KIB, 384]),
        ("emcraft-sf2 `server`", [54 * KIB, 2048]),
        ("emcraft-sf2 `lookup`", [14 * KIB, 1280]),
        ("mps2-an385 `server`", [47 * KIB, 2048]),
    ];
    assert_under(&PROGRAMS, ["Flash", "Stack"], &ceilings);
}

#[test]
#[ignore = "needs QEMU"]
fn queries_take_few_instructions() {
    let ceilings = [
        ("portals worst", [5600, 9900, 9900, 17_600]),
        ("portals", [1000, 1500, 1590, 2860]),
        ("maze", [175, 250, 300, 500]),
    ];
    let columns = ["Plain, mean", "Plain, most", "Compact, mean", "Compact, most"];
    assert_under(&QUERIES, columns, &ceilings);
}

#[test]
#[ignore = "needs QEMU"]
fn builds_and_tallies_take_few_instructions_a_slot_or_room() {
    let ceilings = [
        ("portals worst", [780, 1200]),
        ("portals shares", [880, 1200]),
        ("portals slowest", [880, 1200]),
        ("portals, widened", [600, 400]),
        ("portals", [600, 400]),
        ("maze", [400, 200]),
    ];
    assert_under(&STEPS, ["Build", "Tally"], &ceilings);
}

#[test]
#[ignore = "needs QEMU"]
fn the_fast_feature_changes_nothing_on_bare_metal() {
    // The feature changes the hashes in the symbols, and so the order of the code and its padding.
    for program in ["server", "text"] {
        let fast = format!("{program} --features farwalk-core/fast");
        assert_eq!(MICROBIT.build(&fast).symbol_sizes(), MICROBIT.build(program).symbol_sizes());
        assert_eq!(stack::deepest(MICROBIT, &fast), stack::deepest(MICROBIT, program));
    }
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
