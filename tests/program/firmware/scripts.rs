//! The scripts of `firmware-example`, and its build script.

use std::fs;

use farwalk_core::Kind;
use farwalk_tests::program::{Ran, Shell, run};
use farwalk_tests::qemu::{BOARDS, MICROBIT};
use farwalk_tests::{path, sample};

use super::servers::pack_with_queries;

/// Runs a script of `firmware-example`, and waits until all that it started has ended.
fn script(shell: &Shell, command: &str) -> Ran {
    let folder = path("firmware-example");
    // `cat` ends only when every process that got descriptor 9 has, QEMU included.
    shell.run(&format!("set -o pipefail; {folder:?}/{command} 9>&1 | timeout 900 cat"))
}

#[track_caller]
fn assert_fails(ran: Ran, message: &str) {
    assert_eq!((ran.status, ran.stderr.trim_end()), (Some(1), message));
}

#[test]
#[ignore = "needs QEMU"]
fn emulate_passes_on_the_streams_and_the_status_and_leaves_no_qemu() {
    let shell = Shell::default();
    let emulate = |arguments: &str| script(&shell, &format!("emulate {arguments}"));
    assert_eq!(emulate("microbit maze <maze-1.in").output(), sample("maze-1").1);
    assert_eq!(emulate("mps2-an385 portals portals-2.in").output(), sample("portals-2").1);
    shell
        .run("farwalk pack maze maze-1.in -o 'an, image' && farwalk gen maze --size 999 >large")
        .output();
    assert_eq!(emulate("--image 'an, image' microbit query <<<6").output(), "3\n");
    assert!(emulate("microbit maze large").message().ends_with("but there are only 13312"));
    assert_eq!(emulate("microbit maze --trail 0").status, Some(2));
    let unknown = emulate("uno maze");
    assert_eq!(unknown.status, Some(2));
    assert!(unknown.stderr.ends_with("The boards are emcraft-sf2|microbit|mps2-an385.\n"));
}

#[test]
#[ignore = "needs QEMU"]
fn emulate_creates_a_missing_chip_erased_and_refuses_what_does_not_fit() {
    let shell = Shell::default();
    let emulate = |arguments: &str| script(&shell, &format!("emulate {arguments}"));
    assert_eq!(emulate("--flash 'a, b:c' emcraft-sf2 maze maze-1.in").output(), sample("maze-1").1);
    assert!(shell.read("a, b:c") == vec![0xff; 16 << 20]);

    shell.write("large", vec![0; 200_000]);
    for (arguments, message) in [
        ("--flash large emcraft-sf2", "'large' is not a file of the chip's 16777216 bytes"),
        ("--flash new microbit", "microbit has no flash chip to keep in a file"),
        ("--image large microbit", "the image has 200000 bytes, but microbit holds only 196608"),
        ("--image absent emcraft-sf2", "cannot read the image 'absent'"),
    ] {
        assert_fails(emulate(&format!("{arguments} query")), &format!("emulate: {message}"));
    }
    assert_eq!(shell.read("large").len(), 200_000);
}

