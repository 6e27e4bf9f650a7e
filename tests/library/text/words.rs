//! Words that are no numbers: titles, comments and spreadsheets' error values.

use farwalk_core::Kind;
use farwalk_core::text::{Cause, TextError};
use farwalk_tests::{SAMPLES, sample, solve};

use super::bare_steps;

#[test]
fn titles_above_a_header_are_skipped() {
    let titles = [
        "SAMPLE INPUT:\n",
        "\u{feff}Sample input\r\n\r\n-----\r\n",
        "rooms, queries\n",
        "sep=;\r",
        "; a title\n",
        "Input #1\n",
        "# case 1\nВвод\u{a0}×\n",
        "AWordThatIsLongerThanAnyExcerptCouldEverBe and more\n",
    ];
    for (kind, name) in SAMPLES {
        let (input, output) = sample(name);
        for title in titles {
            for separator in [" ", ",", ";"] {
                let text = format!("{title}{}", input.replace(' ', separator));
                for chunk_len in 1..=text.len() {
                    let solved = solve(kind, text.as_bytes(), chunk_len);
                    assert_eq!(solved, (output.clone(), None), "{text:?}");
                }
            }
        }
    }
}

#[test]
fn a_line_with_a_digit_or_a_nul_is_no_title_and_no_title_follows_a_number() {
    for (text, message) in [
        ("Sample 1\n1 0\n1 1\n", r#"line 1: expected the number of rooms, found "Sample""#),
        ("Title\nInput: 1 0\n1 1\n", r#"line 2: expected the number of rooms, found "Input:""#),
        ("l0 0\n1 1\n", r#"line 1: expected the number of rooms, found "l0""#),
        ("A title\0\n1 0\n1 1\n", r#"line 1: expected the number of rooms, found "A""#),
        ("A\0\n\0", r#"line 1: expected the number of rooms, found "A\u{0}"; this is not text"#),
        ("1\nTitle\n0\n1\n1\n", r#"line 2: expected the number of queries, found "Title""#),
        ("1 1\n1 1\nSteps:\n5\n", r#"line 3: expected a step count, found "Steps:""#),
        ("Only\nwords", "line 2: expected the number of rooms, but the input ends"),
    ] {
        for chunk_len in 1..=text.len() {
            let found = solve(Kind::Maze, text.as_bytes(), chunk_len).1.unwrap();
            assert!(found.starts_with(message), "{found}");
        }
    }
}

#[test]
fn bare_queries_take_no_title() {
    assert_eq!(bare_steps("steps\n5\n", 99).unwrap_err().line, 1);
}

#[test]
fn a_spreadsheets_error_value_is_an_error_wherever_it_stands() {
    let values = "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #ERROR! #GETTING_DATA \
                  #NV #WERT! #¡VALOR! #¿NOMBRE? #ЗНАЧ! #Н/Д";
    let long_start = "12345\n".repeat(100);
    for value in values.split(' ') {
        for rest in ["", "\n3\n", "\r\n3", ",\n", ";5;7\n", " 5 7\n", "\t#N/A\n", " # why\n"] {
            for (start, line) in [("", 1), ("2\n", 2), ("2,", 1), (&long_start, 101)] {
                for chunk_len in [1, 2, 4096] {
                    let error =
                        bare_steps(&format!("{start}{value}{rest}"), chunk_len).unwrap_err();
                    let TextError { cause: Cause::NotANumber { found, .. }, .. } = error else {
                        panic!("{error}")
                    };
                    assert_eq!((error.line, found.as_bytes()), (line, value.as_bytes()));
                }
            }
        }
        for line in 0..=4 {
            let mut lines = vec!["2 1", "1 2", "1 1", "7"];
            lines.insert(line, value);
            let message = solve(Kind::Maze, lines.join("\n").as_bytes(), 3).1.unwrap();
            assert!(message.starts_with(&format!("line {}: ", line + 1)), "{message}");
            assert!(message.contains("; this is a spreadsheet's error"), "{message}");
        }
    }
}

#[test]
fn other_comments_are_free() {
    for comment in [
        "#",
        "#####",
        "#1",
        "#!/usr/bin/env farwalk",
        "# N/A",
        "# #N/A",
        "#N/A means that there is none",
        "#TODO",
        "#NOTE: 5",
        "#WARNING! Keep these 2",
        "#OK?",
        "#Value!",
        "#I/O",
        "#NVIDIA",
        "#注意!",
        "#AWORDINCAPITALSTHATISLONGERTHANANYVALUE!",
    ] {
        for chunk_len in [1, 99] {
            let text = format!("{comment}\n2{comment}\r3 {comment}");
            assert_eq!(bare_steps(&text, chunk_len), Ok(vec![2, 3]), "{comment}");
        }
    }
}
