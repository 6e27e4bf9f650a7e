use farwalk_core::{AnyImage, FlashImage, Image, Index, Maze, Portals, Queries, Query};
use farwalk_core::{RoomState, Storage, Tally, Trip};

use crate::compact_image_of;
use crate::rom::Rom;

/// Fields of few bits let a short input claim a large map, which shows nothing new.
const MOST_LINKS: u32 = 100;
const MOVES: [u64; 12] =
    [0, 1, 2, 5, 17, 100, 12_345, 1 << 31, 1 << 32, 1 << 45, 1 << 63, u64::MAX];

/// Whatever has a sound header survives every kind of query, in memory and in flash.
///
/// Its checksum is mended, as a forger's would be, so that it verifies. What stood there picks one
/// storage, one question and one query: a corrupt walk may run to the bound of every loop, and to
/// ask it everything would leave a fuzzer a few inputs a second.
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
    if unchecked.index().links() > MOST_LINKS {
        return;
    }
    let [storage, question, city, moves] = unchecked.id().to_le_bytes();
    let city = 1 + u32::from(city) % unchecked.index().places();
    let moves = MOVES[usize::from(moves) % MOVES.len()];
    let trip = Trip { city, day: moves.rotate_left(city), moves };
    words[3] = crc32fast::hash(&unchecked.bytes()[16..]).to_le();

    let any = AnyImage::open(bytemuck::cast_slice(&words)).unwrap();
    match (storage % 4, Image::open(any.bytes())) {
        (0, Ok(plain)) => ask(plain.index(), question, trip),
        (1, Ok(plain)) => {
            AnyImage::open(bytemuck::cast_slice(&compact_image_of(plain.index()))).unwrap();
        }
        (2, _) => {
            // The chip refuses to read past the image.
            let mut in_flash = FlashImage::open(Rom::<4>::new(any.bytes()), 0..u32::MAX).unwrap();
            in_flash.with_index(|index| ask(index, question, trip)).unwrap();
        }
        _ => ask(any.index(), question, trip),
    }
}

/// Where a question has a batched form, both must agree.
fn ask(index: Index<'_, impl Storage>, question: u8, trip: Trip) {
    let (trips, moves) = ([Trip { moves: 1, ..trip }, trip], [1, trip.moves]);
    let (query, queries) = match index {
        Index::Portals(_) => (Query::Portals(trip), Queries::Portals(&trips)),
        Index::Maze(_) => (Query::Maze(trip.moves), Queries::Maze(&moves)),
    };
    let tally = || {
        let mut tally = Tally::new(Vec::new());
        tally.prepare(&index, [1, index.places()]).unwrap();
        tally
    };
    match (question % 7, index) {
        (0, _) => {
            let mut answers = [0; 2];
            index.answer(queries, &mut answers).unwrap();
            assert_eq!(index.city_after(trip).or(index.room_after(trip.moves)), Ok(answers[1]));
        }
        (1, _) => index.trail(query).unwrap().take(9).for_each(drop),
        (2, _) => {
            let (tally, mut visits) = (tally(), [0; 2]);
            tally.visits_of_each(&index, queries, &mut visits).unwrap();
            assert_eq!(tally.visits(&index, query), Ok(visits[1]));
        }
        // These go on from where a trip ends, which in a corrupt image may be no city.
        (3, _) => {
            let (tally, mut until) = (tally(), [None; 2]);
            if tally.until_of_each(&index, queries, &mut until).is_ok() {
                assert_eq!(tally.until(&index, query), Ok(until[1]));
            }
        }
        (4, _) => _ = tally().arrival(&index, query, trip.day),
        (5, _) => _ = index.fate(query),
        (_, Index::Portals(portals)) => list_targets(portals, trip.city),
        (_, Index::Maze(maze)) => look_at_every_room(maze, trip.moves),
    }
}

fn list_targets(portals: Portals<'_, impl Storage>, city: u32) {
    assert!(portals.targets(city).len() <= portals.slots() as usize);
    portals.targets(city).for_each(drop);
}

fn look_at_every_room(maze: Maze<'_, impl Storage>, moves: u64) {
    maze.snapshot(moves, &mut vec![RoomState::default(); maze.rooms() as usize]).unwrap();
    assert_eq!(maze.exit_counts(moves).count(), maze.exits() as usize);
    maze.covered_after(&mut vec![false; maze.rooms() as usize]).unwrap();
}
