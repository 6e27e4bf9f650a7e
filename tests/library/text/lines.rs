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

/// Fills `case` for as long as the lines are right, and gives the first that is not.
fn read(lines: &Lines, case: &mut Case) -> Result<(), usize> {
    let mut rest = (1..).zip(lines).filter(|(_, numbers)| !numbers.is_empty());
    let mut next = || rest.next().ok_or(lines.len());
    let require = |is_right: bool, line: usize| is_right.then_some(()).ok_or(line);
    let (mut line, &[places, queries]) = next().map(|(at, it)| (at, it[..].try_into().unwrap()))?;
    let is_place = |place: &u64| (1..=places).contains(place);
    let mut periods = &Vec::new();
    if case.map.kind == Kind::Portals {
        (line, periods) = next()?;
        let divide =
            |one: &u64, other: &u64| *one > 0 && one.max(other).is_multiple_of(*one.min(other));
        let are_harmonic = periods.iter().all(|one| periods.iter().all(|other| divide(one, other)));
        require(periods.len() as u64 == places && are_harmonic, line)?;
    }
    for place in 0..places as usize {
        let numbers;
        (line, numbers) = next()?;
        let (&len, list) =
            periods.get(place).map(|len| (len, &numbers[..])).or(numbers.split_first()).unwrap();
        require(len > 0 && list.len() as u64 == len && list.iter().all(is_place), line)?;
        case.map.lists.push(list.iter().map(|&to| to as u32).collect());
    }
    require(case.map.build(&mut Vec::new()).is_ok(), line)?;
    for (line, numbers) in rest {
        let trips = match (case.map.kind, &numbers[..]) {
            (Kind::Maze, steps) => {
                steps.iter().map(|&moves| Trip { city: 1, day: 0, moves }).collect()
            }
            (_, &[city, day, moves]) if is_place(&city) => {
                vec![Trip { city: city as u32, day, moves }]
            }
            _ => return Err(line),
        };
        for trip in trips {
            require((case.trips.len() as u64) < queries, line)?;
            case.trips.push(trip);
        }
    }
    require(case.trips.len() as u64 == queries, lines.len())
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

/// Every way to drop or to add a number, behind the header.
fn with_a_number_amiss(lines: &Lines) -> Vec<Lines> {
    let mut typos = Vec::new();
    for (line, numbers) in lines.iter().enumerate().skip(1) {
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
    for line in 1..lines.len() {
        typos.push([&lines[..line], &lines[line + 1..]].concat());
        typos.extend(
            (1..=lines.len()).map(|at| [&lines[..at], &lines[line..=line], &lines[at..]].concat()),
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
            let is_another_maze =
                || kind == Kind::Maze && Map::parse(kind, &text).lists != case.map.lists;
            assert!(is_refused || is_another_maze(), "{text}");
        }
        for typo in with_a_number_amiss(&lines).iter().flat_map(with_a_number_amiss) {
            assert_as_by_lines(kind, &typo, &text_of(&typo), &[4096]);
        }
    }
}

/// These are long enough for the block scanner.
#[test]
fn so_does_a_number_that_has_moved_in_a_long_text() {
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
        ["2 0\n1 1\n2\n1", "2\n0\n1 1\n2 1"].into_iter().cartesian_product(1..20)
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
fn any_layout_and_any_other_first_line_read_the_numbers_in_order() {
    for mut rng in random::seeds(0..300) {
        let case = random::case(&mut rng, 150, 50);
        let text = case.text();
        let (header, rest) = text.split_once('\n').unwrap();
        let wrapped: String = rest
            .split_whitespace()
            .flat_map(|word| [word, rng.choice([" ", "\n"]).unwrap()])
            .collect();
        let right = (case.output(), None);
        for header in [header.replace(' ', "\n") + "\n", format!("{header} ")] {
            assert_eq!(solve(case.map.kind, (header + &wrapped).as_bytes(), 300), right);
        }

        let (text, mut buffer) = (format!("{header}\n{wrapped}"), [0; 300]);
        let (mut arena, mut output) = (Vec::new(), Vec::new());
        let parser = MapParser::new(case.map.kind, &mut arena).any_layout();
        Reader::new(text.as_bytes(), &mut buffer).solve_with(parser, &mut output).unwrap();
        assert_eq!(output, right.0.as_bytes());
    }
}
