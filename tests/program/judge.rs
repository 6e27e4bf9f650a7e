//! The tools for judges: `farwalk check` and `--expect`.

use farwalk_tests::program::{Shell, run};
use farwalk_tests::{SAMPLES, sample};

#[test]
fn check_gives_its_verdict_as_a_status() {
    for (kind, name) in SAMPLES {
        let (legal, check) = (sample(name).0, format!("check {kind}"));
        assert_eq!(run(&check, &legal).output(), format!("<stdin>: a legal {kind} input\n"));
        let illegal = legal.replace('\n', "\r\n");
        assert_eq!(
            run(&check, &illegal).message(),
            "<stdin>:1: expected the end of the line, found a carriage return",
        );
        let kattis = |text| run(&format!("{check} --kattis"), text).status;
        assert_eq!((kattis(legal), kattis(illegal)), (Some(42), Some(43)));
    }
    assert_eq!(run("check maze --kattis /no/such/file", "").status, Some(1));
}

#[test]
fn check_holds_an_input_to_a_subtask() {
    let text = sample("maze-1").0;
    let legal = run("check maze --subtask 2", &text).output();
    assert_eq!(legal, "<stdin>: a legal maze input for subtask 2\n");
    assert_eq!(
        run("check maze --subtask 1", &text).message(),
        "<stdin>:3: room 2 leads to room 4, so the maze is not a path that is numbered in order",
    );
    assert_eq!(run("check maze --subtask 3 --kattis", &text).status, Some(43));
}

#[test]
fn expect_names_the_first_wrong_answer_and_counts_them() {
    let judge = |answers: &str| {
        let shell = Shell::default();
        shell.write("theirs", answers);
        shell.run("farwalk maze maze-1.in --expect theirs")
    };
    for right in [
        "2\n1\n2\n4\n2\n3\n",
        "\u{feff}2 1 2 4 2 3",
        "2\r\n1\r\n2\r\n4\r\n2\r\n3\r\n\r\n",
        "\n 2\t1\u{a0}2\u{85}4\u{2028}\u{205f}2\r3\u{3000}",
    ] {
        assert_eq!(judge(right).output(), "all answers are right: 6 of 6\n");
    }
    for (answers, message) in [
        (
            "2\n1\n3\n5\n2\n3\n",
            "3: query 3 (3): the right answer is 2, but received 3; wrong answers: 2 of 6",
        ),
        (
            "2\r\n1\r\r23\n",
            "4: query 3 (3): the right answer is 2, but received 23; wrong answers: 4 of 6",
        ),
        (
            "2,1,2,4,2,3",
            r#"1: query 1 (1): the right answer is 2, but received "2,1,2,4,2,3"; wrong answers: 6 of 6"#,
        ),
        (
            "2\n1\n02\n4\n2\n3\n",
            r#"3: query 3 (3): the right answer is 2, but received "02"; wrong answers: 1 of 6"#,
        ),
        (
            "+2 1 2 4 2 3",
            r#"1: query 1 (1): the right answer is 2, but received "+2"; wrong answers: 1 of 6"#,
        ),
        (
            "2 1\x1b[m",
            r#"1: query 2 (2): the right answer is 1, but received "1\u{1b}[m"; wrong answers: 5 of 6"#,
        ),
        (
            "2 1 2 4 2 3 # debug",
            r##"1: too many answers: expected 6, but received "#" after that"##,
        ),
        (
            "2\n",
            "1: query 2 (2): the right answer is 1, but received nothing: there are too few answers; wrong answers: 5 of 6",
        ),
        ("2 1 2 4 2 3 9", "1: too many answers: expected 6, but received 9 after that"),
    ] {
        assert_eq!(judge(answers).message(), format!("theirs:{message}"));
    }
}

#[test]
fn expect_shows_a_whole_trip_and_stops_at_an_endless_word() {
    let shell = Shell::default();
    assert_eq!(
        shell
            .run("sed '$s/4/5/' portals-1.out | farwalk portals portals-1.in --expect -")
            .message(),
        "<stdin>:4: query 4 (5 3 7): the right answer is 4, but received 5; wrong answers: 1 of 4",
    );
    let endless = shell.run("farwalk maze maze-1.in --expect /dev/zero");
    assert!(endless.message().ends_with("...; a word too long to be an answer ends the count"));
}

#[test]
fn expect_judges_long_outputs_in_any_layout_and_counts_their_lines() {
    let shell = Shell::default();
    shell.run("farwalk gen maze --size 999 --queries 50000 >in && farwalk maze in >out").output();
    let query = shell.run("sed -n 44210p in | tr -d '\\n'").output();
    for layout in ["cat", r"sed 's/$/\r/'", "sed '0~7s/^/ /'", "iconv -t UTF-16"] {
        let judge = format!("{layout} | farwalk maze in --expect -");
        let right = shell.run(&format!("<out {judge}"));
        assert_eq!(right.output(), "all answers are right: 50000 of 50000\n");
        let wrong = shell.run(&format!("sed '43210s/$/0/; 49999s/^/7/' out | {judge}"));
        assert!(wrong.message().starts_with(&format!("<stdin>:43210: query 43210 ({query}): ")));
        assert!(wrong.message().ends_with("; wrong answers: 2 of 50000"), "{wrong:?}");
    }
}
