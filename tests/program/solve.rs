//! `farwalk portals` and `farwalk maze`.

mod one_way;
mod periods;
mod questions;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, farwalk, run};
use farwalk_tests::{SAMPLES, random, sample};

#[test]
fn the_samples_are_read_from_a_file_from_standard_input_and_from_a_pipe() {
    let shell = Shell::default();
    for (kind, name) in SAMPLES {
        for command in ["farwalk K N", "farwalk K <N", "farwalk K - <N", "cat N | farwalk K"] {
            let command =
                command.replace('K', &kind.to_string()).replace('N', &format!("{name}.in"));
            assert_eq!(shell.run(&command).output(), sample(name).1, "{command}");
        }
    }
}

#[test]
fn random_inputs_get_the_simulated_answers_from_any_start() {
    for mut rng in random::seeds(0..100) {
        let map = random::map(&mut rng, 200);
        let case = random::queries(&mut rng, map, 500);
        let arguments = match case.map.kind {
            Kind::Portals => "portals".to_owned(),
            Kind::Maze => format!("maze --start {}", case.map.start),
        };
        assert_eq!(run(&arguments, case.text()).output(), case.output());
    }
}

#[test]
fn a_sample_that_is_pasted_with_its_title_is_read() {
    assert_eq!(run("maze", "SAMPLE INPUT:\n3 1\n1 2\n2 1 3\n1 2\n2\n").output(), "3\n");
    // This title begins as an image does.
    assert_eq!(run("maze", "farwalk\n3 1\n1 2\n2 1 3\n1 2\n2\n").output(), "3\n");
}

#[test]
fn standard_input_that_is_not_open_for_reading_is_no_empty_input() {
    let script = "farwalk pack maze maze-1.in -o image && farwalk query image 0>/dev/null";
    assert!(Shell::default().run(script).message().starts_with("<stdin>: cannot read it: "));
}

#[test]
fn utf_16_with_a_mark_is_read_in_both_byte_orders() {
    for (kind, name) in SAMPLES {
        let (text, answers) = sample(name);
        let text =
            format!("\u{feff}# täst\r\n{}", text.replace('\n', "\r\n").replace(' ', "\u{a0}"));
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(encode).collect();
            assert_eq!(run(&kind.to_string(), bytes).output(), answers);
        }
    }
}

#[test]
fn a_co_process_gets_each_answer_before_it_sends_the_next_query() {
    // The larger map and the burst of queries take whatever paths are kept for bulk.
    for (size, burst) in [(5, 0), (100_000, 200_000)] {
        let map = run(&format!("gen maze --size {size} --queries 0"), "").output();
        let text = map.replacen(" 0\n", &format!(" {}\n", burst + 3), 1) + &"0\n".repeat(burst);
        let mut child =
            farwalk("maze").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut answers = BufReader::new(output).lines().map(Result::unwrap);
        std::thread::scope(|scope| {
            scope.spawn(|| input.write_all(text.as_bytes()).unwrap());
            assert_eq!(answers.by_ref().take(burst).filter(|room| room == "1").count(), burst);
        });
        for _ in 0..3 {
            input.write_all(b"0\n").unwrap();
            assert_eq!(answers.next().unwrap(), "1");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn the_examples_in_the_help_print_what_they_say() {
    for kind in ["portals", "maze"] {
        let help = run(&format!("{kind} --help"), "").output();
        let example: Vec<&str> = help.lines().skip_while(|line| !line.contains("  # ")).collect();
        let (_, answer) = example.last().unwrap().split_once("This one prints ").unwrap();
        assert_eq!(run(kind, example.join("\n")).output().trim_end(), answer);
        assert!(run("--help", "").output().contains(&example.join("\n")));
    }
}

#[test]
fn the_help_of_query_shows_a_query_of_each_kind() {
    let (shell, help) = (Shell::default(), run("query --help", "").output());
    for (kind, name, answer) in [("portals", "portals-1", "2\n"), ("maze", "maze-1", "1\n")] {
        let is_example = |line: &&str| line.contains("# for ") && line.contains(kind);
        shell.write("query", help.lines().find(is_example).unwrap());
        let script = format!("farwalk pack {kind} {name}.in -o image && farwalk query image query");
        assert_eq!(shell.run(&script).output(), answer);
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let ran = Shell::default().run(
        r#"source <(farwalk completions bash)
           complete_last() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _farwalk farwalk "${!#}" "${@: -2:1}"; echo "${COMPREPLY[@]}"; }
           complete_last farwalk sna; complete_last farwalk maze --one"#,
    );
    assert_eq!(ran.output(), "snapshot\n--one-way\n");
}

#[test]
fn ranges_of_places_are_the_places_in_them() {
    let text = run("gen maze --size 40000 --queries 50", "").output();
    let visits = |places: &str| run(&format!("maze --visits {places}"), &text).output();
    assert_eq!(visits("7,2-4,3-5 --visits 9-9"), visits("2,3,4,5,7,9"));
    assert!(visits("1-40000").lines().eq(text.lines().skip(40_001)));
    let ran = run("maze --visits 1-4294967295", &text);
    assert_eq!(ran.message(), "--visits: cannot watch room 40001, but there are only 40000 rooms");
}

#[test]
fn wrong_usage_has_status_2() {
    for arguments in [
        "",
        "solve",
        "portals --start 2",
        "maze --start -1",
        "maze --trail 0",
        "maze --trail 2 --expect x",
        "maze --expect -",
        "maze --baud 9600",
        "maze --visits 1 --until 1",
        "maze --fate --trail 2",
        "maze --visits 1,",
        "maze --until a",
        "maze --visits 5-3",
        "maze --visits 1-",
        "portals --one-way",
        "info portals --one-way",
        "info --any-layout",
        "info graph x",
        "info maze --device x",
        "snapshot portals x --after 1",
        "completions",
        "query a --visits 1 --fate",
        "query a --expect -",
        "query - b --expect -",
        "maze --max-slots 9",
        "info image --max-slots 9",
        "snapshot --after 1 --max-slots 9",
        "check portals --max-slots 9",
        "draw image --start 2",
        "pack maze",
        "pack portals --start 2 -o x",
        "info image --start 2",
        "draw portals --after 1",
        "check maze --start 2",
        "query",
        "query a b --device x",
        "snapshot",
        "gen maze --size 0",
        "gen portals --shape star",
    ] {
        let ran = run(arguments, "");
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""), "{arguments}");
        assert_ne!(ran.stderr, "");
    }
}
