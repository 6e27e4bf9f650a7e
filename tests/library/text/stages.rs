//! From one stage of an input to the next, and from one input to the next.

use std::error::Error;

use farwalk_core::Kind;
use farwalk_core::text::{Cause, MapParser, Reader, Solver, TextError};
use farwalk_tests::{random, solve};

#[test]
fn lines_and_comments_go_on_from_one_input_to_the_next() {
    for first in ["1 0\r\n1 1\r\n", "1 1 1 1\n5# a comment\n"] {
        let text = format!("{first}1 1\r\n1 x\r\n");
        let message = r#"line 4: expected an exit of room 1, found "x""#;

        let (mut buffer, mut arena) = ([0; 64], [0; 20]);
        let mut reader = Reader::new(text.as_bytes(), &mut buffer);
        let mut solve = || reader.solve(Kind::Maze, &mut arena, Vec::new());
        assert_eq!((solve(), solve().unwrap_err().to_string()), (Ok(()), message.to_owned()));

        let mut solver = Solver::new(Kind::Maze, &mut arena);
        let ignore = |_: &[u32]| Ok::<(), TextError>(());
        let taken = solver.push(text.as_bytes(), ignore).unwrap();
        assert!(solver.is_complete());
        solver.restart(Kind::Maze);
        assert_eq!(
            solver.push(&text.as_bytes()[taken..], ignore).unwrap_err().to_string(),
            message
        );
    }
}

#[test]
fn a_solver_keeps_to_its_error_until_it_is_restarted() {
    let (mut arena, mut answers) = ([0; 20], Vec::new());
    let mut solver = Solver::new(Kind::Maze, &mut arena);
    let mut deliver = |batch: &[u32]| {
        answers.extend_from_slice(batch);
        Ok::<(), TextError>(())
    };
    for faulty in ["1x ", "2 1 1 2 1 2 ", "1 1 1 1 x "] {
        let error = solver.push(faulty.as_bytes(), &mut deliver).unwrap_err();
        assert_eq!(solver.push(b"1 1 1 1 1 ", &mut deliver), Err(error));
        assert_eq!(solver.finish(&mut deliver), Err(error));
        solver.restart(Kind::Maze);
    }

    let busy = solver.push(b"2 2 1 2 1 1 7 1", |_| Err(Box::<dyn Error>::from("busy")));
    assert_eq!(busy.unwrap_err().to_string(), "busy");
    assert_eq!(solver.push(b"0 ", &mut deliver).unwrap_err().cause, Cause::Abandoned);

    solver.restart(Kind::Portals);
    assert_eq!(solver.push(b"2 1 1 1 2 1 1 0 7 ", &mut deliver), Ok(18));
    assert_eq!(answers, [2]);
}

/// Pushes all of a text, and gives the answers and the number of calls that it took.
fn push_all(solver: &mut Solver<'_, Vec<u32>>, mut text: &[u8]) -> (Vec<u32>, usize) {
    let (mut answers, mut calls) = (Vec::new(), 0);
    while !solver.is_complete() {
        assert_eq!(solver.is_building(), calls > 0 && solver.index().is_none());
        let taken = solver.push(text, |batch| {
            answers.extend(batch);
            Ok::<(), TextError>(())
        });
        (text, calls) = (&text[taken.unwrap()..], calls + 1);
    }
    (answers, calls)
}

#[test]
fn a_solver_starts_anywhere_builds_in_steps_and_lends_its_index() {
    for mut rng in random::seeds(0..60) {
        let map = random::map(&mut rng, 200);
        let (case, mut arena) = (random::queries(&mut rng, map, 20), Vec::new());
        let parser = MapParser::new(case.map.kind, &mut arena).start_at(case.map.start);
        let mut solver = Solver::from(parser).with_budget(3);
        let (answers, calls) = push_all(&mut solver, case.text().as_bytes());
        assert_eq!(answers, case.simulated());
        assert!(calls > case.map.places() as usize / 3);
        assert_eq!(case.answers_of(solver.index().unwrap()), answers);
    }
}

#[test]
fn a_late_start_is_taken_or_refused_but_never_ignored() {
    let start_after = |text: &str, room| {
        let mut arena = [0; 20];
        let mut parser = MapParser::new(Kind::Maze, &mut arena);
        let (early, late) = text.split_once('|').unwrap();
        parser.push(early.as_bytes())?;
        parser = parser.start_at(room);
        parser.push(late.as_bytes())?;
        parser.finish().map(|(index, _)| index.as_maze().unwrap().start())
    };
    for text in ["|2 0 1 2 1 1 ", "2 0 |1 2 1 1 ", "2 0 1 2 1 1 |"] {
        assert_eq!(start_after(text, 2), Ok(2));
        assert!(start_after(text, 3).unwrap_err().to_string().ends_with("only 2 rooms"));
    }
    let mut arena = [0; 20];
    let mut parser = MapParser::new(Kind::Maze, &mut arena);
    parser.push(b"2 0 1 2 1 1 ").unwrap();
    while parser.step(1).unwrap().is_pending() {}
    let too_late = parser.start_at(2).finish().unwrap_err();
    assert_eq!(too_late.cause, Cause::Refused(farwalk_core::Error::NotReceiving));
}

