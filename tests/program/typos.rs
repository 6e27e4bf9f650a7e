//! Texts with a mistake in them, and what is said of each.

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::{SAMPLES, sample};
use itertools::Itertools;

/// The commands that read a map and no queries.
fn map_commands(kind: Kind) -> Vec<String> {
    let mut commands = vec![format!("info {kind}"), format!("draw {kind}")];
    commands.push(format!("pack {kind} -o /dev/null"));
    commands.extend((kind == Kind::Maze).then(|| "snapshot --after 3".to_owned()));
    commands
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

const HINT: &str = "; --any-layout reads the numbers whatever their lines";

#[test]
fn a_line_with_a_number_too_many_or_too_few_is_named_by_every_command() {
    for (kind, text, message) in [
        (
            Kind::Portals,
            "3 1\n4 4 4\n2 2 3\n3 3 1 1 2\n1 1 2 3\n1 3 1\n",
            "3: this line has 3 numbers, but needs 4: the targets of city 1",
        ),
        (
            Kind::Portals,
            "2 2\n1 2\n2\n2 1\n1 0\n1 2 0 3",
            "5: this line has 2 numbers, but needs 3: a city, a day and a move count",
        ),
        (
            Kind::Maze,
            "# rooms\n3 1\n1 2 2\n1 3\n1 2\n2\n",
            "3: this line has 3 numbers, but needs 2: how many exits room 1 has, and where they lead",
        ),
    ] {
        for command in map_commands(kind).into_iter().chain([kind.to_string()]) {
            let ran = run(&command, text);
            assert_eq!((ran.message(), &*ran.stdout), (&*format!("<stdin>:{message}{HINT}"), ""));
            run(&format!("{command} --any-layout"), text).output();
        }
    }
}

#[test]
fn a_slip_in_the_header_is_named_by_every_command() {
    let header = "needs 2: the number of places and the number of queries, unless it holds the \
                  whole map";
    for (kind, text, message) in [
        (
            Kind::Maze,
            "2 4 2\n1 2\n1 1\n5\n5\n6\n3\n",
            format!("1: this line has 3 numbers, but {header}"),
        ),
        (
            Kind::Portals,
            "1\n5\n1 1 1 1 1\n1 5 1\n1 3 9\n1 4 5\n1 8 3\n",
            "3: this line has 5 numbers, but needs 1: one number a line, since the first number \
             stands alone"
                .to_owned(),
        ),
        (
            Kind::Portals,
            "5 5 1 5 5\n4 1 2 2 5\n4 2 1 3 3\n3\n5 2 2 5 4\n1 1 5 1 1\n5 4 4\n5 6 4\n1 7 6\n3 2 8\n",
            format!("1: this line has 5 numbers, but {header}"),
        ),
    ] {
        for command in map_commands(kind).into_iter().chain([kind.to_string()]) {
            let ran = run(&command, text);
            assert_eq!((ran.message(), &*ran.stdout), (&*format!("<stdin>:{message}{HINT}"), ""));
        }
        // The numbers make another input, which is why the slip must not free the layout.
        run(&format!("{kind} --any-layout"), text).output();
    }
}

#[test]
fn a_spreadsheets_error_or_heading_stops_bare_queries() {
    let shell = Shell::default();
    shell.run("farwalk pack maze maze-1.in -o image").output();
    for (steps, answers, message) in [
        (
            "2\n#N/A\n3\n",
            "1\n",
            "steps:2: expected a step count, found \"#N/A\"; this is a spreadsheet's error: mend the \
             cell, or put a space after # for a comment",
        ),
        (
            "steps\n2\n",
            "",
            r#"steps:1: expected a step count, found "steps"; if this line is a title, begin it with #"#,
        ),
    ] {
        shell.write("steps", steps);
        let ran = shell.run("farwalk query image steps");
        assert_eq!((ran.message(), &*ran.stdout), (message, answers));
    }
}

#[test]
fn a_map_is_followed_by_nothing_or_by_exactly_its_queries() {
    for (kind, map, query) in
        [(Kind::Maze, "2 2\n1 2\n1 1", "\n7"), (Kind::Portals, "2 2\n1 2\n2\n2 1", "\n1 0 7")]
    {
        for command in map_commands(kind) {
            let alone = run(&command, map).output();
            for rest in ["\n", " # 1\r\n\n", &query.repeat(2)] {
                assert_eq!(run(&command, format!("{map}{rest}")).output(), alone);
            }
            for (rest, ending) in [
                (query, "the input ends after 1 of 2 queries"),
                (&query.repeat(3), "is left over"),
                ("\nEnd", r#"found "End""#),
            ] {
                assert!(run(&command, format!("{map}{rest}")).message().ends_with(ending));
            }
        }
    }
}

#[test]
fn a_doubled_line_writes_no_image() {
    let shell = Shell::default();
    shell.write("text", "3 0\n2 2 2\n2 3\n2 3\n3 1\n1 2\n");
    assert_eq!(
        shell.run("farwalk pack portals text -o image").message(),
        "text:6: expected the end of the input after 0 queries, but the number 1 is left over",
    );
    assert!(!shell.path("image").exists());
}

#[test]
fn a_typo_at_full_size_gives_the_same_message_from_a_file_a_pipe_and_on_one_core() {
    let shell = Shell::default();
    let one_core = r"taskset -c $(grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)";
    for (kind, edit, line) in [
        (Kind::Portals, "sed '5000s/$/ 1/'", 5000),
        (Kind::Portals, r"awk 'NR == 2 { $1 = $1 == 1 ? 2 : 1 } 1'", 3),
        (Kind::Maze, "sed '2s/$/ 1/'", 2),
        (Kind::Maze, "sed '400000s/ [0-9]*$//'", 400_000),
        (Kind::Maze, "sed '800001s/$/ 1/'", 800_001),
    ] {
        shell.run(&format!("farwalk gen {kind} --uniform --queries 9 | {edit} >text")).output();
        let ran = shell.run(&format!("farwalk {kind} <text"));
        assert!(ran.message().starts_with(&format!("<stdin>:{line}: this line has ")), "{ran:?}");
        assert_eq!(ran.stdout, "");
        assert_eq!(shell.run(&format!("cat text | farwalk {kind}")), ran);
        assert_eq!(shell.run(&format!("{one_core} farwalk {kind} <text")), ran);
    }
}

#[test]
fn free_layouts_are_read_with_their_queries_or_with_none() {
    let shell = Shell::default();
    for (kind, name) in SAMPLES {
        let (text, answers) = sample(name);
        let queries: usize = text.split_whitespace().nth(1).unwrap().parse().unwrap();
        let map = text.lines().take(text.lines().count() - queries).join("\n");
        let facts = run(&format!("info {kind}"), &text).output();
        shell.write("text", &text);
        shell.write("map", map);
        for (layout, option) in [
            ("tr '\\n' ' '", ""),
            ("tr ' ' '\\n'", ""),
            ("xargs -n 3", "--any-layout"),
            ("sed '1!s/ /\\n/'", "--any-layout"),
            ("xargs -n 2", "--any-layout"),
        ] {
            let ran = shell.run(&format!("{layout} <text | farwalk {kind} {option}"));
            assert_eq!(ran.output(), answers);
            for file in ["text", "map"] {
                let ran = shell.run(&format!("{layout} <{file} | farwalk info {kind} {option}"));
                assert_eq!(ran.output(), facts, "{layout} {name} {file}");
            }
        }
    }
}

#[test]
fn a_file_of_another_format_is_told_what_a_header_is_and_an_image_is_named() {
    for text in ["0 1\n0 2\n1 2\n", "a,b,0.5\nb,c,2\n", "graph {\n  n1 -- n2\n}\n"] {
        assert!(run("maze", text).message().contains("; a text begins with a header, "), "{text}");
    }
    let shell = crate::images::with_image();
    for command in ["maze", "portals", "pack maze -o new", "query image"] {
        let ran = shell.run(&format!("farwalk {command} image"));
        assert!(ran.message().starts_with("image: this is an image, not text; "), "{ran:?}");
    }
}
