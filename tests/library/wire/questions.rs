//! Visits, arrivals, fates and trails over the line.

use farwalk_core::wire::{AnyMap, Client, ClientError, Refusal, Service};
use farwalk_core::{Error, IfFull, Kind, Queries, Query, Store, Trip};
use farwalk_tests::line::{Loopback, Nrf51, Packed, ask_every_question, unframe};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, Map, random, sample};
use fastrand::Rng;

use super::{exchanges, refusal};

fn client(arena_len: usize) -> Client<Loopback> {
    Client::new(Loopback::new(arena_len), 9600, 0)
}

#[test]
fn client_and_server_exchange_the_golden_messages() {
    let mut client = client(256);
    client.offer().unwrap();
    let trip = Trip { city: 5, day: 3, moves: 7 };
    let asked =
        [Queries::Maze(&[7, u64::MAX]), Queries::Portals(&[trip, Trip { city: 1, ..trip }])];
    let samples =
        [(Kind::Maze, "maze-1", Query::Maze(4)), (Kind::Portals, "portals-2", trip.into())];
    for ((kind, name, query), queries) in samples.into_iter().zip(asked) {
        let map = Map::parse(kind, &sample(name).0);
        let map = client.load(map.sizes(), map.lines().concat()).unwrap();
        client.watch(&map, [6]).unwrap_err();
        let watch = client.watch(&map, [1, 3, 4]).unwrap();
        client.visits(&watch, queries, &mut [0; 2]).unwrap();
        client.until(&watch, queries, &mut [None; 2]).unwrap();
        client.fates(&map, queries, &mut [Default::default(); 2]).unwrap();
        client.trail(&map, query, &mut [0; 3]).unwrap();
    }
    let transcript = client.into_link().transcript.into_iter();
    let messages: Vec<_> =
        transcript.map(|(ask, reply)| (unframe(&ask), unframe(&reply))).collect();
    assert_eq!(messages, exchanges("tests/golden/question-messages-v1.txt"));
}

#[test]
fn a_loaded_map_and_the_image_behind_it_both_answer_as_simulated() {
    let store = Store::new(Nrf51::new(16_384, 0), 0..16_384).unwrap();
    let mut service = Service::new(vec![u32::MAX; 8192].leak()).with_store(store, AnyMap);
    service.offer_questions(None);
    let mut client = Client::new(Loopback::to(service), 9600, u32::MAX - 99);
    for mut rng in random::seeds(0..100) {
        let (image, case) = (Packed::random(&mut rng, 6000), random::case(&mut rng, 200, 12));
        let stored = client.store(image.bytes.clone(), IfFull::Refuse).unwrap();
        ask_every_question(&mut client, &stored, &image.case, &mut rng).unwrap();
        let loaded = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        for (map, case) in [(loaded, &case), (stored, &image.case), (loaded, &case)] {
            ask_every_question(&mut client, &map, case, &mut rng).unwrap();
        }
    }
}

#[test]
fn a_trail_goes_on_past_the_largest_count_of_steps() {
    for mut rng in random::seeds(0..200) {
        let (mut client, mut case) = (client(4096), random::case(&mut rng, 60, 2));
        case.trips.iter_mut().for_each(|trip| trip.moves = u64::MAX - rng.u64(..45));
        let map = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        ask_every_question(&mut client, &map, &case, &mut rng).unwrap();
    }
}

#[test]
fn the_largest_questions_fit_a_frame() {
    let trips = vec![Trip { city: 1, day: u64::MAX, moves: u64::MAX }; 10];
    let (case, mut line) = (Case { map: Map::portals(vec![vec![1]]), trips }, Loopback::new(99));
    let mut client = Client::new(&mut line, 9600, u32::MAX - 99);
    let map = client.load(case.map.sizes(), [1, 1]).unwrap();
    ask_every_question(&mut client, &map, &case, &mut Rng::with_seed(0)).unwrap();
    let refused = refusal(client.watch(&map, [u32::MAX; 50]));
    assert!(matches!(refused, Refusal::Engine(Error::NoSuchPlace { place: u32::MAX, .. })));
}

/// A device that serves a ring of rooms from memory, and has this many words for a tally.
fn serving_ring(rooms: u32, tally_len: usize) -> (Client<Loopback>, Case) {
    let map = Map::maze((1..=rooms).map(|room| vec![room % rooms + 1]).collect());
    let image = Packed::of(random::queries(&mut Rng::with_seed(0), map, 3), true);
    let mut service = Service::image_only();
    service.serve_image(image.in_memory());
    service.offer_questions(Some(vec![0; tally_len].leak()));
    (Client::new(Loopback::to(service), 9600, 0), image.case)
}

