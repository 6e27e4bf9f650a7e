//! So many queries that several threads share them.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use farwalk_core::Kind;
use farwalk_tests::baseline;
use farwalk_tests::program::{Ran, Shell, farwalk};

const QUERIES: usize = 150_000;

/// A shell with an input in `text`, and the right answers.
fn with_text(kind: Kind) -> (Shell, String) {
    let shell = Shell::default();
    shell
        .run(&format!("farwalk gen {kind} --uniform --size 2000 --queries {QUERIES} >text"))
        .output();
    let answers = String::from_utf8(baseline::solve(kind, shell.read("text"))).unwrap();
    (shell, answers)
}

#[test]
fn the_answers_keep_their_order_on_one_core_or_more_and_if_no_thread_can_start() {
    for kind in [Kind::Portals, Kind::Maze] {
        let (shell, answers) = with_text(kind);
        shell.preload(
            "threadless",
            "#include <errno.h>\nint pthread_create(void) { return EAGAIN; }",
        );
        for script in [
            "farwalk KIND text",
            "dd if=text bs=777 status=none | farwalk KIND",
            "taskset -c $(grep -oP 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status) farwalk KIND text",
            "LD_PRELOAD=./threadless.so farwalk KIND text",
            "cat text | LD_PRELOAD=./threadless.so farwalk KIND",
        ] {
            let ran = shell.run(&script.replace("KIND", &kind.to_string()));
            assert!(ran.output() == answers, "{kind}: {script}");
        }
    }
}

#[test]
fn on_64_cores_query_needs_no_more_than_its_image_and_8_mib() {
    let (shell, answers) = with_text(Kind::Maze);
    shell.preload(
        "cores",
        "#include <string.h>
         int sched_getaffinity(int id, size_t len, void *set) {
             return memset(memset(set, 0, len), 255, 8) ? 0 : id;
         }",
    );
    shell.run(&format!("farwalk pack maze text -o image; tail -n {QUERIES} text >bare")).output();
    let limit = shell.path("image").metadata().unwrap().len() / 1024 + 8192;
    let query = format!("ulimit -v {limit}; LD_PRELOAD=./cores.so farwalk query image bare");
    assert!(shell.run(&query).output() == answers);
}

#[test]
fn a_fault_on_either_thread_comes_after_the_answers_before_it() {
    let (shell, answers) = with_text(Kind::Maze);
    // These are about a buffer apart.
    for before in (100_000..120_000).step_by(4000).chain([0, QUERIES - 1]) {
        let line = 2002 + before;
        let ran = shell.run(&format!("sed '{line}s/.*/x/' text | farwalk maze"));
        assert_eq!(ran.message(), format!(r#"<stdin>:{line}: expected a step count, found "x""#));
        assert!(ran.stdout.lines().eq(answers.lines().take(before)));

        let ran = shell.run(&format!("head -n {} text | farwalk maze", line - 1));
        assert!(ran.message().ends_with(&format!("ends after {before} of {QUERIES} queries")));
        assert!(ran.stdout.lines().eq(answers.lines().take(before)));
    }
    let ran = shell.run("{ cat text; echo 7; } | farwalk maze");
    assert!(ran.message().ends_with("the number 7 is left over") && ran.stdout == answers);
}

#[test]
fn a_full_disk_ends_it_while_the_input_is_still_open() {
    let mut command = farwalk("maze");
    command.stdin(Stdio::piped()).stdout(File::create("/dev/full").unwrap()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(format!("2 {QUERIES}\n1 2\n1 1\n5\n").as_bytes()).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert!(ran.message().starts_with("cannot write the output: No space left"));
}

/// By then, another thread is waiting for the rest of the input.
#[test]
fn so_does_an_output_that_is_closed_after_many_answers() {
    let mut child = farwalk("maze").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    input.write_all(format!("2 {QUERIES}\n1 2\n1 1\n").as_bytes()).unwrap();
    for _ in 0..10 {
        input.write_all(b"5\n").and_then(|()| output.read_exact(&mut [0; 2])).unwrap();
    }
    let mut probe = File::create(format!("/proc/{}/fd/1", child.id())).unwrap();
    drop(output);
    // A child that another test is starting holds a copy of that end, until its program begins.
    while probe.write_all(b"\n").is_ok() {}
    input.write_all(b"5\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn so_do_those_from_an_image_and_those_that_are_judged() {
    for kind in [Kind::Portals, Kind::Maze] {
        let (shell, answers) = with_text(kind);
        shell.write("answers", &answers);
        shell
            .run(&format!("farwalk pack {kind} text -o image; tail -n {QUERIES} text >bare"))
            .output();
        for script in
            ["farwalk query image bare", "sed 's/ /, /g; s/$/\\r/' bare | farwalk query image"]
        {
            assert!(shell.run(script).output() == answers, "{kind}: {script}");
        }
        let ran = shell.run("sed '140001s/$/ 1/' bare | farwalk query image");
        assert!(ran.message().starts_with("<stdin>:140001: this line has "));
        assert!(ran.stdout.lines().eq(answers.lines().take(140_000)));

        let judged =
            |edit| shell.run(&format!("sed '{edit}' answers | farwalk {kind} text --expect -"));
        assert_eq!(judged("").output(), format!("all answers are right: {QUERIES} of {QUERIES}\n"));
        assert!(judged("120000,$s/$/0/").message().starts_with("<stdin>:120000: query 120000 ("));
    }
}

#[test]
fn long_trails_and_many_short_ones_are_the_answers_to_one_step_after_another() {
    let shell = Shell::default();
    for (kind, query) in [("maze", ""), ("portals", "1 5 ")] {
        let map = format!("farwalk gen {kind} --size 3000 --queries 0");
        shell.run(&format!("{map} >map && farwalk pack {kind} map -o image")).output();
        let steps = format!("seq -f '{query}%.0f' 0 299999");
        let places = shell.run(&format!("{steps} | farwalk query image")).output();
        for len in [1, 3, 100_000] {
            let text = format!("sed '1s/ 0/ {}/' map; {steps} | sed -n '1~{len}p'", 300_000 / len);
            let trails =
                shell.run(&format!("{{ {text}; }} | farwalk {kind} --trail {len}")).output();
            assert!(trails.lines().all(|line| line.split(' ').count() == len));
            assert!(trails.replace(' ', "\n") == places, "{kind} {len}");
        }
    }
}

#[test]
fn a_pipe_on_standard_input_is_enlarged() {
    // With nobody reading, the write ends only if the pipe holds more than its first 64 KiB.
    let ran = Shell::default().run(
        "mkfifo pipe && exec 3<>pipe && farwalk maze maze-1.in <&3 >/dev/null &&
         timeout 60 head -c 500000 /dev/zero >&3",
    );
    assert_eq!(ran.output(), "");
}
