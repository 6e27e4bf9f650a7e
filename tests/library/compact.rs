//! Compact images: their bytes, and their answers.

use farwalk_core::{
    AnyImage, Error, Image, ImageError, Index, Kind, RoomState, Storage, include_image,
};
use farwalk_tests::{Case, Map, compact_image_of, image_of, random, sample};

/// These files never change: every later release must open them.
const GOLDEN: [(Kind, &str, &[u8]); 2] = [
    (Kind::Maze, "maze-1", include_image!("../golden/maze-v2.image")),
    (Kind::Portals, "portals-2", include_image!("../golden/portals-v2.image")),
];

fn fault_of(words: &[u32], len: usize) -> Option<ImageError> {
    AnyImage::open(&bytemuck::cast_slice(words)[..len]).err()
}

/// All that an index tells, beside its answers.
fn insides(index: Index<'_, impl Storage>, case: &Case) -> (Vec<u32>, Vec<RoomState>) {
    let (trips, mut rooms) = (case.trips.iter(), Vec::new());
    let places = match index {
        Index::Portals(portals) => {
            let trails = trips.flat_map(|&trip| portals.trail(trip).unwrap().take(20));
            trails.chain((1..=portals.cities()).flat_map(|city| portals.targets(city))).collect()
        }
        Index::Maze(maze) => {
            rooms.resize(maze.rooms() as usize, RoomState::default());
            maze.snapshot(case.trips[0].moves, &mut rooms).unwrap();
            let trails = trips.flat_map(|trip| maze.trail(trip.moves).take(20));
            trails.chain(maze.exit_counts(0).map(|exit| exit.to)).collect()
        }
    };
    (places, rooms)
}

/// The answers are the simulator's. All else is that of the plain index, which has its own tests.
pub fn assert_is_index_of(index: Index<'_, impl Storage>, case: &Case) {
    assert_eq!(case.answers_of(index), case.simulated(), "{case:?}");
    assert_eq!(insides(index, case), insides(case.map.index().index(), case));
}

#[test]
fn version_2_images_open_and_are_what_is_packed() {
    for (kind, name, bytes) in GOLDEN {
        let (image, map) = (AnyImage::open(bytes).unwrap(), Map::parse(kind, &sample(name).0));
        assert_eq!((image.version(), image.bytes()), (2, bytes));
        assert_eq!(image.id(), crc32fast::hash(&bytes[16..]));
        assert_eq!(bytemuck::cast_slice::<_, u8>(&compact_image_of(map.index().index())), bytes);
        assert_is_index_of(
            image.index(),
            &random::queries(&mut fastrand::Rng::with_seed(0), map, 500),
        );

        let refused = Image::open(bytes).unwrap_err();
        assert_eq!(refused, ImageError::NewerVersion { found: 2, supported: 1 });
        assert!(refused.to_string().contains("open it with `AnyImage::open`"));
    }
}

#[test]
fn both_formats_answer_as_simulated_whatever_follows_them() {
    for mut rng in random::seeds(0..1000) {
        let map = random::map(&mut rng, 300);
        let (owned, case) = (map.index(), random::queries(&mut rng, map, 30));
        let (plain, compact) = (image_of(owned.index()), compact_image_of(owned.index()));
        assert!(compact.len() <= plain.len() + 1);
        for (version, words) in [(1, plain), (2, compact)] {
            let region = [words.clone(), vec![u32::MAX; rng.usize(..3)]].concat();
            let image = AnyImage::open(bytemuck::cast_slice(&region)).unwrap();
            assert_eq!(image.bytes().len(), 4 * words.len());
            assert_eq!(
                (image.version(), Image::open(image.bytes()).is_ok()),
                (version, version == 1)
            );
            assert_is_index_of(image.index(), &case);
            assert_is_index_of(image.index().as_dynamic(), &case);
        }
        assert_eq!(case.answers_of(owned.index().to_any_width()), case.simulated());
    }
}

