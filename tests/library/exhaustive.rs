//! Every small map, at every step until its walk repeats and near 2^64.

use farwalk_core::Trip;
use farwalk_tests::Map;
use farwalk_tests::simulate::Walk;
use itertools::{Itertools, repeat_n};

use crate::{maze, portals, questions, widening};

/// Every list of `len` numbers from 1 to `max`.
fn all_lists(len: usize, max: u32) -> impl Iterator<Item = Vec<u32>> + Clone {
    repeat_n(1..=max, len).multi_cartesian_product()
}

/// Every way to fill lists of these lengths with places.
fn all_maps(lens: &[u32]) -> impl Iterator<Item = Vec<Vec<u32>>> {
    lens.iter().map(|&len| all_lists(len as usize, lens.len() as u32)).multi_cartesian_product()
}

/// The neighbours of each room in the tree with this Prüfer sequence.
fn tree(sequence: &[u32]) -> Vec<Vec<u32>> {
    let mut left: Vec<u32> = (1..=sequence.len() as u32 + 2).collect();
    let mut lists = vec![Vec::new(); left.len()];
    while let [_, .., last] = left[..] {
        let rest = &sequence[lists.len() - left.len()..];
        let leaf = left.remove(left.iter().position(|room| !rest.contains(room)).unwrap());
        let parent = rest.first().copied().unwrap_or(last);
        lists[leaf as usize - 1].push(parent);
        lists[parent as usize - 1].push(leaf);
    }
    lists
}

#[test]
fn every_tree_of_up_to_7_rooms_with_every_order_of_exits() {
    let (mut count, mut arena) = (0, Vec::new());
    for sequence in (2..=7).flat_map(|rooms| all_lists(rooms as usize - 2, rooms)) {
        let neighbours = tree(&sequence);
        let orders = neighbours.iter().map(|list| list.iter().copied().permutations(list.len()));
        for map in orders.multi_cartesian_product().map(Map::maze) {
            maze::assert_walks_as_simulated(&maze::build(&map, &mut arena).unwrap(), &map);
            count += 1;
        }
    }
    assert_eq!(count, 1_062_319);
}

#[test]
fn every_maze_of_up_to_4_rooms_and_6_exits_from_every_room() {
    let (mut count, mut arena) = (0, Vec::new());
    for rooms in 1..=4 {
        let all_lens = repeat_n(0..=6, rooms as usize).multi_cartesian_product();
        for lens in all_lens.filter(|lens| lens.iter().sum::<u32>() <= 6) {
            for (lists, start) in all_maps(&lens).cartesian_product(1..=rooms) {
                let map = Map { start, ..Map::maze(lists) };
                maze::assert_answered_or_rightly_refused(&map, &mut arena);
                count += u32::from(start == 1);
            }
        }
    }
    // The sum over n ≤ 4 and m ≤ 6 of C(m + n − 1, m) × n^m.
    assert_eq!(count, 7 + 769 + 27_064 + 411_825);
}

/// Says how many maps have these periods.
fn check_all_portal_maps(periods: &[u32]) -> usize {
    let (mut arena, week) = (Vec::new(), u64::from(*periods.iter().max().unwrap()));
    let check = |map: Map| {
        let portals = portals::build(&map, &mut arena);
        let days = (0..week).chain(u64::MAX - week..=u64::MAX);
        for (city, day) in (1..=map.places()).cartesian_product(days) {
            let walk = Walk::of_portals(&map, city, day);
            for moves in walk.telling_steps() {
                let trip = Trip { city, day, moves };
                assert_eq!(portals.city_after(trip), Ok(walk.after(moves)), "{trip:?} in {map:?}");
            }
        }
    };
    all_maps(periods).map(Map::portals).map(check).count()
}

#[test]
fn every_portal_map_of_up_to_5_slots() {
    let is_harmonic = |periods: &Vec<u32>| {
        periods.iter().sorted().tuple_windows().all(|(shorter, longer)| longer % shorter == 0)
    };
    let all_periods = (1..=5).flat_map(|cities| all_lists(cities, 5)).filter(is_harmonic);
    let small = all_periods.filter(|periods| periods.iter().sum::<u32>() <= 5);
    let count: usize = small.map(|periods| check_all_portal_maps(&periods)).sum();
    // By the number of cities.
    assert_eq!(count, 5 + 132 + 1728 + 4352 + 3125);
}

#[test]
fn every_portal_map_with_periods_1_2_and_4() {
    for periods in [1, 2, 4].into_iter().permutations(3) {
        assert_eq!(check_all_portal_maps(&periods), 3_usize.pow(7));
    }
}

/// Every set of places but the empty one.
fn all_sets(map: &Map) -> impl Iterator<Item = Vec<u32>> {
    (1..=map.places()).powerset().skip(1)
}

#[test]
fn every_question_to_every_maze_of_up_to_3_rooms_and_6_exits() {
    let (mut count, mut arena) = (0, Vec::new());
    let all_lens = (1..=3).flat_map(|rooms| all_lists(rooms, 6));
    for lens in all_lens.filter(|lens| lens.iter().sum::<u32>() <= 6) {
        for map in all_maps(&lens).map(Map::maze) {
            let Ok(index) = map.build(&mut arena) else { continue };
            let walks = [(Trip::default(), Walk::of_maze(&map))];
            all_sets(&map)
                .for_each(|set| questions::assert_at_every_step(index, &map, &walks, &set));
            count += 1;
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn every_question_to_every_portal_map_of_up_to_3_cities_and_6_slots_with_any_periods() {
    let (mut count, mut arena) = (0, Vec::new());
    // The order of the cities only renames them.
    let all_periods =
        (1..=3).flat_map(|cities| all_lists(cities, 6)).filter(|periods| periods.is_sorted());
    for periods in all_periods.filter(|periods| periods.iter().sum::<u32>() <= 6) {
        for map in all_maps(&periods).map(Map::portals) {
            let index = widening::build(&map, &mut arena, u32::MAX).unwrap();
            let days = 0..u64::from(index.longest_period());
            let starts = (1..=map.places()).cartesian_product(days);
            let trips = starts.map(|(city, day)| Trip { city, day, moves: 0 });
            let walks = trips.map(|trip| (trip, Walk::of_trip(&map, trip))).collect_vec();
            for set in all_sets(&map) {
                questions::assert_at_every_step(index.into(), &map, &walks, &set);
            }
            count += 1;
        }
    }
    // By the number of cities.
    assert_eq!(count, 6 + 300 + 2781);
}
