//! The protocol's bytes, and what a device does with each request.

mod holding;
mod questions;
mod slow;
mod steps;
mod storing;

use std::error::Error as _;
use std::task::Poll;
use std::time::Duration;

use farwalk_core::wire::{
    AnyMap, Client, ClientError, Images, Loads, MAX_REPLY_LEN, Refusal, Server, Service,
};
use farwalk_core::{Error, Image, ImageError, Kind, Part, Store, Trip};
use farwalk_tests::line::{Chip, Loopback, frame, replies};
use farwalk_tests::{Case, Map, fuzz, image_of, path, random, sample};

fn bytes(hex: &str) -> Vec<u8> {
    hex.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

/// The exchanges in a file: each a line of `>` and a request, and one of `<` and its reply.
fn exchanges(file: &str) -> Vec<(Vec<u8>, Vec<u8>)> {
    let text = std::fs::read_to_string(path(file)).unwrap();
    let lines = |mark| text.lines().filter_map(move |line| line.strip_prefix(mark));
    let without_comment = |line: &str| bytes(line.split('#').next().unwrap());
    lines('>').map(without_comment).zip(lines('<').map(without_comment)).collect()
}

/// The reply to an unframed request, or no bytes.
fn handled(service: &mut Service<'_, impl Loads, impl Images>, request: &[u8]) -> Vec<u8> {
    loop {
        if let Poll::Ready(reply) = service.handle(request, &mut [0; MAX_REPLY_LEN], 100) {
            return reply.unwrap_or_default().to_vec();
        }
    }
}

#[track_caller]
fn refusal<T>(outcome: Result<T, ClientError<std::io::Error>>) -> Refusal {
    match outcome.err() {
        Some(ClientError::Refused(refusal)) => refusal,
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn client_and_server_exchange_the_golden_frames() {
    let mut line = Loopback::new(256);
    let mut client = Client::new(&mut line, 115_200, 0);
    client.greet().unwrap();
    for (kind, name) in [(Kind::Maze, "maze-1"), (Kind::Portals, "portals-2")] {
        let trips =
            vec![Trip { city: 5, day: 3, moves: 7 }, Trip { city: 1, day: 0, moves: u64::MAX }];
        let case = Case { map: Map::parse(kind, &sample(name).0), trips };
        assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
    }
    client.greet().unwrap();
    assert_eq!(line.transcript, exchanges("tests/golden/frames-v1.txt"));
}

#[test]
fn each_request_gets_its_golden_reply_with_frames_and_without() {
    for file in [
        "tests/golden/messages-v1.txt",
        "tests/golden/question-messages-v1.txt",
        "core/PROTOCOL.md",
    ] {
        let (mut arena, mut other_arena) = ([0; 256], [0; 256]);
        let (mut service, mut server) =
            (Service::new(&mut arena), Server::new(Service::new(&mut other_arena)));
        service.offer_questions(None);
        server.service_mut().offer_questions(None);
        let exchanges = exchanges(file);
        assert!(exchanges.len() >= 5);
        for (request, reply) in exchanges {
            let framed = if reply.is_empty() { Vec::new() } else { frame(&reply) };
            // The second time stands for a reply that was lost.
            for _ in 0..2 {
                let got = handled(&mut service, &request);
                assert_eq!(got, reply, "{request:02x?} got {got:02x?}");
                assert_eq!(replies(&mut server, &frame(&request)), framed);
            }
        }
    }
}

#[test]
fn each_request_of_a_store_gets_its_golden_reply() {
    // The file was made with layout 1, which leaves an image more of the flash.
    let with_less_space = [
        (0x00, "05 02 01 e0 04 e0 04 40 00 00 00"),
        (0x03, "04 07 81 05 e0 04"),
        (0x12, "04 08 f9 03 a0 03"),
        (0x1b, "05 02 01 e0 04 a0 01 40 01 00 05 0e c7 c6 c3 c3 02 00 01"),
    ];
    let (store, mut arena) = (Store::new(Chip::<1, 4, 64>::new(640, 0), 0..640), [0; 256]);
    let mut service = Service::new(&mut arena).with_store(store.unwrap(), AnyMap);
    let exchanges = exchanges("tests/golden/store-messages-v1.txt");
    assert_eq!(exchanges.len(), 28);
    for (request, mut reply) in exchanges {
        if let Some((_, body)) = with_less_space.iter().find(|(tag, _)| *tag == request[2]) {
            reply.splice(3.., bytes(body));
        }
        for _ in 0..2 {
            assert_eq!(handled(&mut service, &request), reply, "{request:02x?}");
        }
    }
    for request in [&[1, 0, 7, 6, 1, 99, 0][..], &[1, 0, 7, 7, 1, 0, 0], &[1, 0, 7, 8, 1]] {
        assert_eq!(handled(&mut Service::image_only(), request), [1, 1, 7, 4, 6]);
    }
}

#[test]
fn a_server_survives_requests_that_are_damaged_left_out_or_out_of_order() {
    let pieces: [&[u8]; 6] = [&[], &[0], &[1], &[7], &[0xff, 0xff, 0xff, 0xff, 0x0f], &[0x80; 9]];
    let files = ["store", "question"].map(|name| format!("tests/golden/{name}-messages-v1.txt"));
    let exchanges = files.map(|file| exchanges(&file)).concat();
    for mut rng in random::seeds(0..3000) {
        let mut bytes = Vec::new();
        for (request, _) in exchanges.iter().cycle().take(2 * exchanges.len()) {
            let mut request = request.clone();
            match rng.u8(..16) {
                0 => random::mutate(&mut rng, &mut request, &pieces),
                1 => request.clone_from(&rng.choice(&exchanges).unwrap().0),
                // A Store that may overwrite.
                2..6 if request[3] == 6 => *request.last_mut().unwrap() = 1,
                _ => {}
            }
            request.truncate(255);
            bytes.extend([request.len() as u8].into_iter().chain(request));
        }
        fuzz::frames(&bytes);
    }
}

#[test]
fn a_reply_of_another_version_is_not_read() {
    let line = Loopback::calling(|_| frame(&[2, 1, 0, 0xff]));
    // The tag wraps to 0.
    let error = Client::new(line, 9600, u32::MAX).greet().unwrap_err();
    assert!(matches!(error, ClientError::Refused(Refusal::Version { supported: 2 })));
}

#[test]
fn no_part_of_a_damaged_or_oversized_frame_is_taken_for_a_request() {
    let (hello, mut server) = (frame(&[1, 0, 7, 0]), Server::new(Service::new(&mut [])));
    let greeting = replies(&mut server, &hello);
    assert!(!greeting.is_empty() && server.respond().is_empty());
    for len in 1..600 {
        let behind_garbage = [&vec![1; len], &hello[1..]].concat();
        assert_eq!(replies(&mut server, &behind_garbage), []);
        assert_eq!(replies(&mut server, &hello), greeting);
    }
    for bit in 8..8 * (hello.len() - 1) {
        let mut damaged = hello.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(replies(&mut server, &damaged), []);
    }
    let of_len = |len: usize| frame(&[&[1, 0, 7], &vec![9; len - 3][..]].concat());
    assert_eq!(replies(&mut server, &of_len(246)), frame(&[1, 1, 7, 4, 1]));
    assert_eq!(replies(&mut server, &of_len(247)), []);
}

#[test]
fn a_device_builds_what_the_host_does_and_names_it_by_its_checksum() {
    let mut client = Client::new(Loopback::new(4096), 115_200, u32::MAX - 9);
    for mut rng in random::seeds(0..300) {
        let map = random::map(&mut rng, 300);
        let case = random::queries(&mut rng, map, 60);
        assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
        let (held, image) =
            (client.greet().unwrap().map.unwrap(), image_of(case.map.index().index()));
        assert_eq!(held.id, Image::open(bytemuck::cast_slice(&image)).unwrap().id());
        assert_eq!(
            (held.kind, held.places, held.links),
            (case.map.kind, case.map.places(), case.map.links())
        );
    }
}

#[test]
fn the_largest_numbers_fit_a_frame() {
    let trips = vec![Trip { city: 1, day: u64::MAX, moves: u64::MAX }; 50];
    for map in [Map::maze(vec![vec![1]]), Map::portals(vec![vec![1]])] {
        let mut client = Client::new(Loopback::new(99), 9600, u32::MAX - 99);
        let (sizes, case) = (map.sizes(), Case { map, trips: trips.clone() });
        assert_eq!(case.ask_device(&mut client).unwrap(), [1; 50]);
        let refused = client.load(sizes, [u32::MAX; 50]);
        assert!(matches!(
            refused,
            Err(ClientError::Refused(Refusal::Engine(Error::Miscount { .. })))
        ));
    }
}

#[test]
fn the_right_count_of_numbers_is_refused_if_it_ends_inside_a_list() {
    let sizes = Map::maze(vec![vec![1, 2], vec![1]]).sizes();
    for (numbers, given) in [([2, 1, 2, 2, 1], 1), ([1, 2, 1, 1, 1], 3)] {
        let miscount = Error::Miscount { part: Part::Rooms, expected: 2, given };
        let refused = Client::new(Loopback::new(99), 9600, 0).load(sizes, numbers);
        assert!(matches!(refused, Err(ClientError::Refused(why)) if why == miscount.into()));
    }
}

#[test]
fn a_map_that_will_not_fit_is_refused_before_it_is_sent() {
    let (map, mut line) = (Map::parse(Kind::Maze, &sample("maze-1").0), Loopback::new(30));
    let error =
        Client::new(&mut line, 9600, 0).load(map.sizes(), map.lines().concat()).unwrap_err();
    assert_eq!(error.to_string(), "this map needs 124 bytes of arena, but there are only 120");
    let cause = std::iter::successors(error.source(), |&cause| cause.source()).last().unwrap();
    assert!(matches!(cause.downcast_ref(), Some(Error::ArenaTooSmall { .. })));
    assert_eq!(line.transcript.len(), 1);
}

#[test]
fn a_service_answers_from_an_image_with_no_arena_or_says_why_not() {
    let case = random::case(&mut fastrand::Rng::with_seed(3), 50, 50);
    let whole = image_of(case.map.index().index()).leak();
    let mut service = Service::new(&mut []);
    service.serve_image(bytemuck::cast_slice(whole));
    let mut client = Client::new(Loopback::to(service), 9600, 0);
    assert!(case.ask_device(&mut client).is_err());
    let map = client.greet().unwrap().map.unwrap();
    let answers = case.ask(|queries, answers| client.answer(&map, queries, answers));
    assert_eq!(answers.unwrap(), case.simulated());

    let damaged = whole.to_vec().leak();
    damaged[11] ^= 1;
    let mut service = Service::new(vec![0; 1000].leak());
    service.serve_image(bytemuck::cast_slice(damaged));
    let mut client = Client::new(Loopback::to(service), 9600, 0);
    let greeting = client.greet().unwrap();
    assert!(
        greeting.map.is_none() && matches!(greeting.image_error, Some(ImageError::Damaged { .. }))
    );
    assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
}

#[test]
fn timeouts_follow_the_baud_rate_and_the_size_of_a_build() {
    let map = random::tree(&mut fastrand::Rng::with_seed(0), 20_000);
    let timeouts = |baud| {
        let mut line = Loopback::new(map.arena_len());
        Client::new(&mut line, baud, 0).load(map.sizes(), map.lines().concat()).unwrap();
        (line.timeouts[1], *line.timeouts.last().unwrap())
    };
    let ((piece, build), (slow_piece, _)) = (timeouts(115_200), timeouts(300));
    assert!(piece < Duration::from_secs(1) && build > Duration::from_secs(2));
    assert!(slow_piece > Duration::from_secs(7));
}
