//! Texts that must be read, and the streams that they come from.

use std::error::Error;
use std::io;

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use embedded_io_adapters::std::FromStd;
use farwalk_core::text::{
    Cause, LineCheck, MapParser, QueryParser, Reader, Scanner, Solver, StreamError, TextError,
};
use farwalk_core::{Kind, Queries};
use farwalk_tests::{SAMPLES, random, sample, solve};

/// The same input, as people save and type it.
fn variants(text: &str) -> Vec<String> {
    vec![
        text.replace('\n', " "),
        text.replace(' ', "\t"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n\x0c  "),
        text.trim_end().to_owned(),
        text.replace(' ', "\u{a0}"),
        text.replace(' ', "\u{202f}\u{2009}\u{3000}"),
        text.replace(' ', "\u{85}\u{1680}\u{2028}\u{205f}"),
        format!("\u{feff}{text}"),
        text.replace(' ', &format!(" {}", "0".repeat(70))),
        text.replace(' ', " 000"),
        format!("# A title, 3 × 4\n{}# no final newline", text.replace('\n', "#1 é; 2\r\n")),
        text.replace(' ', ","),
        text.replace(' ', "; ").replace('\n', ";;\r\n"),
    ]
}

#[test]
fn the_samples_get_their_answers_in_every_form_and_every_chunking() {
    for (kind, name) in SAMPLES {
        let (input, output) = sample(name);
        for text in variants(&input).into_iter().chain([input]) {
            for chunk_len in 1..=text.len().min(300) {
                assert_eq!(
                    solve(kind, text.as_bytes(), chunk_len),
                    (output.clone(), None),
                    "{text:?}"
                );
            }
        }
    }
}

/// These are long enough for the block scanner and for many batches.
#[test]
fn random_inputs_get_the_simulated_answers_in_every_form() {
    for mut rng in random::seeds(0..150) {
        let count = rng.usize(..600);
        let case = random::case(&mut rng, 400, count);
        let (input, output) = (case.text(), case.output());
        for text in variants(&input).into_iter().chain([input]) {
            for chunk_len in [1, rng.usize(2..300), 1 << 16] {
                assert_eq!(
                    solve(case.map.kind, text.as_bytes(), chunk_len),
                    (output.clone(), None)
                );
            }
        }
    }
}

#[test]
fn numbers_of_every_length_are_read_at_every_place_in_a_block() {
    let mut rng = fastrand::Rng::with_seed(0);
    let powers = (0..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
    let mut numbers: Vec<u64> = powers.chain([u64::MAX]).collect();
    numbers.extend((0..50_000).map(|_| random::number(&mut rng)));
    let padded = |number| format!("{number:0width$} ", width = rng.usize(..28));
    let text: String = numbers.iter().map(padded).collect();

    let mut arena = Vec::new();
    let mut parser = MapParser::new(Kind::Maze, &mut arena);
    parser.push(format!("1 {} 1 1 ", numbers.len()).as_bytes()).unwrap();
    let (mut queries, mut read) = (parser.finish().unwrap().1, Vec::new());
    let pushed = queries.push(text.as_bytes(), |batch| {
        assert!((1..=QueryParser::MAX_BATCH).contains(&batch.len()));
        if let Queries::Maze(steps) = batch {
            read.extend(steps);
        }
        Ok::<(), TextError>(())
    });
    assert_eq!((pushed, queries.is_complete()), (Ok(text.len()), true));
    assert!(numbers == read);

    let mut scanner = Scanner::new();
    assert!(text.bytes().filter_map(|byte| scanner.push(byte).unwrap()).eq(numbers));
}

#[test]
fn bare_queries_get_the_simulated_answers_in_every_form() {
    for mut rng in random::seeds(0..60) {
        let case = random::case(&mut rng, 50, 500);
        let (owned, queries) = (case.map.index(), case.bare_queries());
        // All but the first, which puts them on one line.
        for text in variants(&queries).into_iter().skip(1).chain([queries]) {
            let (mut buffer, mut output) = (vec![0; 1 << rng.u32(..16)], Vec::new());
            let mut reader = Reader::new(text.as_bytes(), &mut buffer);
            reader.expect_bare(case.map.kind, case.map.places());
            assert_eq!(reader.expected_count(), None);
            reader.answer_all(&owned.index(), &mut output).unwrap();
            assert_eq!(output, case.output().as_bytes());
        }
    }
}

/// A terminal: each read gives a line, and needs every earlier answer to have been flushed.
#[derive(Default)]
struct Dialogue {
    lines: Vec<&'static str>,
    unflushed: Vec<u8>,
    transcript: Vec<u8>,
}

impl ErrorType for Dialogue {
    type Error = ErrorKind;
}

impl Read for Dialogue {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let line = self.lines.pop().ok_or(ErrorKind::TimedOut)?;
        self.transcript.extend(line.bytes());
        Ok(line.as_bytes().read(buffer).unwrap())
    }
}

impl Write for Dialogue {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.unflushed.push(bytes[0]);
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.transcript.append(&mut self.unflushed);
        Ok(())
    }
}