/// Many skips close together make the buckets narrow, and a long ring then makes one long gap.
#[test]
fn a_gap_between_skips_may_be_longer_than_a_bucket() {
    let (spokes, ring) = (200, 3000);
    let hubs = (1..=spokes)
        .map(|hub| vec![spokes + hub, if hub < spokes { hub + 1 } else { 2 * spokes + 1 }]);
    let ends = (1..=spokes).map(|hub| vec![hub, spokes + hub]);
    let last = 2 * spokes + ring;
    let way_round =
        (2 * spokes + 1..=last).map(|room| vec![if room < last { room + 1 } else { 1 }]);
    let mut map = Map::maze(hubs.chain(ends).chain(way_round).collect());
    map.lists[last as usize - 1].insert(0, last);
    let (owned, mut arena) = (map.index(), Vec::new());
    let image = AnyImage::open(AnyImage::pack_compact(owned.index(), &mut arena).unwrap()).unwrap();
    let (maze, walk) =
        (image.index().as_maze().unwrap(), farwalk_tests::simulate::Walk::of_maze(&map));
    assert!(walk.telling_steps().all(|steps| maze.room_after(steps) == walk.after(steps)));
    assert!(maze.trail(0).take(walk.places.len()).eq(walk.places));
}

#[test]
fn days_and_times_past_32_bits_are_kept() {
    let (period, cities) = (1 << 17, 70_001);
    let ring = (1..=cities).map(|city| vec![city % cities + 1; if city == 1 { period } else { 1 }]);
    let list = |room: u32| [room + 1, room - 1].into_iter().filter(|to| (1..=cities).contains(to));
    let path = (1..=cities).map(|room| list(room).collect());
    for map in [Map::portals(ring.collect()), Map::maze(path.collect())] {
        let (owned, mut arena) = (map.index(), Vec::new());
        let image =
            AnyImage::open(AnyImage::pack_compact(owned.index(), &mut arena).unwrap()).unwrap();
        let case = random::queries(&mut fastrand::Rng::with_seed(0), map, 20_000);
        assert!(case.answers_of(image.index()) == case.answers_of(owned.index()));
    }
}

#[test]
fn each_fault_has_its_own_error_and_every_flipped_bit_is_found() {
    for ((_, _, bytes), most_bits) in GOLDEN.into_iter().zip([32, 64]) {
        let words: &[u32] = bytemuck::cast_slice(bytes);
        let with = |place: usize, word| {
            fault_of(&[&words[..place], &[word], &words[place + 1..]].concat(), bytes.len())
        };
        assert_eq!(with(2, 3), Some(ImageError::NewerVersion { found: 3, supported: 2 }));
        assert_eq!([with(10, 0), with(10, most_bits + 1)], [Some(ImageError::BadHeader); 2]);
        for len in 0..bytes.len() {
            let needed = [40, 44, bytes.len()].into_iter().find(|&needed| len < needed).unwrap();
            let cut = ImageError::Cut { needed_bytes: needed as u64, available_bytes: len as u64 };
            assert_eq!(fault_of(words, len), Some(cut));
        }
        for bit in 0..8 * bytes.len() {
            assert!(with(bit / 32, words[bit / 32] ^ 1 << (bit % 32)).is_some(), "bit {bit}");
        }
        let mut region = [0_u32; 64];
        let odd = &mut bytemuck::cast_slice_mut(&mut region)[1..=bytes.len()];
        odd.copy_from_slice(bytes);
        assert_eq!(AnyImage::open(odd).err(), Some(ImageError::Misaligned));
    }
}

#[test]
fn packing_needs_exactly_the_length_of_the_image_whatever_that_held() {
    let (kind, name, bytes) = GOLDEN[0];
    let (owned, mut arena) =
        (Map::parse(kind, &sample(name).0).index(), vec![u32::MAX; bytes.len() / 4]);
    assert_eq!(AnyImage::pack_compact(owned.index(), &mut arena[..]), Ok(bytes));
    let refused = AnyImage::pack_compact(owned.index(), &mut arena[1..]);
    assert!(matches!(refused, Err(Error::ArenaTooSmall { .. })));
}
