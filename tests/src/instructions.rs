//! Counts instructions on the Cortex-M3, with the firmware's `instructions` example.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;

use farwalk_core::{AnyImage, Holder, Index, Kind, Trip};
use tempfile::NamedTempFile;

use crate::program::run;
use crate::qemu::MPS2;
use crate::simulate::{self, Rotors, Traveller};
use crate::{Case, Map, image_of};

/// How many queries are counted.
const QUERIES: u64 = 5000;
/// The slots or rooms of a map whose build is counted: about as many as the board has RAM for.
pub const BUILT: u32 = 100_000;
/// The steps in which the firmware counts the visits to the last place.
const TALLIED: usize = 1_000_000;

/// The instructions of the runs of one thing: of each query, or of each step.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub runs: u64,
    pub total: u64,
    pub most: u64,
    result: u64,
}

/// By the names that the firmware gives them.
pub type Counts = BTreeMap<String, Count>;

/// `plain query` and `compact query`, to images of a map of contest size.
pub fn of_queries(kind: Kind, shape: &str) -> Counts {
    let text =
        run(&format!("gen {kind} --shape {shape} --uniform --queries {QUERIES}"), "").output();
    let case = Case::parse(kind, &text);
    let index = case.map.index();
    let words = |&Trip { city, day, moves }| {
        [city, day as u32, (day >> 32) as u32, moves as u32, (moves >> 32) as u32]
    };
    let trips: Vec<u32> = case.trips.iter().flat_map(words).collect();
    let right_sum = case.answers_of(index.index()).into_iter().map(u64::from).sum();

    // One at a time, since the largest images do not fit the region together.
    let [plain, compact] = images_of(index.index());
    let mut counts = count([&trips, &[], &plain, &[]]);
    counts.extend(count([&trips, &[], &[], &compact]));
    for name in ["plain query", "compact query"] {
        assert_eq!((counts[name].runs, counts[name].result), (QUERIES, right_sum), "{name}");
    }
    counts
}

/// A shape of `farwalk gen`, with [`BUILT`] slots or rooms.
pub fn generated(kind: Kind, shape: &str) -> Map {
    let options = format!("gen {kind} --shape {shape} --size {BUILT} --queries 0");
    Map::parse(kind, &run(&options, "").output())
}

/// `one-piece build`, and all that is done in small steps to a map. If that is refused, only its
/// builds are counted.
pub fn of_steps(map: &Map) -> Counts {
    let (mut holder, numbers) = (Holder::new(Vec::new()), map.lines().concat());
    holder.begin(map.kind, map.places()).and_then(|()| holder.any_periods(BUILT)).unwrap();
    holder.push(&numbers).unwrap();
    let is_built = holder.finish().is_ok();

    let header = vec![u32::from(map.kind == Kind::Maze), map.places(), BUILT];
    let [plain, compact] = holder.index().map(images_of).unwrap_or_default();
    let counts = count([&[], &[header, numbers].concat(), &plain, &compact]);

    let expect = |names: &[&str], right: u64| {
        names.iter().for_each(|&name| assert_eq!(counts[name].result, right, "{name}"));
    };
    expect(&["one-piece build", "build"], is_built.into());
    if is_built {
        expect(&["verification", "flash verification"], 1);
        expect(&["plain tally", "compact tally", "flash tally"], visits_to_last_place(map));
    }
    counts
}

fn visits_to_last_place(map: &Map) -> u64 {
    let places: Box<dyn Iterator<Item = u32>> = match map.kind {
        Kind::Portals => Box::new(simulate::places(map, Traveller::new(map, 1, 0))),
        Kind::Maze => Box::new(simulate::places(map, Rotors::new(map))),
    };
    places.skip(1).take(TALLIED).filter(|&place| place == map.places()).count() as u64
}

fn images_of(index: Index<'_>) -> [Vec<u32>; 2] {
    let mut compact = Vec::new();
    let len = AnyImage::pack_compact(index, &mut compact).unwrap().len();
    compact.truncate(len / size_of::<u32>());
    [image_of(index), compact]
}

/// A job's lists are trips, a map, a plain image and a compact one. Any may be empty.
fn count(lists: [&[u32]; 4]) -> Counts {
    let job = lists.map(|list| [&[list.len() as u32], list].concat()).concat();
    let region = NamedTempFile::new().unwrap();
    fs::write(&region, bytemuck::cast_slice(&job)).unwrap();

    let mut qemu = MPS2.build("instructions").boot_counting(region.path());
    let mut counts = Counts::new();
    while let Some((name, numbers)) = qemu.read_line().trim_end().split_once(": ") {
        let numbers: Vec<u64> = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
        let [runs, total, most, result] = numbers[..] else { panic!("{numbers:?}") };
        counts.insert(name.into(), Count { runs, total, most, result });
    }
    counts
}