#[test]
fn a_reader_answers_before_it_waits_and_stops_after_the_last_answer() {
    let lines = vec!["1 1 9\n", "40 1 1 ", "31\n", "2 2 1 2 1 1\n"];
    let (mut port, mut buffer) = (Dialogue { lines, ..Dialogue::default() }, [0; 64]);
    let mut reader = Reader::new(&mut port, &mut buffer);
    assert_eq!(reader.solve_duplex(Kind::Maze, &mut [0; 20]), Ok(()));
    assert_eq!(reader.expected_count(), Some(2));
    // The second input began in the same read as the first ended.
    assert_eq!(reader.solve_duplex(Kind::Maze, &mut [0; 20]), Ok(()));
    assert_eq!(reader.expect_end(), Err(StreamError::Read(ErrorKind::TimedOut)));
    assert_eq!(port.transcript, b"2 2 1 2 1 1\n31\n2\n40 1 1 1\n1 1 9\n1\n");
}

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
    for faulty in ["x ", "2 1 1 2 1 2 ", "1 1 1 1 x "] {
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

#[test]
fn an_output_that_fails_or_takes_nothing_is_an_error() {
    fn solve_into<W: Write>(output: W) -> String {
        let (input, mut buffer) = ("1 1 1 1 5".as_bytes(), [0; 9]);
        let error = Reader::new(input, &mut buffer).solve(Kind::Maze, &mut [0; 9], output);
        error.unwrap_err().to_string()
    }
    struct Stuck;
    impl ErrorType for Stuck {
        type Error = ErrorKind;
    }
    impl Write for Stuck {
        fn write(&mut self, _: &[u8]) -> Result<usize, ErrorKind> {
            Ok(0)
        }

        fn flush(&mut self) -> Result<(), ErrorKind> {
            Ok(())
        }
    }
    assert_eq!(solve_into(Stuck), "cannot write the answers: the output takes no more");
    let unflushable = io::BufWriter::new(io::Cursor::new([]));
    assert!(solve_into(FromStd::new(unflushable)).starts_with("cannot write the answers: failed"));
}

#[test]
fn of_all_characters_beyond_ascii_just_the_white_space_separates_numbers() {
    for character in '\u{80}'..=char::MAX {
        let mut scanner = Scanner::new();
        let numbers: Result<Vec<_>, _> = format!("1{character}2 ")
            .bytes()
            .filter_map(|byte| scanner.push(byte).transpose())
            .collect();
        assert_eq!(numbers.ok(), character.is_whitespace().then(|| vec![1, 2]), "{character:?}");
    }
}

/// A parser that gets single bytes has no blocks to scan, so it is the plain twin of the other.
#[test]
fn damaged_bare_queries_read_the_same_in_blocks_as_in_bytes() {
    let parse = |case: &farwalk_tests::Case, text: &[u8], chunk_len| {
        let (mut parser, mut read) = (QueryParser::bare(case.map.kind, case.map.places()), vec![]);
        let mut keep = |batch: Queries<'_>| {
            match batch {
                Queries::Maze(steps) => read.extend(steps),
                Queries::Portals(trips) => read
                    .extend(trips.iter().flat_map(|trip| [trip.city.into(), trip.day, trip.moves])),
            }
            Ok::<(), TextError>(())
        };
        text.chunks(chunk_len).for_each(|chunk| _ = parser.push(chunk, &mut keep));
        (parser.finish(&mut keep), read)
    };
    for mut rng in random::seeds(0..3000) {
        let case = random::case(&mut rng, 9, 60);
        let separator = rng.choice([" ", ",", ", ", "\t"]).unwrap();
        let mut text = case.bare_queries().replace(' ', separator).into_bytes();
        random::mutate(&mut rng, &mut text, DAMAGE);
        assert_eq!(parse(&case, &text, usize::MAX), parse(&case, &text, 1));
    }
}

const DAMAGE: &[&[u8]] =
    &[b"\n", b"\r", b"\r\n", b" ", b",", b";", b"#", b"0", b" 1 ", b"99999999999999999999999999"];

fn line_check(kind: Kind, text: &[u8], chunk_len: usize) -> LineCheck<Vec<u32>> {
    let mut check = LineCheck::new(kind, Vec::new());
    text.chunks(chunk_len).for_each(|chunk| check.push(chunk).unwrap());
    check.finish();
    check
}

