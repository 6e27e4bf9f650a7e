//! Images in flash that is not mapped.

use farwalk_core::embedded_storage::nor_flash::NorFlashErrorKind;
use farwalk_core::{Checksum, Error, FlashError, FlashImage, ImageError, Kind, Queries, Tally};
use farwalk_tests::rom::Rom;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, compact_image_of, image_of, random};

use crate::{compact, questions};

const FAILED: FlashError<NorFlashErrorKind> = FlashError::Read(NorFlashErrorKind::Other);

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
        let image = FlashImage::open(&mut chip, start as u32..u32::MAX).unwrap();
        assert_eq!(
            (image.kind(), image.places(), image.links()),
            (case.map.kind, case.map.places(), case.map.links())
        );
        assert_eq!(
            (image.version(), image.size_in_bytes()),
            (1 + u32::from(is_compact), bytes.len())
        );
        assert_eq!(
            (image.verify(&mut chip), image.checksum()),
            (Ok(()), crc32fast::hash(&bytes[16..]))
        );

        let answers = case.ask(|queries, answers| image.answer(&mut chip, queries, answers));
        assert_eq!(answers, Ok(case.simulated()));
        image.with_index(&mut chip, |index| compact::assert_is_index_of(index, &case)).unwrap();
        image
            .with_index(&mut chip, |index| questions::assert_as_simulated(index, &case, &mut rng))
            .unwrap();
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
            // Whatever fails is tried again, and the chip then works.
            let mut chip = Rom::<4> { failing_read: Some(failing_read), ..Rom::new(&bytes) };
            let mut failures = 0;
            let mut succeeded = |error: Option<_>| {
                failures +=
                    usize::from(error.inspect(|&error| assert_eq!(error, FAILED)).is_some());
                error.is_none()
            };
            while !succeeded(FlashImage::open(&mut chip, 0..9999).err()) {}
            let image = FlashImage::open(&mut Rom::<4>::new(&bytes), 0..9999).unwrap();

            let mut checksum = Checksum::new();
            while let step = image.verify_step(&mut chip, &mut checksum, 20)
                && !(succeeded(step.err()) && step.unwrap().is_done())
            {}

            let answers = case.ask(|queries, answers| {
                while !succeeded(image.answer(&mut chip, queries, answers).err()) {
                    assert_eq!(answers, [0; 4]);
                }
                Ok::<_, ()>(())
            });
            assert_eq!(answers, Ok(case.simulated()));

            let mut tally = Tally::new(Vec::new());
            image
                .with_index(&mut chip, |index| tally.watch(&index, watched.clone()))
                .unwrap()
                .unwrap();
            while let step = image.with_index(&mut chip, |index| tally.step(&index, 50))
                && !(succeeded(step.err()) && step.unwrap().unwrap().is_done())
            {}
            let until =
                image.with_index(&mut chip, |index| tally.until(&index, case.map.query(trip)));
            assert!(!succeeded(until.err()) || until == Ok(Ok(right)));

            assert_eq!(failures, usize::from(failing_read < chip.reads));
            if failures == 0 {
                break;
            }
        }
    }
}

#[test]
fn each_fault_has_its_own_error() {
    let bytes = bytes_of(&Map::maze(vec![vec![1]]), true);
    let (mut chip, len) = (Rom::<1>::new(&bytes), bytes.len() as u32);
    for (region, needed_bytes, available_bytes) in
        [(0..len - 1, len, len - 1), (0..41, 44, 41), (len..9999, 40, 0)]
    {
        let cut = ImageError::Cut {
            needed_bytes: needed_bytes.into(),
            available_bytes: available_bytes.into(),
        };
        assert_eq!(FlashImage::open(&mut chip, region).err(), Some(cut.into()));
    }
    assert_eq!(
        FlashImage::open(&mut Rom::<1>::new(&[0xff; 99]), 0..99).err(),
        Some(ImageError::Erased.into())
    );

    let image = FlashImage::open(&mut chip, 0..len).unwrap();
    let refused = image.answer(&mut chip, Queries::Portals(&[]), &mut []).unwrap_err();
    assert_eq!(refused, FlashError::Refused(Error::WrongKind { held: Kind::Maze }));
    assert_eq!(std::error::Error::source(&refused).unwrap().to_string(), refused.to_string());
    chip.bytes[45] ^= 1;
    assert!(matches!(image.verify(&mut chip), Err(FlashError::Image(ImageError::Damaged { .. }))));
    assert_eq!(FAILED.to_string(), "cannot read the flash: Other");
}
