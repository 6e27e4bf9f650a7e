//! The validator of contest inputs.

use farwalk_core::{Error, Kind, contest};
use farwalk_tests::{Case, Map, SAMPLES, random, sample};
use itertools::Itertools;

fn check(kind: Kind, text: &str) -> Option<String> {
    let violation = contest::check(kind, text.bytes(), &mut vec![u32::MAX; 500]).unwrap()?;
    Some(format!("{}: {violation}", violation.line()))
}

#[test]
fn the_samples_are_legal_and_no_added_or_missing_blank_is() {
    for (kind, name) in SAMPLES {
        let (text, _) = sample(name);
        assert_eq!(check(kind, &text), None);
        for (place, blank) in (0..=text.len()).cartesian_product([" ", "\n", "\r", "\t"]) {
            assert!(check(kind, &[&text[..place], blank, &text[place..]].concat()).is_some());
        }
        assert!((0..text.len()).all(|len| check(kind, &text[..len]).is_some()));
    }
}

/// Each case is a text, with `/` for a line feed, and then its violation.
const MAZES: &str = r#"
    1 1/ => 1: the number of rooms must be from 2 to 800000, but is 1
    800001 1/ => 1: the number of rooms must be from 2 to 800000, but is 800001
    2 0/ => 1: the number of queries must be from 1 to 800000, but is 0
    2,1/ => 1: expected a space and the number of queries, found ","
    2  1/ => 1: expected the number of queries, found a space
    2 1 / => 1: expected the end of the line, found a space
    2 1/1 02/ => 2: an exit of room 1 has a leading zero
    2 1/1 1/ => 2: room 1 leads to itself, so the maze is not a tree
    3 1/2 2 3/2 1 3/ => 3: room 2 leads to room 3, which it is already connected to, so the maze is not a tree
    3 1/1 2/1 3/ => 3: room 1 lists room 2, but room 2 does not list room 1
    3 1/1 2/1 1/1 1/ => 4: room 3 lists room 1, but room 1 does not list room 3
    4 1/1 2/1 1/1 4/1 3/ => 5: room 3 is not connected to room 1, so the maze is not a tree
    2 1/1 2/1 1/0/ => 4: a step count must be from 1 to 1000000000000000, but is 0
    2 1/1 2/1 1/1000000000000001/ => 4: a step count must be from 1 to 1000000000000000, but is 1000000000000001
    2 1/1 2/1 1/18446744073709551617/ => 4: a step count must be from 1 to 1000000000000000, but is far larger
    2 1/1 2/1 1/1 => 4: expected the end of the line, found the end of the input
    2 1/1 2/1 1/1// => 5: expected the end of the input, found the end of the line"#;
const PORTAL_MAPS: &str = "
    100001 1/ => 1: the number of cities must be from 1 to 100000, but is 100001
    1 50001/ => 1: the number of queries must be from 1 to 50000, but is 50001
    2 1/1 3/ => 2: city 2 has period 3, which is not a power of two
    2 1/65536 65536/ => 2: city 2 takes the sum of the periods past 100000
    1 1/1/2/ => 3: a target of city 1 must be from 1 to 1, but is 2
    1 1/1/1/2 1 1/ => 4: a city must be from 1 to 1, but is 2
    1 1/1/1/1 0 1/ => 4: a day must be from 1 to 1000000000000000000, but is 0
    1 1/1/1/1 1 0/ => 4: a move count must be from 1 to 1000000000000000000, but is 0";

#[test]
fn each_violation_is_named_with_its_line() {
    for (kind, table) in [(Kind::Maze, MAZES), (Kind::Portals, PORTAL_MAPS)] {
        for (text, violation) in crate::messages::cases(table) {
            assert_eq!(check(kind, &text).as_deref(), Some(violation));
        }
    }
}

#[test]
fn each_subtask_allows_its_limit_and_no_more() {
    use Kind::{Maze, Portals};
    let verdict = |kind, number: usize, text: &str| {
        let subtask = &contest::subtasks(kind)[number - 1];
        let violation = subtask.check(text.replace('/', "\n").bytes(), &mut Vec::new()).unwrap();
        violation.unwrap().to_string()
    };
    // Each text stops early, so a legal one gets as far as its end.
    for (kind, subtask, legal, illegal, violation) in [
        (Portals, 1, "1 2/1/1/1 999 200/", "1 2/1/1/1 1 201/", "from 1 to 200, but is 201"),
        (Portals, 2, "6 1/1024 512 256 128 64 16/", "2 1/1024 1024/", "periods past 2000"),
        (Portals, 3, "5 1/8192 1024 512 256 16/", "2 1/8192 2048/", "periods past 10000"),
        (Maze, 1, "3 1/1 2/2 3 1/1 2/", "3 1/1 3/", "not a path that is numbered in order"),
        (Maze, 2, "2000 1/", "2001 1/", "rooms must be from 2 to 2000, but is 2001"),
        (Maze, 2, "2 2000/", "2 2001/", "queries must be from 1 to 2000, but is 2001"),
        (Maze, 3, "800000 1/", "2 2/", "queries must be from 1 to 1, but is 2"),
    ] {
        assert!(verdict(kind, subtask, legal).ends_with("found the end of the input"), "{legal}");
        assert!(verdict(kind, subtask, illegal).ends_with(violation), "{illegal}");
    }
}

fn is_tree(map: &Map) -> bool {
    let exits =
        (1..).zip(&map.lists).flat_map(|(from, list)| list.iter().map(move |&to| (from, to)));
    let exits: Vec<(u32, u32)> = exits.collect();
    exits.iter().all(|&(from, to)| exits.contains(&(to, from)))
        && exits.len() + 2 == 2 * map.lists.len()
        && exits.iter().all(|(from, to)| from != to)
        && exits.iter().all_unique()
        && map.build(&mut Vec::new()).is_ok()
}

#[test]
fn exactly_the_trees_are_legal() {
    let mut legal = 0;
    for mut rng in random::seeds(0..30_000) {
        let rooms = rng.u32(2..=8);
        let mut map = random::tree(&mut rng, rooms);
        for _ in 0..rng.u8(..3) {
            let (from, to) = (rng.u32(1..=rooms), rng.u32(1..=rooms));
            let (adds, ends) = (rng.bool(), rng.usize(1..=2));
            for (from, to) in [(from, to), (to, from)].into_iter().take(ends) {
                let list = &mut map.lists[from as usize - 1];
                if adds { list.push(to) } else { list.retain(|&exit| exit != to) }
            }
        }
        let (right, trip) = (is_tree(&map), farwalk_core::Trip { moves: 1, ..Default::default() });
        let text = Case { map, trips: vec![trip] }.text();
        assert_eq!(check(Kind::Maze, &text).is_none(), right, "{text}");
        legal += u32::from(right);
    }
    assert!((10_000..20_000).contains(&legal));
}

#[test]
fn too_small_an_arena_is_no_verdict() {
    let verdict = contest::check(Kind::Maze, sample("maze-1").0.bytes(), &mut [0; 4]);
    assert!(matches!(verdict, Err(Error::ArenaTooSmall { .. })));
}