#[test]
#[ignore = "needs QEMU"]
fn the_emcraft_answers_the_largest_contest_maps_from_its_chip() {
    for (kind, shape) in [(Kind::Maze, "--shape worst"), (Kind::Portals, "--shape wide")] {
        for format in ["", "--compact"] {
            let shell = Shell::default();
            let on_the_host = pack_with_queries(&shell, kind, shape, format);
            let on_the_board = script(&shell, "emulate --image image emcraft-sf2 query queries");
            assert_eq!(on_the_board.output(), on_the_host);
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn emulate_keeps_a_stored_image_from_run_to_run() {
    let shell = Shell::default();
    for (kind, format) in [(Kind::Maze, "--compact"), (Kind::Portals, "")] {
        let on_the_host = pack_with_queries(&shell, kind, "--size 3000", format);
        script(&shell, "emulate --flash chip emcraft-sf2 store image").output();
        let on_the_board = script(&shell, "emulate --flash chip emcraft-sf2 query queries");
        assert_eq!(on_the_board.output(), on_the_host);
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_file_to_drag_onto_a_microbit_boots_and_serves_its_image() {
    let shell = Shell::default();
    let on_the_host = pack_with_queries(&shell, Kind::Maze, "--shape deep --size 10000", "");
    assert!(script(&shell, "bundle microbit image both.bin").output().contains("micro:bit v1"));
    let (_qemu, port) = MICROBIT.build("server").boot_binary(&shell.path("both.bin"));
    let on_the_board = run(&format!("query --device {port}"), shell.read("queries"));
    assert_eq!(on_the_board.output(), on_the_host);

    assert_eq!(script(&shell, "bundle microbit maze-1.in text.bin").status, Some(1));
    assert!(!shell.path("text.bin").exists());
    let message = "bundle: mps2-an385 keeps no image in its program's flash";
    assert_fails(script(&shell, "bundle mps2-an385 image both.bin"), message);
}

/// What bash 3.2 lacks or runs differently: a pattern for `grep -E`, and a line that it matches.
const NEWER_BASH: [(&str, &str); 10] = [
    (r"\$\{[^}]*@[A-Za-z]\}", "echo ${file@Q}"),
    (r"\$\{[A-Za-z_0-9]+(\^|,)", "echo ${name^^}"),
    (r"\[-[0-9]+\]\}", "echo ${list[-1]}"),
    // Under `set -u`, an empty array is an unset variable.
    (r"=\(\)", "storage=()"),
    // Under `set -e`, a subshell that fails does not end the script.
    (r"^ *\([^|]*\)$", "(check image)"),
    (r"\b(mapfile|readarray|coproc|wait -n|shopt)\b", "mapfile lines"),
    (r"\b(declare|local) -[A-Za-z]*[Aglnu]", "local -n name"),
    (r"&>>|\|&|;&", "make |& tee"),
    (r"\[ -v ", "[[ -v name ]]"),
    (r"exec \{", "exec {log}>file"),
];

#[test]
fn the_scripts_use_nothing_that_the_bash_of_macos_lacks() {
    let shell = Shell::default();
    let files = fs::read_dir(path("firmware-example")).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<String> = files
        .filter_map(|file| fs::read_to_string(file).ok())
        .filter(|text| text.starts_with("#!/usr/bin/env bash") || text.contains("shell=bash"))
        .collect();
    assert!(scripts.len() >= 7);
    shell.write("scripts", scripts.concat());
    for (pattern, example) in NEWER_BASH {
        shell.write("pattern", pattern);
        shell.write("example", example);
        // Only the example may match.
        assert_eq!(shell.run("grep -hEf pattern example scripts").output(), format!("{example}\n"));
    }
}

/// Runs cargo in `firmware-example`.
fn cargo(arguments: &str) -> Ran {
    let (folder, cargo) = (path("firmware-example"), env!("CARGO"));
    Shell::default().run(&format!("cd {folder:?} && {cargo:?} {arguments}"))
}

#[test]
#[ignore = "needs QEMU"]
fn cargo_run_boots_the_board_that_the_features_pick() {
    for board in BOARDS {
        let memory = path(&format!("firmware-example/src/boards/{}/memory.x", board.0));
        let memory = fs::read_to_string(memory).unwrap();
        let target = memory.split(' ').nth(2).unwrap();
        let ran = cargo(&format!(
            "run --quiet --release --bin minimal --no-default-features --features {} \
             --target {target} -- -monitor stdio -serial none <<<$'info qom-tree\\nquit'",
            board.0
        ));
        assert!(ran.output().contains(&format!("/machine ({}-machine)", board.0)));
    }
}

#[test]
#[ignore = "needs the Cortex-M targets"]
fn the_build_names_a_wrong_choice_of_board_or_target() {
    for (options, message) in [
        ("--features mps2-an385", r#"the features pick ["microbit", "mps2-an385"], not one board"#),
        ("--no-default-features --features mapped", "the features pick [], not one board"),
        ("--target thumbv7m-none-eabi", "microbit needs --target thumbv6m-none-eabi"),
    ] {
        let ran = cargo(&format!("build --quiet --release --lib {options}"));
        assert!(ran.status == Some(101) && ran.stderr.contains(message), "{}", ran.stderr);
    }
}
