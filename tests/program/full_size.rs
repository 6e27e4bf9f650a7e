//! The contests' sizes, where the baseline stands in for the simulators.

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::{OTHER_SHAPES, WORKLOADS, baseline};

/// Also checks that the input is legal, and that little memory and stack are enough.
fn assert_agrees_with_the_baseline(shell: &Shell, kind: Kind, options: &str) {
    shell.run(&format!("farwalk gen {kind} {options} >text && farwalk check {kind} text")).output();
    let ours = shell.run(&format!("ulimit -v 262144 -s 256 && farwalk {kind} <text")).output();
    assert!(ours.as_bytes() == baseline::solve(kind, shell.read("text")), "{kind} {options}");
}

#[test]
fn every_contest_shape_gets_the_answers_of_the_baseline() {
    for (kind, shape) in WORKLOADS.into_iter().chain(OTHER_SHAPES) {
        assert_agrees_with_the_baseline(&Shell::default(), kind, &format!("--shape {shape}"));
    }
}

#[test]
fn so_do_queries_from_before_a_maze_settles() {
    let shell = Shell::default();
    for shape in ["random", "deep", "caterpillar", "binary", "hubs"] {
        let maze = format!("--shape {shape} --seed 2 --uniform");
        let facts = shell.run(&format!("farwalk gen maze {maze} --queries 0 | farwalk info maze"));
        let facts = facts.output();
        let settles = facts.lines().find_map(|line| line.strip_prefix("settles_after: ")).unwrap();
        assert_agrees_with_the_baseline(
            &shell,
            Kind::Maze,
            &format!("{maze} --max-steps {settles}"),
        );
    }
}

#[test]
fn memory_does_not_grow_with_the_queries() {
    let queries = "{ echo 2 50000000 1 2 1 1; yes 12345678901 | head -n 50000000; }";
    let counted = Shell::default()
        .run(&format!("{queries} | (ulimit -v 65536 && farwalk maze) | grep -c '^2$'"));
    assert_eq!(counted.output(), "50000000\n");
}

#[test]
fn a_header_alone_takes_no_memory() {
    let refused = run("maze", "5000000000 1\n");
    let message = "<stdin>:1: a map must have 1 to 268435456 rooms, not 5000000000; ";
    assert!(refused.message().starts_with(message));
    for (kind, text) in [("maze", "268435456 1 268435456 2"), ("portals", "1 1 268435456 1")] {
        let one_a_line = format!("printf '%s\\n' {text}");
        let ran =
            Shell::default().run(&format!("ulimit -v 65536 && {one_a_line} | farwalk {kind}"));
        assert!(ran.message().ends_with("but the input ends"), "{}", ran.message());
    }
}

#[test]
fn running_out_of_memory_is_a_message() {
    let shell = Shell::default();
    for (kind, size) in [("maze", 4_000_000), ("portals", 4_000_000)] {
        shell.run(&format!("farwalk gen {kind} --size {size} --queries 1 >text")).output();
        let ran = shell.run(&format!("ulimit -v 65536 && farwalk {kind} text"));
        assert!(ran.message().contains(": out of memory: could not get "), "{}", ran.message());
    }
    let ran = shell.run("ulimit -v 65536 && farwalk gen maze --size 100000000");
    assert!(ran.message().starts_with("out of memory"));
}

/// Runs a command under rising limits in KiB. It must fail with the message for as long as the map
/// does not fit, and with 2 MiB more for its buffers print what it does without a limit.
fn assert_fits_from_some_limit_on(shell: &Shell, command: &str, limits: impl Iterator<Item = u32>) {
    let (right, mut too_small) = (shell.run(&format!("farwalk {command} | cksum")).output(), None);
    let mut has_fitted = false;
    for limit in limits {
        let ran =
            shell.run(&format!("set -o pipefail; (ulimit -v {limit}; farwalk {command}) | cksum"));
        if ran.status == Some(0) {
            assert!(ran.output() == right, "{command} prints something else in {limit} KiB");
            has_fitted = true;
        } else if ran.status == Some(1) && !has_fitted {
            assert!(ran.message().contains("out of memory: could not get "), "{limit}: {ran:?}");
            too_small = Some(limit);
        } else {
            let is_just_above = too_small.is_some_and(|too_small| limit < too_small + 2048);
            assert!(is_just_above && ran.stderr.contains("memory"), "{limit}: {ran:?}");
        }
    }
    assert!(too_small.is_some() && has_fitted);
}

#[test]
fn a_map_too_large_for_a_limit_gets_its_message_and_fits_the_larger_limits() {
    let shell = Shell::default();
    shell.run("farwalk gen maze --size 100000 >text").output();
    let around_threads = (140_000..160_000).step_by(1000);
    let limits = (5500..12_000).step_by(100).chain((36_000..42_000).step_by(400));
    assert_fits_from_some_limit_on(&shell, "maze text", limits.chain(around_threads));

    shell.run("farwalk gen maze --shape worst --size 2000000 --queries 0 >text").output();
    let limits = [40, 60, 110, 140, 170, 250].into_iter().map(|mebibytes| mebibytes << 10);
    assert_fits_from_some_limit_on(&shell, "snapshot text --after 99999999", limits);
}

#[test]
fn query_needs_its_image_and_8_mib() {
    let shell = Shell::default();
    shell
        .run("farwalk gen portals --size 1500000 --queries 0 | farwalk pack portals -o image")
        .output();
    let limit = shell.path("image").metadata().unwrap().len() / 1024 + 8192;
    let queries = "yes 1 2 0 | head -n 300000";
    let ran = shell.run(&format!("{queries} | (ulimit -v {limit}; farwalk query image) | uniq -c"));
    assert_eq!(ran.output().trim(), "300000 1");
}

/// Several cores share the chunks of a file, but not those of a pipe.
#[test]
fn a_large_maze_in_a_file_ends_as_it_does_through_a_pipe() {
    let shell = Shell::default();
    shell.run("farwalk gen maze --shape deep --size 80000 --queries 9000 >clean").output();
    for (edit, line_at_fault) in [
        ("", None),
        (r"s/$/\r/", None),
        ("s/ /, /g", None),
        ("s/$/ # 1 2 3 4 5 6 7/", None),
        ("60000s/$/ x/", Some(60_000)),
        ("70000s/ [0-9]*$/ 80001/", Some(70_000)),
        ("50000q", Some(50_000)),
    ] {
        shell.run(&format!("sed '{edit}' clean >text")).output();
        for command in ["farwalk maze", "farwalk info maze"] {
            let from_file = shell.run(&format!("{command} <text"));
            let piped = shell.run(&format!("cat text | {command}"));
            if let Some(line) = line_at_fault {
                assert!(from_file.message().starts_with(&format!("<stdin>:{line}: ")), "{edit}");
                assert_eq!(from_file.message(), piped.message());
            } else {
                assert!(from_file.output() == piped.output(), "{command}: {edit}");
            }
        }
    }
}
