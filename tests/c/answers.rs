//! Every query on every source of an index, against the simulators. Every misuse, and the store.

use std::fmt::Display;
use std::ops::Range;
use std::process::Command;

use farwalk_core::{AnyImage, Holder, Kind};
use farwalk_tests::program::{Ran, Shell};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, Map, image_of, path, random};
use fastrand::Rng;
use itertools::Itertools;

use crate::tools::{program, under_valgrind};

const TRAIL_LEN: u128 = 5;

/// A list as `walk.c` reads it.
fn list(numbers: &[impl Display]) -> String {
    format!("{} {}\n", numbers.len(), numbers.iter().join(" "))
}

/// What `walk.c` reads for a map, and what it must print.
fn exchange(rng: &mut Rng, map: Map, is_widened: bool) -> (String, String) {
    let Case { map, trips } = random::queries(rng, map, 8);
    let mut holder = Holder::new(Vec::new());
    holder.begin(map.kind, map.places()).and_then(|()| holder.start_at(map.start)).unwrap();
    holder.one_way(u32::MAX).unwrap();
    holder.any_periods(u32::MAX).and_then(|()| holder.push(&map.lines().concat())).unwrap();
    holder.finish().unwrap();
    let index = holder.index().unwrap();
    let plain = bytemuck::cast_slice(&image_of(index)).to_vec();
    let compact = AnyImage::pack_compact(index, &mut Vec::new()).unwrap().to_vec();

    let (kind, places, links) = (1 + u8::from(map.kind == Kind::Maze), map.places(), index.links());
    let (watched, budget) = (random::places(rng, &map), u32::MAX >> rng.u32(..32));
    let widening = u8::from(is_widened);
    let mut input = format!("{kind} {places} {links} {} {widening} {budget}\n", map.start);
    input += &[list(&map.lines().concat()), list(&watched)].concat();
    input += &[map.text().as_bytes(), &plain, &compact].map(list).concat();

    let (mut queries, mut answers) = (Vec::new(), String::new());
    for trip in trips {
        let (walk, moves) = (Walk::of_trip(&map, trip), trip.moves);
        let nth = if rng.bool() { rng.u64(..4) } else { random::number(rng) };
        queries.extend([trip.city.into(), trip.day, moves, nth]);

        let trail = (0..TRAIL_LEN).map(|more| walk.after(u128::from(moves) + more)).join(" ");
        let (place, fate, each) = (walk.after(moves), walk.fate(moves), walk.visits(places, moves));
        let visits: u64 = watched.iter().unique().map(|&place| each[place as usize]).sum();
        let arrival = walk.arrival(&watched, moves, nth).map_or("never".into(), |n| n.to_string());
        answers += &format!("{place} {trail} {} {} {visits} {arrival}\n", fate.lead, fate.cycle);
    }
    input += &list(&queries);

    let (arena, tally) = (map.kind.arena_len(places, links), map.kind.tally_len(places, links));
    // Each has a word for its stamp.
    let mut output = format!("arenas {} {}\n", arena + 1, tally + 1);
    let id = |image: &[u8]| u32::from_le_bytes(image[12..16].try_into().unwrap());
    let images = [(1, id(&plain)), (2, id(&compact))];
    // From numbers and from text, and then the images in memory and in flash.
    for (version, id) in [[(0, 0); 2], images, images].concat() {
        output += &format!("index {kind} {places} {links} {version} {id}\n{answers}");
    }
    (input, output)
}

/// A ring, and some more exits anywhere.
fn one_way(rng: &mut Rng) -> Map {
    let mut exits = vec![(0, 1), (1, 2), (2, 3), (3, 0)];
    exits.extend((0..rng.u32(1..6)).map(|_| (rng.u32(..4), rng.u32(..4))));
    random::shuffled(rng, 4, exits)
}

fn assert_walks(mut walk: Command, seeds: Range<u64>) {
    let (mut input, mut output) = (String::new(), String::new());
    for mut rng in random::seeds(seeds) {
        let is_widened = rng.u8(..3) == 0;
        let map = match is_widened {
            false => random::map(&mut rng, 150),
            true if rng.bool() => random::any_periods(&mut rng),
            true => one_way(&mut rng),
        };
        let (asked, answered) = exchange(&mut rng, map, is_widened);
        (input, output) = (input + &asked, output + &answered);
    }
    assert!(output.contains("never"));
    let printed = Ran::of(&mut walk, input).output();
    for (line, (printed, expected)) in printed.lines().zip_eq(output.lines()).enumerate() {
        assert_eq!(printed, expected, "line {line}");
    }
}

#[test]
fn every_source_gives_the_simulators_answers_or_says_that_a_read_failed() {
    assert_walks(program("walk"), 0..240);
}

#[test]
#[ignore = "needs valgrind"]
fn no_call_reads_what_an_arena_or_a_struct_held_before() {
    assert_walks(under_valgrind("walk"), 240..300);
    assert_no_trap_springs(under_valgrind("traps"));
    assert_stores(under_valgrind("store"));
}

#[test]
fn every_misuse_and_fault_gets_its_code_and_its_message() {
    let image = std::fs::read(path("tests/golden/maze-v1.image")).unwrap();
    assert_eq!(Ran::of(&mut program("misuse"), image).output(), "all checks ran\n");
}

fn assert_no_trap_springs(mut traps: Command) {
    let shell = Shell::default();
    let script = "set -e
        echo 4 0  1 2  1 3  1 4  1 1 | farwalk pack maze -o ring
        echo 4 0  1 4  1 1  1 2  1 3 | farwalk pack maze -o other
        echo 4 0  1 2  1 3  1 4  1 1 | farwalk pack maze --compact -o compact";
    shell.run(script).output();
    traps.args(["ring", "other", "compact"].map(|name| shell.path(name)));
    assert_eq!(Ran::of(&mut traps, "").output(), "all checks ran\n");
}

#[test]
fn what_is_damaged_replaced_or_overwritten_gives_an_error_and_no_answer() {
    assert_no_trap_springs(program("traps"));
}

fn assert_stores(mut store: Command) {
    let files = ["maze-v1.image", "portals-v1.image", "store-v1.flash"];
    store.args(files.map(|name| path("tests/golden").join(name)));
    assert_eq!(Ran::of(&mut store, "").output(), "all checks ran\n");
}

#[test]
fn a_store_keeps_the_old_image_or_the_new_whatever_happens() {
    assert_stores(program("store"));
}
