//! Visits, arrivals and fates against the simulators.

use farwalk_core::{AnyImage, Error, Index, Kind, Part, Queries, Storage, Tally, Trip};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, Map, compact_image_of, random};
use itertools::Itertools;

fn visits(walk: &Walk, map: &Map, watched: &[u32], steps: u64) -> u64 {
    let visits = walk.visits(map.places(), steps);
    watched.iter().unique().map(|&place| visits[place as usize]).sum()
}

/// Asks all three questions of each walk, at every step until it repeats and near 2^64.
pub fn assert_at_every_step(index: Index<'_>, map: &Map, walks: &[(Trip, Walk)], watched: &[u32]) {
    let mut tally = Tally::new(Vec::new());
    tally.prepare(&index, watched.iter().copied()).unwrap();
    for (start, walk) in walks {
        for moves in walk.telling_steps() {
            let query = map.query(Trip { moves, ..*start });
            let asked = (tally.visits(&index, query), index.fate(query));
            let right = (Ok(visits(walk, map, watched, moves)), Ok(walk.fate(moves)));
            assert_eq!(asked, right, "{query:?} of {watched:?} in {map:?}");
            for nth in [1, 3] {
                let (asked, right) =
                    (tally.arrival(&index, query, nth), walk.arrival(watched, moves, nth));
                assert_eq!(asked, Ok(right), "{nth} after {query:?} of {watched:?} in {map:?}");
            }
        }
    }
}

/// Asks every question of each query, singly and in batches.
pub fn assert_as_simulated(index: Index<'_, impl Storage>, case: &Case, rng: &mut fastrand::Rng) {
    let (map, watched) = (&case.map, random::places(rng, &case.map));
    let len = map.kind.tally_len(index.places(), index.links());
    let mut arena: Vec<u32> = (0..len).map(|_| rng.u32(..)).collect();
    let mut tally = Tally::new(&mut arena[..]);
    tally.watch(&index, watched.iter().copied()).unwrap();
    let budget = 1 << rng.u32(..12);
    while tally.step(&index, budget).unwrap().is_pending() {}

    let all_visits = case.ask(|queries, to| tally.visits_of_each(&index, queries, to)).unwrap();
    let all_until = case.ask(|queries, to| tally.until_of_each(&index, queries, to)).unwrap();
    for ((&trip, in_batch), until_in_batch) in case.trips.iter().zip(all_visits).zip(all_until) {
        let (walk, query) = (Walk::of_trip(map, trip), map.query(trip));
        let right = visits(&walk, map, &watched, trip.moves);
        assert_eq!((tally.visits(&index, query), in_batch), (Ok(right), right), "{trip:?} {map:?}");
        let right = walk.arrival(&watched, trip.moves, 1);
        assert_eq!(
            (tally.until(&index, query), until_in_batch),
            (Ok(right), right),
            "{trip:?} {map:?}"
        );
        for nth in [0, rng.u64(..50), random::number(rng)] {
            let right = walk.arrival(&watched, trip.moves, nth);
            assert_eq!(tally.arrival(&index, query, nth), Ok(right), "{nth} {trip:?} {map:?}");
        }
        assert_eq!(index.fate(query), Ok(walk.fate(trip.moves)), "{trip:?} {map:?}");

        let places = (trip.moves..=trip.moves.saturating_add(3)).map(|moves| walk.after(moves));
        assert!(index.trail(query).unwrap().take(places.clone().count()).eq(places));
        let (place, wrong) = (Ok(walk.after(trip.moves)), Err(Error::WrongKind { held: map.kind }));
        let right = if map.kind == Kind::Portals { [place, wrong] } else { [wrong, place] };
        assert_eq!([index.city_after(trip), index.room_after(trip.moves)], right);
    }
}

#[test]
fn random_maps_answer_every_question_as_simulated_in_both_formats() {
    for mut rng in random::seeds(0..1200) {
        let map = random::map(&mut rng, 120);
        let (owned, case) = (map.index(), random::queries(&mut rng, map, 16));
        assert_as_simulated(owned.index(), &case, &mut rng);
        let image = compact_image_of(owned.index());
        let image = AnyImage::open(bytemuck::cast_slice(&image)).unwrap();
        assert_as_simulated(image.index(), &case, &mut rng);
    }
}

