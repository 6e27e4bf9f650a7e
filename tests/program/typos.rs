//! Texts with a mistake in them, and what is said of each.

use std::io::Write;
use std::process::Stdio;

use farwalk_core::Kind;
use farwalk_tests::program::{Ran, Shell, farwalk, run};
use farwalk_tests::{SAMPLES, random, sample};
use itertools::Itertools;

const ONE_TOO_MANY: &str = "3 2\n2 1 2\n2 3 1\n3\n1 2\n1 0 4\n2 1 3\n";

/// The commands that read a map and no queries.
fn map_commands(kind: Kind) -> Vec<String> {
    let mut commands = vec![format!("info {kind}"), format!("draw {kind}")];
    commands.push(format!("pack {kind} -o /dev/null"));
    commands.extend((kind == Kind::Maze).then(|| "snapshot --after 3".to_owned()));
    commands
}

/// The output, and the one warning, of a command that must have succeeded.
#[track_caller]
fn warned(ran: &Ran) -> (&str, &str) {
    assert_eq!((ran.status, ran.stderr.lines().count()), (Some(0), 1), "{ran:?}");
    (&ran.stdout, ran.stderr.trim_end().strip_prefix("farwalk: <stdin>:").unwrap())
}

#[test]
fn a_message_names_the_file_and_the_line_and_earlier_answers_stay() {
    let shell = Shell::default();
    shell.write("trip.txt", sample("portals-1").0.replace("3 4", "3 9"));
    assert_eq!(
        shell.run("farwalk portals trip.txt").message(),
        "trip.txt:4: city 2 leads to city 9, but there are only 5 cities",
    );

    let (text, answers) = sample("maze-1");
    let cut = text.strip_suffix("6\n").unwrap();
    for (text, printed, message) in [
        (
            format!("{cut}1e18\n"),
            5,
            r#"12: expected a step count, found "1e18"; write it out in digits"#,
        ),
        (cut.to_owned(), 5, "11: the input ends after 5 of 6 queries"),
        (
            format!("{text}7\n"),
            6,
            "13: expected the end of the input after 6 queries, but the number 7 is left over",
        ),
    ] {
        let ran = run("maze", text);
        assert_eq!(ran.message(), format!("<stdin>:{message}"));
        assert_eq!(ran.stdout, answers[..2 * printed]);
    }
}

#[test]
fn a_file_name_cannot_steer_the_terminal() {
    let ran = Shell::default().run(r"farwalk maze $'a\n\e[2Jb'");
    assert!(ran.message().starts_with(r"a\n\u{1b}[2Jb: cannot read it: "));
}

#[test]
fn a_target_too_many_is_refused_on_its_line_and_writes_no_image() {
    for command in map_commands(Kind::Portals) {
        assert_eq!(
            run(&command, ONE_TOO_MANY).message(),
            "<stdin>:3: this line has 3 numbers where 2 are expected (the targets of city 1), and \
             the rest does not fit: line 6: the walk starts in city 4, but there are only 3 cities",
        );
    }
    let shell = Shell::default();
    shell.write("text", ONE_TOO_MANY);
    shell.run("farwalk pack portals text -o image").message();
    assert!(!shell.path("image").exists());
    let hint = "3 cities; line 3 has 3 numbers where 2 are expected (the targets of city 1)";
    assert!(run("portals", ONE_TOO_MANY).message().ends_with(hint));
}

#[test]
fn no_missing_or_extra_number_becomes_another_map_without_a_word() {
    for mut rng in random::seeds(0..300) {
        let queries = rng.choice([0, 2, 5]).unwrap();
        let case = random::case(&mut rng, 12, queries);
        let (text, map_lines) = (case.text(), case.map.lines().len());
        let mut lines: Vec<Vec<&str>> =
            text.lines().map(|line| line.split(' ').collect()).collect();
        let line = rng.usize(1..=map_lines);
        // A line that has lost its only number is no line.
        if lines[line].len() > 1 && rng.bool() {
            lines[line].pop();
        } else {
            lines[line].push("1");
        }
        let text = lines.iter().map(|line| line.join(" ")).join("\n");
        let ran = run(&format!("info {}", case.map.kind), &text);
        let line = line + 1;
        // Rarely, the other map ends just where the queries begin or end.
        if ran.status == Some(0) {
            assert!(warned(&ran).1.starts_with(&format!("{line}: warning: ")));
            continue;
        }
        let message = ran.message();
        let is_named = message.starts_with(&format!("<stdin>:{line}: "))
            || message.contains(&format!("; line {line} has "));
        assert!(is_named, "{text}\n{message}");
    }
}

#[test]
fn nor_in_a_large_map_from_a_pipe() {
    let shell = Shell::default();
    shell.run("farwalk gen portals --size 600000 --queries 3 | cat >text").output();
    let last = shell.read("text").iter().filter(|&&byte| byte == b'\n').count() - 3;
    for line in [3, last / 2, last] {
        let ran = shell.run(&format!("sed '{line}s/$/ 1/' text | farwalk info portals"));
        assert!(ran.message().starts_with(&format!("<stdin>:{line}: this line has ")), "{ran:?}");
    }
    let facts = shell.run("farwalk info portals text").output();
    for layout in ["tr '\\n' ' '", "tr ' ' '\\n'", "fold -s"] {
        assert_eq!(shell.run(&format!("{layout} <text | farwalk info portals")).output(), facts);
    }
}

