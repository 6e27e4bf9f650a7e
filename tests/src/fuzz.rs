//! What must hold for any bytes at all. The fuzz targets and the seeded tests both call these.

use farwalk_core::text::{MapParser, Reader};
use farwalk_core::wire::{Server, Service};
use farwalk_core::{Image, Index, Kind, Queries, RoomState, Trip, contest};

use crate::line::{frame, replies};
use crate::{Case, solve};

/// Every chunking agrees, a message is one printable line, and what the validator accepts gets
/// the simulator's answers.
pub fn text(bytes: &[u8]) {
    for kind in [Kind::Portals, Kind::Maze] {
        let (output, message) = solve(kind, bytes, 4096);
        for chunk_len in [1, 97] {
            assert_eq!(solve(kind, bytes, chunk_len), (output.clone(), message.clone()));
        }
        assert!(!message.iter().any(|message| message.contains(char::is_control)));
        if contest::check(kind, bytes.iter().copied(), &mut [0; 4096]) == Ok(None) {
            let case = Case::parse(kind, str::from_utf8(bytes).unwrap());
            assert_eq!((output, message), (case.output(), None));
        }

        // In a small arena, and with bare queries behind the map.
        let (mut arena, mut buffer) = ([u32::MAX; 200], [0; 80]);
        let mut reader = Reader::new(bytes, &mut buffer);
        if let Ok(index) = reader.read_map(MapParser::new(kind, &mut arena).start_at(2)) {
            reader.expect_bare(kind, index.places());
            let _ = reader.answer_all(&index, Vec::new());
        }
    }
}

/// After any bytes, and any messages with right checksums, a server still greets. Each message
/// comes behind its length.
pub fn frames(bytes: &[u8]) {
    let mut arena = [u32::MAX; 300];
    let mut server = Server::new(Service::new(&mut arena));
    replies(&mut server, bytes);
    let mut rest = bytes;
    while let Some(&len) = rest.split_off_first() {
        let message = rest.split_off(..rest.len().min(len.into())).unwrap();
        assert!(is_at_most_one_frame(&replies(&mut server, &[0])));
        assert!(is_at_most_one_frame(&replies(&mut server, &frame(message))));
    }
    replies(&mut server, &[0]);
    let mut greeting = replies(&mut server, &frame(&[1, 0, 9, 0]));
    cobs::decode_in_place(&mut greeting[1..]).unwrap();
    assert_eq!(greeting[1..5], [1, 1, 9, 0]);
}

fn is_at_most_one_frame(bytes: &[u8]) -> bool {
    let [0, coded @ .., 0] = bytes else { return bytes.is_empty() };
    let mut decoded = cobs::decode_vec(coded).unwrap();
    decoded.truncate(decoded.len() - 4);
    frame(&decoded) == bytes
}

/// Whatever opens, unverified, survives every kind of query.
pub fn image(bytes: &[u8]) {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    let Ok(image) = Image::open(bytemuck::cast_slice(&words)) else { return };
    let _ = image.verify();
    let steps = [0, 1, 2, 5, 17, 100, 12_345, 1 << 31, 1 << 32, 1 << 45, 1 << 63, u64::MAX];
    let (index, mut answers) = (image.index(), [0; 12]);
    match index {
        Index::Portals(portals) => {
            for city in 1..=portals.cities().min(8) {
                let trips = steps.map(|moves| Trip { city, day: moves.rotate_left(city), moves });
                index.answer(Queries::Portals(&trips), &mut answers).unwrap();
                for (trip, answer) in trips.into_iter().zip(answers) {
                    assert_eq!(portals.city_after(trip), Ok(answer));
                    portals.trail(trip).unwrap().take(9).for_each(drop);
                }
                assert!(portals.targets(city).len() <= portals.slots() as usize);
                portals.targets(city).for_each(drop);
            }
        }
        Index::Maze(maze) => {
            let mut rooms = vec![RoomState::default(); maze.rooms() as usize];
            index.answer(Queries::Maze(&steps), &mut answers).unwrap();
            for (steps, answer) in steps.into_iter().zip(answers) {
                assert_eq!(maze.room_after(steps), answer);
                maze.trail(steps).take(9).for_each(drop);
                maze.snapshot(steps, &mut rooms).unwrap();
            }
            maze.covered_after(&mut vec![false; rooms.len()]).unwrap();
            assert_eq!(maze.exits_as_first_taken().count(), maze.exits() as usize);
        }
    }
}
