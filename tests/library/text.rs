//! Texts that must be read.

mod cores;
mod lines;
mod stages;
mod streams;
mod words;

use farwalk_core::text::{MapParser, QueryParser, TextError, write_answers};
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
        assert!(!batch.is_empty());
        if let Queries::Maze(steps) = batch {
            read.extend(steps);
        }
        Ok::<(), TextError>(())
    });
    assert_eq!((pushed, queries.is_complete()), (Ok(text.len()), true));
    assert!(numbers == read);
    assert!(bare_steps(&text.replace(' ', "\n"), 1) == Ok(numbers));
}

#[test]
fn bare_queries_get_the_simulated_answers_in_every_form() {
    for mut rng in random::seeds(0..60) {
        let case = random::case(&mut rng, 50, 500);
        let (owned, queries) = (case.map.index(), case.bare_queries());
        // All but the first, which puts them on one line.
        for text in variants(&queries).into_iter().skip(1).chain([queries]) {
            let (mut parser, mut output) =
                (QueryParser::bare(case.map.kind, case.map.places()), vec![]);
            assert_eq!(parser.expected_count(), None);
            let mut answer = |batch: Queries<'_>| {
                let mut answers = vec![0; batch.len()];
                owned.index().answer(batch, &mut answers).unwrap();
                write_answers(&answers, &mut output).unwrap();
                Ok::<(), TextError>(())
            };
            for chunk in text.as_bytes().chunks(1 << rng.u32(..16)) {
                assert_eq!(parser.push(chunk, &mut answer), Ok(chunk.len()));
            }
            parser.finish(answer).unwrap();
            assert_eq!(output, case.output().as_bytes());
        }
    }
}

fn bare_steps(text: &str, chunk_len: usize) -> Result<Vec<u64>, TextError> {
    let (mut parser, mut read) = (QueryParser::bare(Kind::Maze, 1), Vec::new());
    let mut keep = |batch: Queries<'_>| {
        if let Queries::Maze(steps) = batch {
            read.extend(steps);
        }
        Ok(())
    };
    text.as_bytes()
        .chunks(chunk_len)
        .try_for_each(|chunk| parser.push(chunk, &mut keep).map(drop))?;
    parser.finish(keep).map(|()| read)
}

#[test]
fn of_all_characters_beyond_ascii_just_the_white_space_separates_numbers() {
    for character in '\u{80}'..=char::MAX {
        let numbers = bare_steps(&format!("1{character}\n{character}2"), 99);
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
