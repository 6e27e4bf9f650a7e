//! Images: their bytes, and every way in which they fail to open.

use farwalk_core::{Image, ImageError, Kind, include_image};
use farwalk_tests::{Map, image_of, random, sample};

/// These files never change: every later release must open them.
const GOLDEN: [(Kind, &str, &[u8]); 2] = [
    (Kind::Maze, "maze-1", include_image!("../golden/maze-v1.image")),
    (Kind::Portals, "portals-2", include_image!("../golden/portals-v1.image")),
];
const MAZE: &[u8] = GOLDEN[0].2;

/// Opens an aligned copy.
fn fault_of(bytes: &[u8]) -> Option<ImageError> {
    let mut words = vec![0_u32; bytes.len().div_ceil(4)];
    let aligned = &mut bytemuck::cast_slice_mut(&mut words)[..bytes.len()];
    aligned.copy_from_slice(bytes);
    let fault = Image::open(aligned).err();
    let in_steps = Image::open_in_steps(aligned).and_then(|mut opening| opening.step(u32::MAX));
    assert_eq!(in_steps.err(), fault);
    let unchecked = fault.filter(|fault| !matches!(fault, ImageError::Damaged { .. }));
    assert_eq!(Image::open_unchecked(aligned).err(), unchecked);
    fault
}

#[test]
fn version_1_images_open_and_are_what_pack_writes() {
    for (kind, name, bytes) in GOLDEN {
        let (image, map) = (Image::open(bytes).unwrap(), Map::parse(kind, &sample(name).0));
        assert_eq!((image.version(), image.bytes()), (1, bytes));
        let (portals, maze) = (image.index().as_portals(), image.index().as_maze());
        assert_eq!(
            (portals.is_some(), maze.is_some()),
            (kind == Kind::Portals, kind == Kind::Maze)
        );
        assert_eq!(image.id(), crc32fast::hash(&bytes[16..]));
        assert_eq!(bytemuck::cast_slice::<_, u8>(&image_of(map.index().index())), bytes);
        let case = random::queries(&mut fastrand::Rng::with_seed(0), map, 2000);
        assert_eq!(case.answers_of(image.index()), case.simulated());
    }
}

#[test]
fn an_image_answers_in_place_from_a_longer_region() {
    for mut rng in random::seeds(0..300) {
        let case = random::case(&mut rng, 100, 50);
        let mut region = image_of(case.map.index().index());
        region.extend([u32::MAX; 5]);
        let image = Image::open(bytemuck::cast_slice(&region)).unwrap();
        assert_eq!(case.answers_of(image.index()), case.simulated());
        assert_eq!(Image::pack(image.index()).1.as_ptr(), region[10..].as_ptr().cast());
    }
}

/// A directory that began its searches too early would give the same answers, but other bytes.
#[test]
fn a_maze_image_has_the_directory_that_the_format_gives() {
    for mut rng in random::seeds(0..300) {
        let image = image_of(random::maze(&mut rng, 100).index().index());
        let [exits, skips, settles_after] = [6, 7, 8].map(|word| image[word] as usize);
        let (records, directory) = image[10 + exits..].split_at(2 * skips);
        let times: Vec<usize> = records.iter().step_by(2).map(|&time| time as usize).collect();
        let bits = usize::BITS - (settles_after / (skips / 4 + 1)).leading_zeros();
        let last_skip = |entry: usize| times.partition_point(|&time| time <= entry << bits) - 1;
        let right = (0..(settles_after >> bits) + 2).map(|entry| last_skip(entry) as u32);
        assert_eq!(directory, right.collect::<Vec<_>>());
    }
}

#[test]
fn debug_output_gives_sizes_and_no_tables() {
    let [maze, portals] = GOLDEN.map(|(.., bytes)| Image::open(bytes).unwrap().index());
    assert_eq!(format!("{maze:?}"), "Maze(Maze { rooms: 5, exits: 8, .. })");
    assert_eq!(format!("{portals:?}"), "Portals(Portals { cities: 5, slots: 14, .. })");
}

#[test]
fn each_fault_has_its_own_error() {
    let with = |offset: usize, word: u32| {
        fault_of(&[&MAZE[..offset], &word.to_le_bytes(), &MAZE[offset + 4..]].concat())
    };
    assert_eq!(fault_of(&[0xff; 64]), Some(ImageError::Erased));
    assert_eq!(fault_of(&[0; 64]), Some(ImageError::Erased));
    assert_eq!(fault_of(b"5 6\n"), Some(ImageError::WrongLabel));
    assert_eq!(with(4, 0), Some(ImageError::WrongLabel));
    assert_eq!(with(8, 2), Some(ImageError::NewerVersion { found: 2, supported: 1 }));
    for (offset, word) in [(8, 0), (16, 2), (20, 0), (20, 9), (24, u32::MAX)] {
        assert_eq!(with(offset, word), Some(ImageError::BadHeader));
    }
    assert!(matches!(with(40, 0), Some(ImageError::Damaged { .. })));

    for len in 0..MAZE.len() {
        let needed_bytes = if len < 40 { 40 } else { MAZE.len() as u64 };
        let cut = ImageError::Cut { needed_bytes, available_bytes: len as u64 };
        assert_eq!(fault_of(&MAZE[..len]), Some(cut));
    }
    let mut words = [0_u32; 64];
    let odd = &mut bytemuck::cast_slice_mut(&mut words)[1..=MAZE.len()];
    odd.copy_from_slice(MAZE);
    assert_eq!(Image::open(odd).err(), Some(ImageError::Misaligned));
}

#[test]
fn every_flipped_bit_is_found() {
    for (_, _, bytes) in GOLDEN {
        for bit in 0..8 * bytes.len() {
            let mut bytes = bytes.to_vec();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(fault_of(&bytes).is_some(), "bit {bit}");
        }
    }
}
