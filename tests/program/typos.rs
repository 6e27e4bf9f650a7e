//! Texts with a mistake in them, and what is said of each.

use farwalk_tests::program::{Shell, run};
use farwalk_tests::sample;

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