#[test]
fn a_map_whose_lines_agree_is_taken_whatever_follows_and_waits_for_none_of_it() {
    for (kind, map) in [(Kind::Maze, "2 7\n1 2\n1 1"), (Kind::Portals, "2 7\n1 2\n2\n2 1")] {
        for command in map_commands(kind) {
            let alone = run(&command, map).output();
            for rest in ["\n", " # 1\r", "\n1 2 3 4\n", "\nThe end."] {
                let mut child = farwalk(&command);
                child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
                let mut child = child.spawn().unwrap();
                let mut still_open = child.stdin.take().unwrap();
                still_open.write_all(format!("{map}{rest}").as_bytes()).unwrap();
                assert_eq!(Ran::from(child.wait_with_output().unwrap()).output(), alone);
            }
        }
    }
}

#[test]
fn free_layouts_are_quiet_with_their_queries_or_with_none() {
    let shell = Shell::default();
    for (kind, name) in SAMPLES {
        let (text, answers) = sample(name);
        let queries: usize = text.split_whitespace().nth(1).unwrap().parse().unwrap();
        let map = text.lines().take(text.lines().count() - queries).join("\n");
        let facts = run(&format!("info {kind}"), &text).output();
        shell.write("text", &text);
        shell.write("map", map);
        for layout in
            ["tr '\\n' ' '", "tr ' ' '\\n'", "sed '1!s/ /\\n/'", "sed 's/ /\\n/3'", "xargs -n 3"]
        {
            assert_eq!(shell.run(&format!("{layout} <text | farwalk {kind}")).output(), answers);
            for file in ["text", "map"] {
                let ran = shell.run(&format!("{layout} <{file} | farwalk info {kind}"));
                assert_eq!(ran.output(), facts, "{layout} {name} {file}");
            }
        }
    }
}

#[test]
fn so_is_one_of_two_numbers_a_line_that_has_a_line_for_each_record_by_chance() {
    assert_eq!(run("portals", "2 1\n2 1\n1 2\n2 2\n7 5\n").output(), "2\n");
}

#[test]
fn a_short_row_and_a_long_row_get_one_warning_and_the_same_answers() {
    let rows = "3 1\n4 4 4\n2 2 3\n3 3 1 1 2\n1 1 2 3\n1 3 1\n";
    let warning = "3: warning: this line has 3 numbers where 4 are expected (the targets of city 1); \
                   the numbers are read in order, whatever their lines";
    assert_eq!(warned(&run("portals", rows)), ("3\n", warning));
    for command in map_commands(Kind::Portals).into_iter().chain(["portals --trail 2".to_owned()]) {
        assert_eq!(warned(&run(&command, rows)).1, warning);
    }
    for (command, text, output, line) in [
        ("portals", "2 2\n1 2\n2\n2 1\n1 0\n1 2 0 3", "2\n2\n", 5),
        ("maze", "# rooms\n3 1\n1 2 2\n1 3\n1 2\n2\n", "3\n", 3),
        ("pack maze -o /dev/null", "3 1\n1 2 2\n1 3\n1 2\n", "", 2),
    ] {
        let ran = run(command, text);
        assert_eq!(warned(&ran).0, output);
        assert!(warned(&ran).1.starts_with(&format!("{line}: warning: ")));
    }
}

#[test]
fn graph_files_and_images_are_named_for_what_they_are() {
    let advice = "A maze begins with its numbers of rooms and queries, and then lists each room's \
                  exits, so convert graph files first";
    for (text, what) in [
        ("0 1\n0 2\n1 2\n2 3\n", "an edge list"),
        ("# From To\n1\t2\n2\t3\n3\t1\n", "an edge list"),
        ("1 2\n1 3\n2 3\n", "an edge list"),
        ("0 1 {}\n1 2 {'weight': 3}\n", "an edge list"),
        ("a,b,0.5\nb,c,2\n", "an edge list"),
        ("graph {\n  a -- b\n}\n", "a DOT file"),
        ("// A ring\nstrict digraph G{ 1 -> 2 -> 1 }", "a DOT file"),
        ("graph [\n  node [ id 0 ]\n]\n", "a GML file"),
    ] {
        for command in ["maze", "info maze"] {
            let ran = run(command, text);
            let ending = format!("this looks like {what}. {advice}");
            assert!(ran.message().ends_with(&ending), "{text}: {ran:?}");
        }
    }
    let ring = "2 0\n1 2\n1 3\n";
    assert!(run("maze", ring).message().ends_with("there are only 2 rooms"));

    let shell = crate::images::with_image();
    for command in ["maze", "portals", "info maze", "pack maze -o new", "query image"] {
        let ran = shell.run(&format!("farwalk {command} image"));
        assert!(ran.message().starts_with("image:1: this is an image, not text; "), "{ran:?}");
    }
}
