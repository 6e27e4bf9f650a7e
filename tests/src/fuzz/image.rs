use farwalk_core::{AnyImage, FlashImage, Image, Index, Queries, Query};
use farwalk_core::{RoomState, Storage, Tally, Trip};

use crate::compact_image_of;
use crate::rom::Rom;

const MOST_LINKS: u32 = 500;

/// Whatever has a sound header survives every kind of query, in memory and in flash. Its checksum
/// is then mended, as a forger's would be, so that it verifies.
pub fn image(bytes: &[u8]) {
    let mut words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    let bytes = bytemuck::cast_slice(&words);
    let in_flash =
        FlashImage::open(Rom::<4>::new(bytes), 0..u32::MAX).and_then(|image| image.found());
    match AnyImage::open(bytes) {
        Ok(image) => assert_eq!(in_flash.unwrap().id, image.id()),
        // Only a record of a store can lead to an image that does not begin with the flash.
        Err(_) => assert!(!in_flash.is_ok_and(|found| found.start == 0)),
    }
    let Ok(unchecked) = AnyImage::open_unchecked(bytes) else { return };
    // Fields of few bits let a short input claim a large map, which shows nothing new.
    if unchecked.index().links() > MOST_LINKS {
        return;
    }
    words[3] = crc32fast::hash(&unchecked.bytes()[16..]).to_le();

    let any = AnyImage::open(bytemuck::cast_slice(&words)).unwrap();
    ask_everything(&any.index());
    // The chip refuses to read past the image.
    let mut in_flash = FlashImage::open(Rom::<4>::new(any.bytes()), 0..u32::MAX).unwrap();
    in_flash.with_index(|index| ask_everything(&index)).unwrap();
    if let Ok(image) = Image::open(any.bytes()) {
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
