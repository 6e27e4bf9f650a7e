//! The line rule, against a reader that splits a text into lines first.

use farwalk_core::text::{MapParser, Reader, Solver, TextError};
use farwalk_core::{Kind, Trip};
use farwalk_tests::{Case, Map, SAMPLES, random, sample, solve};
use itertools::Itertools;

type Lines = Vec<Vec<u64>>;

fn lines_of(text: &str) -> Lines {
    text.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
}

fn text_of(lines: &Lines) -> String {
    let line =
        |numbers: &Vec<u64>| numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    lines.iter().map(|numbers| line(numbers) + "\n").collect()
}

/// The records of a text, each with the line where it ends. An error is the line at fault.
struct Records {
    /// The lines that have numbers and are still to be read, with the next one last.
    rest: Vec<(usize, Vec<u64>)>,
    last_line: usize,
    layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    RecordPerLine,
    NumberPerLine,
    /// The map has not left the header's line, which has this number.
    OnLine(usize),
    Free,
}

impl Records {
    fn new(lines: &Lines) -> Self {
        let numbered = (1..).zip(lines.iter().cloned());
        let mut rest = numbered.filter(|(_, numbers)| !numbers.is_empty()).collect_vec();
        let layout = match &rest[0] {
            (_, numbers) if numbers.len() == 1 => Layout::NumberPerLine,
            (_, numbers) if numbers.len() == 2 => Layout::RecordPerLine,
            &(line, _) => Layout::OnLine(line),
        };
        rest.reverse();
        Self { rest, last_line: lines.len(), layout }
    }

    /// The next record, which is whole when `wants_more` no longer holds of its numbers. `is_valid`
    /// judges them after each one.
    fn next(
        &mut self,
        wants_more: impl Fn(&[u64]) -> bool,
        is_valid: impl Fn(&[u64]) -> bool,
    ) -> Result<(usize, Vec<u64>), usize> {
        let mut record = Vec::new();
        loop {
            let Some((line, mut numbers)) = self.rest.pop() else {
                return Err(if let Layout::OnLine(line) = self.layout {
                    line
                } else {
                    self.last_line
                });
            };
            match self.layout {
                Layout::OnLine(first) => require(line == first, first)?,
                Layout::NumberPerLine => require(numbers.len() == 1, line)?,
                Layout::RecordPerLine | Layout::Free => {}
            }
            while wants_more(&record) && !numbers.is_empty() {
                record.push(numbers.remove(0));
                require(is_valid(&record), line)?;
            }
            if self.layout == Layout::RecordPerLine {
                require(numbers.is_empty() && !wants_more(&record), line)?;
            }
            if !numbers.is_empty() {
                self.rest.push((line, numbers));
            }
            if !wants_more(&record) {
                return Ok((line, record));
            }
        }
    }
}

fn require(is_right: bool, line: usize) -> Result<(), usize> {
    if is_right { Ok(()) } else { Err(line) }
}