#[test]
fn larger_maps_answer_every_question_at_every_step() {
    for mut rng in random::seeds(0..60) {
        let map = random::map(&mut rng, 250);
        let start = Trip { city: rng.u32(1..=map.places()), day: rng.u64(..), moves: 0 };
        let (walk, watched) = (Walk::of_trip(&map, start), [rng.u32(1..=map.places())]);
        if walk.places.len() < 3000 {
            assert_at_every_step(map.index().index(), &map, &[(start, walk)], &watched);
        }
    }
}

#[test]
fn batches_longer_than_the_lanes_keep_their_order() {
    for mut rng in random::seeds(0..8) {
        let case = random::case(&mut rng, 40, 700);
        assert_as_simulated(case.map.index().index(), &case, &mut rng);
    }
}

#[test]
fn the_last_arrival_within_64_bits_is_found_and_the_next_is_not() {
    let ring = || vec![vec![2], vec![3], vec![1]];
    for map in [Map::maze(ring()), Map::portals(ring())] {
        let (owned, mut tally) = (map.index(), Tally::new([0; 99]));
        let (index, query) = (owned.index(), map.query(Trip { city: 1, day: 0, moves: 0 }));
        tally.prepare(&index, [1]).unwrap();
        assert_eq!(tally.arrival(&index, query, u64::MAX / 3), Ok(Some(u64::MAX)));
        assert_eq!(tally.arrival(&index, query, u64::MAX / 3 + 1), Ok(None));
    }
}

/// On this path the walker first enters room r + 1 at step r², and is home after each r² + r.
#[test]
fn times_past_32_bits_are_exact() {
    let rooms = 100_000;
    let list = |room: u32| [room + 1, room - 1].into_iter().filter(|to| (1..=rooms).contains(to));
    let owned = Map::maze((1..=rooms).map(|room| list(room).collect()).collect()).index();
    let (index, mut tally) = (owned.index(), Tally::new(Vec::new()));
    tally.prepare(&index, [90_001]).unwrap();
    assert_eq!(tally.until(&index, 7), Ok(Some(90_000 * 90_000 - 7)));
    tally.prepare(&index, [1]).unwrap();
    assert_eq!(tally.visits(&index, 90_000 * 90_001), Ok(90_000));
    assert_eq!(tally.arrival(&index, 0, 90_000), Ok(Some(90_000 * 90_001)));
}

#[test]
fn a_tally_names_each_fault() {
    let [maze, other] = [2, 3].map(|exits| Map::maze(vec![vec![1; exits]]).index());
    let portals = Map::portals(vec![vec![1]]).index();
    let (maze, other, portals) = (maze.index(), other.index(), portals.index());
    let mut tally = Tally::new([0; 20]);
    assert_eq!(tally.step(&maze, 1), Err(Error::NoTally));
    let error = tally.watch(&maze, [1, 2]).unwrap_err();
    assert_eq!(error.to_string(), "cannot watch room 2, but there is only 1 room");
    assert!(matches!(Tally::new([0; 3]).watch(&maze, [1]), Err(Error::ArenaTooSmall { .. })));

    tally.watch(&maze, [1]).unwrap();
    assert_eq!(tally.visits(&maze, 5), Err(Error::NoTally));
    assert_eq!(tally.step(&other, 1), Err(Error::NoTally));
    assert!(tally.step(&maze, 99).unwrap().is_done() && tally.step(&maze, 1).unwrap().is_done());
    assert_eq!(tally.visits(&maze, 5), Ok(5));
    assert_eq!([other, portals].map(|index| tally.visits(&index, 5)), [Err(Error::NoTally); 2]);
    assert_eq!(tally.until(&maze, Trip::default()), Err(Error::WrongKind { held: Kind::Maze }));
    let miscount = Err(Error::Miscount { part: Part::Elements, expected: 1, given: 0 });
    assert_eq!(tally.visits_of_each(&maze, Queries::Maze(&[1]), &mut []), miscount);
    assert_eq!(tally.until_of_each(&maze, Queries::Maze(&[1]), &mut []), miscount);

    tally.prepare(&portals, [1]).unwrap();
    let no_city = Error::NoSuchStart { kind: Kind::Portals, place: 0, places: 1 };
    assert_eq!(tally.arrival(&portals, Trip::default(), 0), Err(no_city));
    assert_eq!(portals.fate(Trip::default()), Err(no_city));
    assert_eq!(portals.trail(1).err(), Some(Error::WrongKind { held: Kind::Portals }));
    assert_eq!(portals.fate(1), Err(Error::WrongKind { held: Kind::Portals }));
    assert_eq!(format!("{tally:?}"), "Tally { is_done: true, .. }");
}