#[test]
fn a_line_check_finds_the_line_with_a_number_too_many_in_every_form() {
    for mut rng in random::seeds(0..200) {
        let case = random::case(&mut rng, 200, 30);
        let mut lines: Vec<String> = case.text().lines().map(str::to_owned).collect();
        for text in variants(&case.text()).into_iter().skip(1) {
            let check = line_check(case.map.kind, text.as_bytes(), rng.usize(1..999));
            assert!(check.map_agrees() && check.is_one_record_a_line(true), "{text:?}");
            assert_eq!(check.first_off(), None);
        }

        let typo = rng.usize(..lines.len());
        lines[typo] += " 1";
        let text = lines.join(rng.choice(["\n\n", "\r\r", "\r\n# 1\n"]).unwrap());
        for chunk_len in [1, rng.usize(2..999), usize::MAX] {
            let check = line_check(case.map.kind, text.as_bytes(), chunk_len);
            let off = check.first_off().unwrap();
            assert_eq!((off.line, off.found), (2 * typo as u64 + 1, off.expected + 1));
            assert_eq!(check.map_agrees(), typo >= lines.len() - 30);
            assert_eq!(check.is_one_record_a_line(true), typo > 0);
        }
    }
}

#[test]
fn a_line_check_reads_first_numbers_of_any_length() {
    for zeros in 0..140 {
        let text = format!("40 0\n{}", format!("{}2 1 1\n", "0".repeat(zeros)).repeat(40));
        assert!(line_check(Kind::Maze, text.as_bytes(), usize::MAX).map_agrees());
    }
}

/// Every second call is interrupted.
struct Interrupted<T>(T, bool);

impl<T> Interrupted<T> {
    fn next(&mut self) -> Result<&mut T, ErrorKind> {
        self.1 = !self.1;
        if self.1 { Err(ErrorKind::Interrupted) } else { Ok(&mut self.0) }
    }
}

impl<T> ErrorType for Interrupted<T> {
    type Error = ErrorKind;
}

impl Read for Interrupted<&[u8]> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        Ok(self.next()?.read(buffer).unwrap())
    }
}

impl Write for Interrupted<Vec<u8>> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.next()?.push(bytes[0]);
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.next().map(drop)
    }
}

#[test]
fn a_reader_goes_on_after_an_interruption() {
    let ((text, answers), mut buffer) = (sample("maze-1"), [0; 3]);
    let mut output = Interrupted(Vec::new(), false);
    let mut reader = Reader::new(Interrupted(text.as_bytes(), false), &mut buffer);
    assert_eq!(reader.solve(Kind::Maze, &mut [0; 99], &mut output), Ok(()));
    assert_eq!((reader.expect_end(), output.0), (Ok(()), answers.into_bytes()));
}

#[test]
fn an_empty_buffer_is_named_and_no_buffer_is_dumped() {
    let error = Reader::new(&b"1 0 1 1"[..], &mut []).solve(Kind::Maze, &mut [0; 9], Vec::new());
    assert_eq!(error.unwrap_err().to_string(), "cannot read the input: the buffer for it is empty");
    assert!(format!("{:?}", Reader::new(&[0; 999][..], &mut [0; 999])).len() < 99);
    assert!(format!("{:?}", LineCheck::new(Kind::Portals, [0; 999])).len() < 99);
}

#[test]
fn an_error_leads_to_its_source() {
    let error = Reader::new(&b"1 0 0 "[..], &mut [0]).solve(Kind::Maze, &mut [0; 9], Vec::new());
    let error = error.unwrap_err();
    let of_text = error.source().unwrap();
    assert!(of_text.is::<TextError>() && of_text.source().unwrap().is::<farwalk_core::Error>());
    let of_input = StreamError::<_>::Read(ErrorKind::TimedOut);
    assert_eq!(of_input.source().unwrap().downcast_ref(), Some(&ErrorKind::TimedOut));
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
        let mut solver = Solver::new(case.map.kind, &mut arena).with_budget(3);
        solver.start_at(case.map.start).unwrap();
        let (answers, calls) = push_all(&mut solver, case.text().as_bytes());
        assert_eq!(answers, case.simulated());
        assert!(calls > case.map.places() as usize / 3);
        assert_eq!(case.answers_of(solver.index().unwrap()), answers);
        assert_eq!(solver.start_at(1).is_err(), case.map.kind == Kind::Maze);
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
    assert!(solve(Kind::Portals, text, 9).1.unwrap().ends_with("must divide the longer"));
    let mut arena = Vec::new();
    let mut solver = Solver::new(Kind::Portals, &mut arena).any_periods(38);
    for _ in 0..2 {
        assert_eq!(push_all(&mut solver, text).0, [2, 1]);
        solver.restart(Kind::Portals);
    }

    let (mut buffer, mut output) = ([0; 5], Vec::new());
    let mut reader = Reader::new(&text[..], &mut buffer);
    let mut parser = MapParser::new(Kind::Portals, &mut arena).any_periods(38);
    reader.receive_map(&mut parser).unwrap();
    assert!(parser.periods().eq([2, 3, 5]));
    while parser.step(1).unwrap().is_pending() {}
    let index = reader.read_map(parser).unwrap();
    reader.answer_all(&index, &mut output).unwrap();
    assert_eq!((index.links(), &output[..]), (38, &b"2\n1\n"[..]));
}