/// Fills `case` for as long as the lines are right, and gives the first that is not.
fn read(lines: &Lines, case: &mut Case) -> Result<(), usize> {
    let kind = case.map.kind;
    let mut records = Records::new(lines);
    let up_to = |len: u64| move |record: &[u64]| (record.len() as u64) < len;
    let is_size = |size: &u64| (1..=1 << 28).contains(size);

    let (mut line, header) = records.next(up_to(2), |header| is_size(&header[0]))?;
    let (places, queries) = (header[0], header[1]);
    let is_place = |place: &u64| (1..=places).contains(place);

    let mut periods = Vec::new();
    if kind == Kind::Portals {
        let divide = |one: &u64, other: &u64| one.max(other).is_multiple_of(*one.min(other));
        let is_harmonic = |periods: &[u64]| {
            let latest = periods.last().unwrap();
            is_size(latest) && periods.iter().all(|other| divide(latest, other))
        };
        (line, periods) = records.next(up_to(places), is_harmonic)?;
    }
    for place in 0..places as usize {
        let mut list;
        if let Some(&period) = periods.get(place) {
            (line, list) = records.next(up_to(period), |list| list.iter().all(is_place))?;
        } else {
            let wants_more =
                |room: &[u64]| room.first().is_none_or(|&len| room.len() as u64 <= len);
            let is_valid = |room: &[u64]| is_size(&room[0]) && room[1..].iter().all(is_place);
            (line, list) = records.next(wants_more, is_valid)?;
            list.remove(0);
        }
        case.map.lists.push(list.iter().map(|&to| to as u32).collect());
    }
    require(case.map.build(&mut Vec::new()).is_ok(), line)?;

    if let (Layout::OnLine(_), _) | (Layout::RecordPerLine, Kind::Maze) = (records.layout, kind) {
        records.layout = Layout::Free;
    }
    for _ in 0..queries {
        case.trips.push(if kind == Kind::Maze {
            let (_, steps) = records.next(up_to(1), |_| true)?;
            Trip { city: 1, day: 0, moves: steps[0] }
        } else {
            let (_, trip) = records.next(up_to(3), |trip| is_place(&trip[0]))?;
            Trip { city: trip[0] as u32, day: trip[1], moves: trip[2] }
        });
    }
    records.rest.last().map_or(Ok(()), |&(left_over, _)| Err(left_over))
}

/// Says whether the text was refused.
fn assert_as_by_lines(kind: Kind, lines: &Lines, text: &str, chunk_lens: &[usize]) -> bool {
    let mut case = Case { map: Map { kind, lists: Vec::new(), start: 1 }, trips: Vec::new() };
    let at_fault = read(lines, &mut case).err();
    let right = if case.trips.is_empty() { String::new() } else { case.output() };
    let (output, message) = solve(kind, text.as_bytes(), 1);
    let line = message.as_ref().map(|it| it[5..it.find(':').unwrap()].parse().unwrap());
    assert_eq!((&output, line), (&right, at_fault), "{text}{message:?}");
    for &len in chunk_lens {
        assert_eq!(solve(kind, text.as_bytes(), len), (output.clone(), message.clone()), "{text}");
    }
    at_fault.is_some()
}

/// Every way to drop or to add a number.
fn with_a_number_amiss(lines: &Lines) -> Vec<Lines> {
    let mut typos = Vec::new();
    for (line, numbers) in lines.iter().enumerate() {
        for at in 0..=numbers.len() {
            for added in [None, Some(1), Some(2)] {
                let mut typo = lines.clone();
                match added {
                    Some(number) => typo[line].insert(at, number),
                    None if at < numbers.len() => drop(typo[line].remove(at)),
                    None => continue,
                }
                typos.push(typo);
            }
        }
    }
    typos
}

/// Every way to drop a line, or to repeat one anywhere.
fn with_a_line_amiss(lines: &Lines) -> Vec<Lines> {
    let mut typos = Vec::new();
    for line in 0..lines.len() {
        typos.push([&lines[..line], &lines[line + 1..]].concat());
        typos.extend(
            (0..=lines.len()).map(|at| [&lines[..at], &lines[line..=line], &lines[at..]].concat()),
        );
    }
    typos
}

#[test]
fn every_small_typo_ends_as_it_does_line_by_line() {
    let random = random::seeds(0..12).map(|mut rng| random::case(&mut rng, 5, 2));
    let samples = SAMPLES.map(|(kind, name)| Case::parse(kind, &sample(name).0));
    for case in random.chain(samples) {
        let (kind, lines) = (case.map.kind, lines_of(&case.text()));
        for typo in with_a_number_amiss(&lines).iter().chain(&with_a_line_amiss(&lines)) {
            let text = text_of(typo);
            let is_refused = assert_as_by_lines(kind, typo, &text, &Vec::from_iter(2..text.len()));
            // A 2 before the room `1 4` makes a right line of another maze, which may be balanced.
            // And a room `1 2` in the header's place is a right header.
            let is_another_maze = || {
                kind == Kind::Maze
                    && typo[0].len() == 2
                    && Map::parse(kind, &text).lists != case.map.lists
            };
            assert!(is_refused || is_another_maze(), "{text}");
        }
        for typo in with_a_number_amiss(&lines).iter().flat_map(with_a_number_amiss) {
            assert_as_by_lines(kind, &typo, &text_of(&typo), &[4096]);
        }
    }
}

