//! `--visits`, `--until`, `--fate` and `--trail`, from text and from images, on any periods.

use std::fmt::Write;

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, Map, random};
use fastrand::Rng;
use itertools::Itertools;

/// Few of these divide each other, and all divide 60.
pub fn with_any_periods(rng: &mut Rng) -> Map {
    let cities = rng.u32(1..8);
    let list = |_| {
        let period = rng.choice([1, 2, 3, 4, 5, 6, 10, 12]).unwrap();
        (0..period).map(|_| rng.u32(1..=cities)).collect()
    };
    Map::portals((0..cities).map(list).collect())
}

/// The same walks, with every list repeated up to the least common multiple of the periods.
fn with_one_period(map: &Map) -> Map {
    let period =
        (1..).find(|period| map.lists.iter().all(|list| period % list.len() == 0)).unwrap();
    let repeated = |list: &Vec<u32>| list.repeat(period / list.len());
    Map::portals(map.lists.iter().map(repeated).collect())
}

/// Each question's option, and its simulated output.
fn questions(case: &Case, watched: &[u32]) -> [(String, String); 5] {
    let list = watched.iter().join(",");
    let [mut places, mut trails, mut visits, mut untils, mut fates] = [const { String::new() }; 5];
    for trip in &case.trips {
        let walk = match case.map.kind {
            Kind::Portals => Walk::of_portals(&with_one_period(&case.map), trip.city, trip.day),
            Kind::Maze => Walk::of_maze(&case.map),
        };
        let later = |more: usize| walk.after(u128::from(trip.moves) + more as u128);
        let counts = walk.visits(case.map.places(), trip.moves);
        let count: u64 = watched.iter().unique().map(|&place| counts[place as usize]).sum();
        let until = (1..=walk.places.len()).find(|&more| watched.contains(&later(more)));
        let lead = walk.settles_after.saturating_sub(trip.moves);
        writeln!(places, "{}", later(0)).unwrap();
        writeln!(trails, "{}", (0..4).map(later).join(" ")).unwrap();
        writeln!(visits, "{count}").unwrap();
        writeln!(untils, "{}", until.map_or("never".to_owned(), |more| more.to_string())).unwrap();
        writeln!(fates, "{lead} {}", walk.cycle().len()).unwrap();
    }
    [
        (String::new(), places),
        ("--trail 4".to_owned(), trails),
        (format!("--visits {list}"), visits),
        (format!("--until {list}"), untils),
        ("--fate".to_owned(), fates),
    ]
}

#[test]
fn every_question_gets_the_simulated_answers_from_text_and_from_both_formats() {
    let shell = Shell::default();
    for mut rng in random::seeds(0..30) {
        let map =
            if rng.u8(..3) == 0 { with_any_periods(&mut rng) } else { random::map(&mut rng, 30) };
        let mut case = random::queries(&mut rng, map, 30);
        (case.trips[0].moves, case.trips[1].moves) = (0, u64::MAX);
        let watched: Vec<u32> =
            (0..rng.u32(1..4)).map(|_| rng.u32(1..=case.map.places())).collect();
        let kind = match case.map.kind {
            Kind::Portals => "portals".to_owned(),
            Kind::Maze => format!("maze --start {}", case.map.start),
        };
        shell.write("text", case.text());
        shell.write("bare", case.bare_queries());
        shell
            .run(&format!("farwalk pack {kind} text -o 1; farwalk pack {kind} text --compact -o 2"))
            .output();
        for (option, right) in questions(&case, &watched) {
            shell.write("right", &right);
            for command in [&format!("{kind} text"), "query 1 bare", "query 2 bare"] {
                let command = format!("farwalk {command} {option}");
                assert_eq!(shell.run(&command).output(), right, "{command}\n{}", case.text());
                if !option.starts_with("--trail") && rng.u8(..4) == 0 {
                    let verdict = shell.run(&format!("{command} --expect right")).output();
                    assert_eq!(verdict, "all answers are right: 30 of 30\n");
                }
            }
        }
    }
}

#[test]
fn long_runs_of_every_question_keep_their_order() {
    let shell = Shell::default();
    for kind in ["portals", "maze"] {
        let made = shell.run(&format!(
            "farwalk gen {kind} --size 999 --queries 60000 >text &&
             farwalk pack {kind} text --compact -o image && tail -n 60000 text >bare"
        ));
        made.output();
        for option in ["--visits 1,2,3", "--until 7", "--fate"] {
            // Pieces this short are answered on one thread.
            let pieces = format!("split -C 150K --filter 'farwalk query image {option}' bare");
            let whole = format!("farwalk {kind} text {option}");
            shell.run(&format!("{pieces} >right && {whole} | cmp - right")).output();
            shell.run(&format!("farwalk query image bare {option} --expect right")).output();
        }
    }
}

#[test]
fn the_judge_names_a_wrong_word_of_any_question() {
    let shell = Shell::default();
    shell.write("text", "2 2\n1 1\n2\n2\n1 0 0\n2 0 0\n");
    for (option, answers, message) in [
        ("--fate", "1 1\n0 5", "2: query 2 (2 0 0): the right answer is 0 1, but received 0 5"),
        (
            "--fate",
            "1 1 0",
            "1: query 2 (2 0 0): the right answer is 0 1, but received 0 and then nothing",
        ),
        ("--until 1", "never\n0", "2: query 2 (2 0 0): the right answer is never, but received 0"),
        (
            "--until 2",
            "never",
            r#"1: query 1 (1 0 0): the right answer is 1, but received "never""#,
        ),
    ] {
        shell.write("theirs", answers);
        let ran = shell.run(&format!("farwalk portals text {option} --expect theirs"));
        let wrong = if option == "--until 2" { 2 } else { 1 };
        assert_eq!(ran.message(), format!("theirs:{message}; wrong answers: {wrong} of 2"));
    }
}

#[test]
fn a_place_that_the_map_lacks_is_named() {
    for (arguments, message) in [
        ("maze --visits 1,3", "--visits: cannot watch room 3, but there are only 2 rooms"),
        ("maze --until 0", "--until: cannot watch room 0, but rooms are numbered from 1"),
    ] {
        let ran = run(arguments, "2 1 1 2 1 1 5");
        assert_eq!((ran.message(), ran.stdout.as_str()), (message, ""));
    }
}
