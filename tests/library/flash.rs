//! Images in flash that is not mapped.

use farwalk_core::{FlashError, FlashImage, ImageError, Index, Side, Storage, Tally};
use farwalk_tests::rom::Rom;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, compact_image_of, image_of, random};

use crate::{compact, questions};

fn bytes_of(map: &Map, is_compact: bool) -> Vec<u8> {
    let owned = map.index();
    let words = if is_compact { compact_image_of(owned.index()) } else { image_of(owned.index()) };
    bytemuck::cast_slice(&words).to_vec()
}

fn assert_answers_from_any_address<const UNIT: usize>() {
    for mut rng in random::seeds(0..60) {
        let (case, is_compact, start) =
            (random::case(&mut rng, 150, 10), rng.bool(), rng.usize(..300));
        let bytes = bytes_of(&case.map, is_compact);
        let mut chip = Rom::<UNIT>::new(&[&vec![0xff; start], &bytes[..]].concat());
        let mut image = FlashImage::open(&mut chip, start as u32..u32::MAX).unwrap();
        let (found, map) = (image.found().unwrap(), &case.map);
        assert_eq!((found.kind, found.places, found.links), (map.kind, map.places(), map.links()));
        assert_eq!(
            (found.version, found.id),
            (1 + u32::from(is_compact), crc32fast::hash(&bytes[16..]))
        );
        assert_eq!(
            (found.side, found.start, found.len),
            (Side::Front, start as u32, bytes.len() as u32)
        );

        image.with_index(|index| compact::assert_is_index_of(index, &case)).unwrap();
        image.with_index(|index| questions::assert_as_simulated(index, &case, &mut rng)).unwrap();
        assert!(UNIT > 256 || chip.longest_read <= 256);
    }
}

#[test]
fn both_formats_answer_from_any_address_with_any_read_size() {
    assert_answers_from_any_address::<1>();
    assert_answers_from_any_address::<3>();
    assert_answers_from_any_address::<64>();
    assert_answers_from_any_address::<256>();
    assert_answers_from_any_address::<512>();
}

#[test]
fn a_failure_of_any_read_is_an_error_and_never_an_answer() {
    for mut rng in random::seeds(0..40) {
        let case = random::case(&mut rng, 40, 4);
        let (bytes, watched) =
            (bytes_of(&case.map, rng.bool()), random::places(&mut rng, &case.map));
        let trip = case.trips[0];
        let right = Walk::of_trip(&case.map, trip).arrival(&watched, trip.moves, 1);
        for failing_read in 0.. {
            let mut chip = Rom::<4> { failing_read: Some(failing_read), ..Rom::new(&bytes) };
            let mut image = FlashImage::new(&mut chip, 0..9999);
            while image.step(20).is_pending() {}
            if let Err(error) = image.found() {
                assert_eq!(
                    (error, image.with_index(|_| ())),
                    (FlashError::Read, Err(FlashError::Read))
                );
                continue;
            }
            assert_eq!(
                retry(|| image.with_index(|index| case.answers_of(index))),
                case.simulated()
            );

            let mut tally = Tally::new(Vec::new());
            retry(|| image.with_index(|index| tally.watch(&index, watched.clone()))).unwrap();
            while retry(|| image.with_index(|index| tally.step(&index, 500))).unwrap().is_pending()
            {
            }
            let query = case.map.query(trip);
            assert_eq!(retry(|| image.with_index(|index| tally.until(&index, query))), Ok(right));
            if chip.reads <= failing_read {
                break;
            }
        }
    }
}

/// For a chip that fails once.
fn retry<T>(mut ask: impl FnMut() -> Result<T, FlashError>) -> T {
    ask().unwrap_or_else(|error| {
        assert_eq!(error, FlashError::Read);
        ask().unwrap()
    })
}

#[test]
fn no_index_is_lent_before_the_last_step() {
    let bytes = bytes_of(&Map::maze(vec![vec![1; 50]]), false);
    let (mut image, mut steps) = (FlashImage::new(Rom::<1>::new(&bytes), 0..9999), 1);
    while image.step(10).is_pending() {
        assert_eq!(image.with_index(|_| ()), Err(FlashError::Searching));
        steps += 1;
    }
    // One finds the image, and one reads its header.
    assert_eq!(steps, 2 + (bytes.len() - 16).div_ceil(40));
    assert_eq!(image.with_index(|index| index.links()), Ok(50));
}

#[test]
fn a_tally_that_reads_through_a_driver_does_a_tenth_of_the_work_in_a_step() {
    fn steps(index: Index<'_, impl Storage>, budget: u32) -> usize {
        let mut tally = Tally::new(Vec::new());
        tally.watch(&index, [1]).unwrap();
        (0..).take_while(|_| tally.step(&index, budget).unwrap().is_pending()).count()
    }
    let map = Map::maze(vec![vec![1; 500]]);
    let mut image = FlashImage::open(Rom::<1>::new(&bytes_of(&map, false)), 0..9999).unwrap();
    assert_eq!(image.with_index(|index| steps(index, 100)), Ok(steps(map.index().index(), 10)));
}

#[test]
fn each_fault_has_its_own_error_and_every_flipped_bit_is_found() {
    let bytes = bytes_of(&Map::maze(vec![vec![1]]), true);
    let fault_of = |bytes: &[u8], region| FlashImage::open(Rom::<1>::new(bytes), region).err();
    let len = bytes.len() as u32;
    for (region, needed, available) in
        [(0..len - 1, len, len - 1), (0..41, 44, 41), (0..5, 40, 5), (len..9999, 40, 0)]
    {
        let cut =
            ImageError::Cut { needed_bytes: needed.into(), available_bytes: available.into() };
        assert_eq!(fault_of(&bytes, region), Some(cut.into()));
    }
    assert_eq!(fault_of(&[0xff; 99], 0..99), Some(ImageError::Erased.into()));
    assert_eq!(fault_of(&[7; 99], 0..99), Some(ImageError::WrongLabel.into()));
    for bit in 0..8 * bytes.len() {
        let mut bytes = bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(fault_of(&bytes, 0..len), Some(FlashError::Image(_))), "bit {bit}");
    }
}