#[test]
fn every_way_to_break_a_small_text_into_lines_ends_as_it_does_line_by_line() {
    for (kind, text) in
        [(Kind::Maze, "3 2 1 2 2 1 3 1 2 2 7"), (Kind::Portals, "2 2 1 2 2 2 1 1 0 7 2 1 1")]
    {
        let numbers = &lines_of(text)[0];
        for breaks in 0..1 << (numbers.len() - 1) {
            let mut lines = vec![Vec::new()];
            for (at, &number) in numbers.iter().enumerate() {
                lines.last_mut().unwrap().push(number);
                if breaks >> at & 1 == 1 {
                    lines.push(Vec::new());
                }
            }
            assert_as_by_lines(kind, &lines, &text_of(&lines), &[3, 4096]);
        }
    }
}

/// These are long enough for the block scanner.
#[test]
fn a_long_text_on_one_line_or_in_one_column_is_read_unless_one_line_break_is_amiss() {
    for mut rng in random::seeds(0..1000) {
        let case = random::case(&mut rng, 150, 100);
        let numbers = lines_of(&case.text()).concat();
        let map_len = 2 + case.map.lines().concat().len();
        let at = rng.usize(3..numbers.len() - 1);
        let is_refused = |lines: &Lines| {
            assert_as_by_lines(case.map.kind, lines, &text_of(lines), &[100 + at, 1 << 16])
        };
        assert_eq!(is_refused(&vec![numbers[..at].to_vec(), numbers[at..].to_vec()]), at < map_len);

        let mut column: Lines = numbers.iter().map(|&number| vec![number]).collect();
        assert!(!is_refused(&column));
        let joined = column.remove(at + 1);
        column[at].extend(joined);
        assert!(is_refused(&column));
    }
}

/// These are long enough for the block scanner.
#[test]
fn a_number_that_has_moved_in_a_long_text_ends_as_it_does_line_by_line() {
    for mut rng in random::seeds(0..3000) {
        let case = random::case(&mut rng, 150, 100);
        let mut lines = lines_of(&case.text());
        let from = rng.usize(1..lines.len());
        let to =
            if rng.bool() { rng.usize(1..lines.len()) } else { (from + 1).min(lines.len() - 1) };
        let moved = lines[from].pop().unwrap();
        lines[to].insert(0, moved.min(3));
        let line_end = rng.choice(["\n", "\r\n", "\r", " \n", " # 1 2\n"]).unwrap();
        let text = text_of(&lines)
            .replace('\n', line_end)
            .replace(' ', rng.choice([" ", "\t", ", "]).unwrap());
        assert_as_by_lines(case.map.kind, &lines, &text, &[rng.usize(64..500), 1 << 16]);
    }
}

