use farwalk_core::{AnyImage, FlashError, FlashImage, Index, Queries, Query};
use farwalk_core::{RoomState, Storage, Tally, Trip};

use crate::compact_image_of;
use crate::rom::Rom;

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
