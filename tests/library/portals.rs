//! The portal engine against the simulator.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;

use farwalk_core::text::MapParser;
use farwalk_core::{Error, Index, Kind, MAX_LINKS, Part, Portals, PortalsBuilder, Queries, Trip};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, image_of, random};

const KIND: Kind = Kind::Portals;

pub fn build<'a>(map: &Map, arena: &'a mut Vec<u32>) -> Portals<'a> {
    let Ok(Index::Portals(portals)) = map.build(arena) else { panic!("refused: {map:?}") };
    portals
}

#[test]
fn random_maps_answer_as_the_simulator_singly_and_in_batches() {
    for mut rng in random::seeds(0..3000) {
        let (slots, count) = (rng.usize(1..=300), rng.usize(..300));
        let map = random::portals(&mut rng, slots);
        let (case, mut arena) = (random::queries(&mut rng, map, count), Vec::new());
        let (portals, right) = (build(&case.map, &mut arena), case.simulated());
        assert_eq!(case.answers_of(portals.into()), right, "{case:?}");
        assert!(case.trips.iter().map(|&trip| portals.city_after(trip).unwrap()).eq(right));
    }
}

#[test]
fn large_maps_answer_at_every_step_of_a_walk() {
    for mut rng in random::seeds(0..40) {
        let (map, mut arena) = (random::portals(&mut rng, 5000), Vec::new());
        let portals = build(&map, &mut arena);
        let (city, day) = (rng.u32(1..=map.places()), random::number(&mut rng));
        let walk = Walk::of_portals(&map, city, day);
        for moves in walk.telling_steps() {
            assert_eq!(portals.city_after(Trip { city, day, moves }), Ok(walk.after(moves)));
        }
    }
}

/// City 1 has a long period, and the others close an odd ring. So a lap is `period × cities` days.
#[test]
fn laps_longer_than_32_bits_are_exact() {
    let (period, cities) = (1 << 17, 70_001);
    let lists =
        (1..=cities).map(|city| vec![city % cities + 1; if city == 1 { period } else { 1 }]);
    let (map, mut arena) = (Map::portals(lists.collect()), Vec::new());
    let portals = build(&map, &mut arena);
    for mut rng in random::seeds(0..20_000) {
        let (city, day, moves) = (rng.u32(1..=cities), rng.u64(..), random::number(&mut rng));
        let right = (u128::from(city - 1) + u128::from(moves)) % u128::from(cities) + 1;
        assert_eq!(portals.city_after(Trip { city, day, moves }), Ok(right as u32));
    }
}

/// A binary tree with a city halfway along each edge, so a trip crosses up to 17 paths.
#[test]
fn trips_cross_as_many_paths_as_a_tree_can_have() {
    let forks = (1 << 18) - 1;
    let halfway = (1..=forks).map(|fork| vec![forks + fork]);
    let parents = (1..=forks).map(|fork| vec![(fork / 2).max(1)]);
    let (map, mut arena) = (Map::portals(halfway.chain(parents).collect()), Vec::new());
    let portals = build(&map, &mut arena);
    // The outermost leaves: ties between the sides of a fork leave one of them no shared path.
    for city in [forks / 2 + 1, forks] {
        let walk = Walk::of_portals(&map, city, 0);
        for moves in 0..40 {
            assert_eq!(portals.city_after(Trip { city, day: 0, moves }), Ok(walk.after(moves)));
        }
    }
}

#[test]
fn the_index_knows_its_map_and_keeps_to_28_bytes_a_slot() {
    for mut rng in random::seeds(0..200) {
        let slots = rng.usize(1..=200);
        let (map, mut arena) = (random::portals(&mut rng, slots), Vec::new());
        let portals = build(&map, &mut arena);
        assert_eq!((portals.cities(), portals.slots()), (map.places(), map.links()));
        assert_eq!(Some(portals.longest_period() as usize), map.lists.iter().map(Vec::len).max());
        for (city, targets) in (1..).zip(&map.lists) {
            assert_eq!(&portals.targets(city).collect::<Vec<_>>(), targets);
        }
        assert_eq!(portals.targets(0).len() + portals.targets(map.places() + 1).len(), 0);
        assert!(Index::from(portals).size_in_bytes() <= 28 * slots);
    }
}

