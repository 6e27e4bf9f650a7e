//! What must hold for any bytes at all. The fuzz targets and the seeded tests both call these.

use farwalk_core::text::{MapParser, Reader};
use farwalk_core::wire::{Server, Service, Store};
use farwalk_core::{AnyImage, FlashError, FlashImage, Index, Kind, Queries, Query};
use farwalk_core::{RoomState, Storage, Tally, Trip, contest};

use crate::line::{Chip, frame, replies};
use crate::rom::Rom;
use crate::{Case, compact_image_of, solve};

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
        if let Ok(index) =
            reader.read_map(MapParser::new(kind, &mut arena).start_at(2).any_periods(99))
        {
            reader.expect_bare(kind, index.places());
            let _ = reader.answer_all(&index, Vec::new());
        }
    }
}

/// After any bytes, and any messages with right checksums, a server still greets, has kept to the
/// rules of its flash, and has the image that a reset would find. Each message comes behind its
/// length.
pub fn frames(bytes: &[u8]) {
    let mut arena = [u32::MAX; 300];
    let chip = Chip::<1, 4, 64>::new(640, 0);
    let store = Store::new(chip.clone(), 0..640).unwrap();
    let mut server = Server::new(Service::new(&mut arena).with_store(store));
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
    assert_eq!(server.service().status().image, chip.boot().greet().unwrap().map);
}

fn is_at_most_one_frame(bytes: &[u8]) -> bool {
    let [0, coded @ .., 0] = bytes else { return bytes.is_empty() };
    let mut decoded = cobs::decode_vec(coded).unwrap();
    decoded.truncate(decoded.len() - 4);
    frame(&decoded) == bytes
}

/// Whatever opens, unverified, survives every kind of query, in memory and in flash.
pub fn image(bytes: &[u8]) {
    let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    let bytes = bytemuck::cast_slice(&words);
    let mut chip = Rom::<4>::new(bytes);
    let (any, in_flash) = (AnyImage::open(bytes), FlashImage::open(&mut chip, 0..u32::MAX));
    assert_eq!(any.err().map(FlashError::Image), in_flash.err());
    let (Ok(any), Ok(in_flash)) = (any, in_flash) else { return };
    assert_eq!(any.verify().map_err(FlashError::Image), in_flash.verify(&mut chip));

    ask_everything(&any.index());
    // The chip refuses to read past the image.
    chip.bytes.truncate(any.size_in_bytes());
    in_flash.with_index(&mut chip, |index| ask_everything(&index)).unwrap();
    if let Some(image) = any.as_plain() {
        ask_everything(&image.index());
        AnyImage::open(bytemuck::cast_slice(&compact_image_of(image.index()))).unwrap();
    }
}

fn ask_everything(&index: &Index<'_, impl Storage>) {
    let steps = [0, 1, 2, 5, 17, 100, 12_345, 1 << 31, 1 << 32, 1 << 45, 1 << 63, u64::MAX];
    let (mut answers, mut tally) = ([0; 12], Tally::new(Vec::new()));
    tally.prepare(&index, [1, index.places()]).unwrap();
    let count = |queries: Queries<'_>, last: Query| {
        let (mut visits, mut until) = ([0; 12], [None; 12]);
        tally.visits_of_each(&index, queries, &mut visits).unwrap();
        assert_eq!(tally.visits(&index, last), Ok(visits[11]));
        // These go on from where a trip ends, which in a corrupt image may be no city.
        if tally.until_of_each(&index, queries, &mut until).is_ok() {
            assert_eq!(tally.until(&index, last), Ok(until[11]));
        }
        let _ = tally.arrival(&index, last, u64::MAX / 3);
    };
    match index {
        Index::Portals(portals) => {
            for city in 1..=portals.cities().min(4) {
                let trips = steps.map(|moves| Trip { city, day: moves.rotate_left(city), moves });
                index.answer(Queries::Portals(&trips), &mut answers).unwrap();
                for (trip, answer) in trips.into_iter().zip(answers) {
                    assert_eq!(portals.city_after(trip), Ok(answer));
                    portals.trail(trip).unwrap().take(9).for_each(drop);
                }
                count(Queries::Portals(&trips), trips[11].into());
                assert!(portals.targets(city).len() <= portals.slots() as usize);
                portals.targets(city).for_each(drop);
            }
            let _ = portals.fate(Trip { city: 1, day: 1, moves: 1 });
        }
        Index::Maze(maze) => {
            let mut rooms = vec![RoomState::default(); maze.rooms() as usize];
            index.answer(Queries::Maze(&steps), &mut answers).unwrap();
            for (steps, answer) in steps.into_iter().zip(answers) {
                assert_eq!(maze.room_after(steps), answer);
                maze.trail(steps).take(9).for_each(drop);
                tally.arrival(&index, steps, steps).unwrap();
            }
            count(Queries::Maze(&steps), u64::MAX.into());
            for steps in [5, u64::MAX] {
                maze.snapshot(steps, &mut rooms).unwrap();
                assert_eq!(maze.exit_counts(steps).count(), maze.exits() as usize);
            }
            maze.covered_after(&mut vec![false; rooms.len()]).unwrap();
            assert_eq!(maze.exits_as_first_taken().count(), maze.exits() as usize);
        }
    }
}