#[test]
fn every_way_to_cut_a_text_ends_alike() {
    for (kind, text) in [
        (Kind::Portals, "1 1\n1\n1\n1 0 3\n"),
        (Kind::Portals, "1 1\n1\n1\n1 0 3 4"),
        (Kind::Portals, "1 1\r\n1\n1 1\n1 0"),
        (Kind::Maze, "1 2\n2 1 1 #\n7 8"),
        (Kind::Maze, "1 1 \n1 1 1\n\n17"),
        (Kind::Maze, "1\n1 2 1\n1 17 8"),
        (Kind::Maze, "1\n2\n1\n1\n7\n8 9"),
        (Kind::Maze, "1 1 1\n1\n7"),
        (Kind::Maze, "A b\r\n1 1 1 1\n7"),
        (Kind::Maze, "1 2 1 1 7\n#N/A"),
    ] {
        let right = solve(kind, text.as_bytes(), text.len());
        for cuts in 0..1_u32 << (text.len() - 1) {
            let (mut arena, mut output, mut at) = ([0; 30], String::new(), 0);
            let mut solver = Solver::new(kind, &mut arena);
            let mut deliver = |answers: &[u32]| {
                output.extend(answers.iter().map(|answer| format!("{answer}\n")));
                Ok::<(), TextError>(())
            };
            let mut chunks = text.as_bytes().split_inclusive(|_| {
                at += 1;
                cuts >> (at - 1) & 1 == 1
            });
            let pushed = chunks.try_for_each(|mut chunk| {
                while !chunk.is_empty() {
                    chunk = &chunk[solver.push(chunk, &mut deliver)?..];
                }
                Ok(())
            });
            let message =
                pushed.and_then(|()| solver.finish(deliver)).err().map(|it| it.to_string());
            assert_eq!((output, message), right);
        }
    }
}

#[test]
fn a_trip_is_answered_only_when_its_line_has_ended() {
    let mut arena = [0; 30];
    let mut solver = Solver::new(Kind::Portals, &mut arena);
    let mut answers_to = |text: &str| {
        let mut count = 0;
        let pushed = solver.push(text.as_bytes(), |answers| {
            count += answers.len();
            Ok::<(), TextError>(())
        });
        pushed.map(|_| count)
    };
    assert_eq!(answers_to("1 2\n1\n1\n1 0 3 "), Ok(0));
    assert_eq!(answers_to("# so far\n"), Ok(1));
    assert_eq!(answers_to("1 0 3 4"), Ok(0));
    assert_eq!(answers_to("\n").unwrap_err().line, 5);
}

#[test]
fn a_map_parser_takes_nothing_but_blanks_behind_a_map_without_queries() {
    let parse = |text: String, chunk_len| {
        let mut arena = [0; 30];
        let mut parser = MapParser::new(Kind::Portals, &mut arena);
        for chunk in text.as_bytes().chunks(chunk_len) {
            assert_eq!(parser.push(chunk)?, chunk.len());
        }
        parser.finish().map(|(index, _)| index.places())
    };
    let end = "line 5: expected the end of the input";
    for (map, chunk_len) in
        ["2 0\n1 1\n2\n1", "\n\n\n2 0 1 1 2 1"].into_iter().cartesian_product(1..20)
    {
        for rest in ["", "\n", "\n\n # 1"] {
            assert_eq!(parse(format!("{map}{rest}"), chunk_len), Ok(2));
        }
        for (rest, message) in [
            ("\n12\n", format!("{end} after 0 queries, but the number 12 is left over")),
            ("\n12", format!("{end} after 0 queries, but the number 12 is left over")),
            ("\nEnd", format!(r#"{end}, found "End""#)),
        ] {
            assert_eq!(parse(format!("{map}{rest}"), chunk_len).unwrap_err().to_string(), message);
        }
    }
}

#[test]
fn any_layout_reads_the_numbers_in_order_whatever_their_lines() {
    for mut rng in random::seeds(0..300) {
        let case = random::case(&mut rng, 150, 50);
        let wrapped: String = (case.text().split_whitespace())
            .flat_map(|word| [word, rng.choice([" ", "\n"]).unwrap()])
            .collect();
        let (mut buffer, mut arena, mut output) = ([0; 300], Vec::new(), Vec::new());
        let parser = MapParser::new(case.map.kind, &mut arena).any_layout();
        Reader::new(wrapped.as_bytes(), &mut buffer).solve_with(parser, &mut output).unwrap();
        assert_eq!(output, case.output().as_bytes());
    }
}