#[test]
fn periods_are_refused_exactly_if_two_clash() {
    for code in 0..12_u32.pow(4) {
        let periods = [0, 1, 2, 3].map(|place| code / 12_u32.pow(place) % 12 + 1);
        let period_of = |city: u32| periods[city as usize - 1];
        let mut pairs = (1..=4).flat_map(|city| (1..city).map(move |earlier| (city, earlier)));
        let clash = pairs.find(|&(city, earlier)| {
            let (one, other) = (period_of(city), period_of(earlier));
            one % other != 0 && other % one != 0
        });
        let right = clash.map(|(city, earlier_city)| Error::PeriodsClash {
            city,
            period: period_of(city),
            earlier_city,
            earlier_period: period_of(earlier_city),
        });
        assert_eq!(PortalsBuilder::new(&mut [0; 4], 4).unwrap().periods(periods).err(), right);
    }
}

#[test]
fn a_builder_names_each_fault_and_goes_on_after_it() {
    let miscount = |part, expected, given| Err(Error::Miscount { part, expected, given });
    let mut arena = [0; Portals::arena_len(2, 3)];
    for places in [0, MAX_LINKS + 1] {
        let error = Error::PlaceCount { kind: KIND, places: places.into() };
        assert_eq!(PortalsBuilder::new(&mut arena, places).err(), Some(error));
    }
    let mut builder = PortalsBuilder::new(&mut arena, 2).unwrap();
    assert_eq!(builder.periods([1, 0]), Err(Error::NoLinks { kind: KIND, place: 2 }));
    assert_eq!(builder.periods([MAX_LINKS]), Err(Error::TooManyLinks { kind: KIND, place: 2 }));
    assert_eq!(builder.targets([1]), miscount(Part::Periods, 2, 1));
    assert_eq!(builder.periods([2, 1]), miscount(Part::Periods, 2, 3));
    let no_city = |from, to| Err(Error::NoSuchTarget { kind: KIND, from, to, places: 2 });
    assert_eq!(builder.targets([0]), no_city(1, 0));
    assert_eq!(builder.targets([2, 3]), no_city(2, 3));
    assert_eq!(builder.targets([2, 1, 1]), miscount(Part::Targets, 3, 4));
    let portals = builder.finish().unwrap();
    assert_eq!(portals.city_after(Trip { city: 1, day: 0, moves: 2 }), Ok(1));

    let mut builder = PortalsBuilder::new(&mut arena, 1).unwrap();
    builder.periods([2]).and_then(|()| builder.targets([1])).unwrap();
    assert_eq!(builder.finish().map(drop), miscount(Part::Targets, 2, 1));
}

#[test]
fn bad_queries_are_refused() {
    let mut arena = Vec::new();
    let portals = build(&Map::portals(vec![vec![1]]), &mut arena);
    for city in [0, 2] {
        let (trip, place) = (Trip { city, day: 0, moves: 0 }, city.into());
        let error = Some(Error::NoSuchStart { kind: KIND, place, places: 1 });
        assert_eq!(portals.city_after(trip).err(), error);
        assert_eq!(portals.cities_after(&[trip], &mut [0]).err(), error);
        assert_eq!(portals.trail(trip).err(), error);
    }
    let miscount = Error::Miscount { part: Part::Elements, expected: 0, given: 1 };
    assert_eq!(portals.cities_after(&[], &mut [0]), Err(miscount));
    let of_a_maze = Index::from(portals).answer(Queries::Maze(&[1]), &mut [0]);
    assert_eq!(of_a_maze, Err(Error::WrongKind { held: KIND }));
}

#[test]
fn a_large_map_gets_the_same_index_on_four_threads_as_in_steps() {
    static SHARED_PERIODS: AtomicU32 = AtomicU32::new(0);
    fn on_four_threads(work: &(dyn Fn() + Sync)) {
        SHARED_PERIODS.fetch_add(1, Relaxed);
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
    }

    // From 2^18 slots on, the build and the batches take their paths for maps that outgrow the
    // cache.
    let sizes = [150_000; 8].into_iter().chain([400_000; 4]);
    for (mut rng, slots) in random::seeds(0..12).zip(sizes) {
        let map = random::portals(&mut rng, slots);
        assert_eq!(map.links() > 1 << 18, slots == 400_000);
        let case = random::queries(&mut rng, map, 20);
        let text = case.map.text();
        let (mut arena, mut other_arena) = (Vec::new(), Vec::new());

        let mut shared = MapParser::new(KIND, &mut arena).on_cores(on_four_threads);
        shared.push(text.as_bytes()).unwrap();
        let (shared, _) = shared.finish().unwrap();
        assert_eq!(case.answers_of(shared), case.simulated());

        let mut in_steps = MapParser::new(KIND, &mut other_arena);
        in_steps.push(text.as_bytes()).unwrap();
        while in_steps.step(1000).unwrap().is_pending() {}
        assert!(image_of(shared) == image_of(in_steps.finish().unwrap().0));
    }
    assert_eq!(SHARED_PERIODS.load(Relaxed) > 0, cfg!(feature = "fast"));
}