#[test]
fn any_periods_are_taken_only_on_request_and_shown_as_given() {
    let text = b"3 2  2 3 5  2 3  3 1 1  1 2 2 3 1  1 0 7  2 4 1000000000000000000 ";
    assert!(solve(Kind::Portals, text, 9).1.unwrap().contains("must divide the longer"));
    let mut arena = Vec::new();
    let mut solver = Solver::from(MapParser::new(Kind::Portals, &mut arena).any_periods(38));
    for _ in 0..2 {
        assert_eq!(push_all(&mut solver, text).0, [2, 1]);
        solver.restart(Kind::Portals);
    }

    let mut parser = MapParser::new(Kind::Portals, &mut arena).any_periods(38);
    parser.push(text).unwrap();
    assert!(parser.list_lens().eq([2, 3, 5]));
    assert_eq!(parser.finish().unwrap().0.links(), 38);
}

#[test]
fn a_map_is_complete_once_its_last_number_cannot_go_on() {
    for (text, rest) in [("2 7\n1 2\n1 1 # so far", "\n"), ("2 7 1 2 1 1", " ")] {
        let mut arena = [0; 20];
        let mut parser = MapParser::new(Kind::Maze, &mut arena);
        for byte in text.bytes() {
            assert_eq!((parser.push(&[byte]), parser.is_complete()), (Ok(1), false));
        }
        assert_eq!((parser.push(rest.as_bytes()), parser.is_complete()), (Ok(1), true));

        let (_, mut queries) = parser.finish().unwrap();
        assert_eq!(queries.expected_count(), Some(7));
        assert_eq!(queries.push::<TextError>(b" \n1", |_| panic!("no query has ended")), Ok(3));
    }
}

#[test]
fn a_reader_goes_on_where_a_parser_has_got_to() {
    for (begun, rest) in [("2 1\n1 2\n", "1 1\n7\n"), ("# \0", "x\n2 1\n1 2\n1 1\n7\n")] {
        let (mut buffer, mut arena, mut output) = ([0; 9], [0; 20], Vec::new());
        let mut parser = MapParser::new(Kind::Maze, &mut arena);
        parser.push(begun.as_bytes()).unwrap();
        let text = format!("{rest}8\n");
        let mut reader = Reader::new(text.as_bytes(), &mut buffer);
        reader.solve_with(parser, &mut output).unwrap();
        let left_over = format!("line {}: ", format!("{begun}{text}").lines().count());
        assert!(reader.expect_end().unwrap_err().to_string().starts_with(&left_over));
        assert_eq!(output, b"2\n");
    }
}

#[test]
fn no_query_is_answered_beyond_those_announced_however_many_follow() {
    for (kind, map, query) in [(Kind::Maze, "1 1\n", "7\n"), (Kind::Portals, "1\n1\n", "1 0 7\n")] {
        for announced in 1..100 {
            let text = format!("1 {announced}\n{map}{}", query.repeat(300));
            let (output, message) = solve(kind, text.as_bytes(), 4096);
            assert_eq!(output, "1\n".repeat(announced));
            assert!(message.unwrap().ends_with("is left over"));
        }
    }
}

#[test]
fn a_header_that_shares_its_line_with_the_input_before_counts_only_its_own_numbers() {
    let solve_both = |text: &str| {
        let (mut buffer, mut output) = ([0; 64], Vec::new());
        let mut reader = Reader::new(text.as_bytes(), &mut buffer);
        let solved = (0..2).try_for_each(|_| reader.solve(Kind::Maze, &mut [0; 9], &mut output));
        solved.map(|()| output).map_err(|error| error.to_string())
    };
    for second in ["1 1\n1 1\n5\n", "1\n1\n1\n1\n5\n", "1 1 1 1\n5\n", "\nNext:\n1 1\n1 1\n5"] {
        assert_eq!(solve_both(&format!("1 1 1 1 7 {second}")), Ok(b"1\n1\n".to_vec()));
    }
    for (second, message) in [
        ("1 1\n1\n1 5\n", "line 2: this line has 1 number, but needs 2"),
        ("Next:\n1 1\n1 1\n5\n", r#"line 1: expected the number of rooms, found "Next:""#),
    ] {
        assert!(solve_both(&format!("1 1 1 1 7 {second}")).unwrap_err().starts_with(message));
    }
}

#[test]
fn a_restarted_solver_decides_the_layout_anew_and_keeps_any_layout() {
    let mut arena = Vec::new();
    let mut solver = Solver::new(Kind::Maze, &mut arena);
    for text in ["1\n1\n1\n1\n5\n", "1 1 1 1 5\n", "1 1\n1 1\n5\n"] {
        assert_eq!(push_all(&mut solver, text.as_bytes()).0, [1]);
        solver.restart(Kind::Maze);
    }
    let wrapped = b"1 1 1\n1 5\n";
    assert_eq!(solver.push(wrapped, |_| Ok::<(), TextError>(())).unwrap_err().line, 10);

    let mut solver = Solver::from(MapParser::new(Kind::Maze, &mut arena).any_layout());
    for _ in 0..2 {
        assert_eq!(push_all(&mut solver, wrapped).0, [1]);
        solver.restart(Kind::Maze);
    }
}