#[test]
fn a_tally_that_does_not_fit_is_refused_with_the_bytes_that_it_needs() {
    let (mut client, _) = serving_ring(100, 10);
    let map = client.greet().unwrap().map.unwrap();
    assert_eq!(client.offer().unwrap().tally_bytes, 40);
    let Refusal::TallyTooLarge { needed_bytes, available_bytes: 40 } =
        refusal(client.watch(&map, [1]))
    else {
        panic!("it is refused for its size")
    };
    let words = needed_bytes as usize / 4;
    assert!(serving_ring(100, words - 1).0.watch(&map, [1]).is_err());
    assert!(serving_ring(100, words).0.watch(&map, [1]).is_ok());
}

#[test]
fn a_long_tally_gives_signs_of_life_and_a_range_of_places_is_sent_as_one() {
    let (mut client, case) = serving_ring(20_000, 100_000);
    let map = client.greet().unwrap().map.unwrap();
    let watch = client.watch(&map, 1..=20_000).unwrap();
    let visits = case.ask(|queries, visits| client.visits(&watch, queries, visits)).unwrap();
    assert!(case.trips.iter().map(|trip| trip.moves).eq(visits));

    let transcript = client.into_link().transcript;
    let busy = transcript.iter().filter(|(_, reply)| unframe(reply).ends_with(&[4, 11])).count();
    assert!(busy >= 10 && transcript.len() - busy == 5, "{busy} of {}", transcript.len());
}

#[test]
fn a_tally_is_never_answered_from_once_its_memory_or_its_map_has_changed() {
    for mut rng in random::seeds(0..30) {
        let (image, case) = (Packed::random(&mut rng, 2000), random::case(&mut rng, 100, 5));
        let mut service = Service::new(vec![0; 4096].leak());
        service.serve_image(image.in_memory());
        service.offer_questions(None);
        let mut client = Client::new(Loopback::to(service), 9600, 0);
        let map = client.greet().unwrap().map.unwrap();
        let ask = |client: &mut Client<_>, watch| {
            image.case.ask(|queries, visits| client.visits(watch, queries, visits))
        };

        let [replaced, watch] = [1, 1].map(|place| client.watch(&map, [place]).unwrap());
        assert_eq!(refusal(ask(&mut client, &replaced)), Refusal::NoSuchLoad);
        ask(&mut client, &watch).unwrap();
        // A load that breaks off has written over it, and in turn makes way for the next.
        client.load(case.map.sizes(), case.map.lines().concat().into_iter().take(1)).unwrap_err();
        assert_eq!(refusal(ask(&mut client, &watch)), Refusal::NoSuchLoad);
        ask_every_question(&mut client, &map, &image.case, &mut rng).unwrap();
        assert!(!client.status().unwrap().is_load_unfinished);
    }
}

#[test]
fn firmware_that_offers_no_questions_says_so() {
    let mut client = Client::new(Loopback::to(Service::new(vec![0; 99].leak())), 9600, 0);
    let map = client.load(Map::maze(vec![vec![1]]).sizes(), [1, 1]).unwrap();
    for outcome in [
        client.offer().map(drop),
        client.watch(&map, [1]).map(drop),
        client.fates(&map, Queries::Maze(&[0]), &mut [Default::default()]),
    ] {
        assert!(matches!(outcome, Err(ClientError::NotOffered)));
    }
    let mut trail = [0; 30];
    client.trail(&map, Query::Maze(0), &mut trail).unwrap();
    assert_eq!(trail, [1; 30]);
}

#[test]
fn only_a_trail_that_passes_the_largest_count_of_steps_needs_a_fate() {
    for mut rng in random::seeds(0..50) {
        let mut client = Client::new(Loopback::to(Service::new(vec![0; 4096].leak())), 9600, 0);
        let case = random::case(&mut rng, 60, 2);
        let map = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        let len = rng.usize(1..50);
        let trip = Trip { city: 1, day: rng.u64(..), moves: u64::MAX - (len as u64 - 1) };
        let query = case.map.query(trip);

        let mut trail = vec![0; len];
        client.trail_end(&map, query, &mut trail).unwrap();
        let walk = Walk::of_trip(&case.map, trip);
        assert!((trip.moves..=u64::MAX).map(|steps| walk.after(steps)).eq(trail));

        let error = client.trail_end(&map, query, &mut vec![0; len + 1]).unwrap_err();
        assert!(matches!(error, ClientError::TrailTooFar));
        assert!(error.to_string().starts_with("a trail past step 2^64 - 1"));
        let with_a_rest = client.trail(&map, query, &mut vec![0; len]);
        assert!(matches!(with_a_rest, Err(ClientError::TrailTooFar)));
    }
}
