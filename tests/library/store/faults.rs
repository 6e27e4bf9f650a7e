//! Flash that flips bits, ignores changes, or fails to read.

use farwalk_core::embedded_storage::nor_flash::NorFlash;
use farwalk_core::{FlashError, FlashImage, IfFull, ImageError, Side};
use farwalk_tests::line::{Chip, Quirk};

use super::{Sample, served, starts, update, upload};

#[test]
fn a_flipped_bit_brings_the_old_image_back_only_with_a_report() {
    let new = Sample::ring(1);
    for (chip, old) in starts() {
        let mut store = chip.store();
        upload(&mut store, &new.bytes, IfFull::Refuse).unwrap();
        // The claim and its mark, so that both images are whole.
        assert!(store.commit().unwrap().is_pending() && store.commit().unwrap().is_pending());

        let mut reports = 0;
        for bit in 0..8 * 640 {
            chip.cells().bytes[bit / 8] ^= 1 << (bit % 8);
            let found = FlashImage::open(chip.clone(), 0..640).unwrap().found().unwrap();
            assert_eq!(found.id, if found.fallback.is_some() { old.id } else { new.id }, "{bit}");
            reports += usize::from(found.fallback.is_some());
            chip.cells().bytes[bit / 8] ^= 1 << (bit % 8);
        }
        assert_eq!(reports, 8 * (new.bytes.len() + 24), "each bit of the image and of its claim");
    }
}

#[test]
fn the_only_image_is_said_to_be_damaged_if_its_claim_is() {
    let [(front, _), (back, _), ..] = starts();
    for (chip, byte) in [(front, 10), (back, 630)] {
        chip.cells().bytes[byte] ^= 4;
        let fault = FlashImage::open(chip, 0..640).unwrap_err();
        assert!(matches!(fault, FlashError::Image(ImageError::Damaged { .. })), "{fault}");
    }
}

#[test]
fn an_image_that_was_never_committed_is_the_last_resort_and_no_fallback() {
    let (new, other) = (Sample::ring(1), Sample::ring(2));
    for (chip, old) in starts() {
        let mut store = chip.store();
        upload(&mut store, &new.bytes, IfFull::Refuse).unwrap();
        assert!(store.commit().unwrap().is_pending());
        old.assert_served_by(&mut chip.store());
        chip.cells().bytes[store.found().unwrap().start as usize + 50] ^= 1;
        let found = FlashImage::open(chip.clone(), 0..640).unwrap().found().unwrap();
        assert_eq!((found.id, found.fallback), (new.id, None));

        // A claim leads only to its own image.
        chip.cells().bytes[found.start as usize..][..64].copy_from_slice(&other.bytes);
        assert_eq!(served(&mut chip.store()), None);
    }
}

#[test]
fn flash_that_cannot_be_read_where_it_is_erased_needs_overwrite_only_once() {
    let chip = Chip::<4, 16, 64>::new(640, 0);
    chip.clone().erase(0, 640).unwrap();
    chip.cells().quirk = Quirk::ErasedIsUnreadable;
    assert_eq!(FlashImage::open(chip.clone(), 0..640).err(), Some(FlashError::Read));

    // A store cannot tell this from a fault that hides an image, so the first one must overwrite.
    let first = Sample::ring(4);
    let refusal = update(&mut chip.store(), &first.bytes, IfFull::Refuse).unwrap_err();
    assert_eq!((refusal, chip.cells().changes()), (FlashError::Read, 1));
    assert!(refusal.to_string().contains("IfFull::Overwrite"));
    update(&mut chip.store(), &first.bytes, IfFull::Overwrite).unwrap();
    for new in [1, 2, 3].map(Sample::ring) {
        update(&mut chip.store(), &new.bytes, IfFull::Refuse).unwrap();
        new.assert_served_by(&mut chip.store());
    }
}

#[test]
fn a_store_fails_if_a_protected_sector_keeps_a_boot_from_finding_it() {
    let new = Sample::ring(30);
    for (chip, old) in starts() {
        let mut refusals = 0;
        for (sector, takes_writes) in (0..10).flat_map(|sector| [(sector, false), (sector, true)]) {
            let chip = chip.copy();
            chip.cells().protected = 64 * sector..64 * (sector + 1);
            chip.cells().protected_takes_writes = takes_writes;
            let mut store = chip.store();
            let outcome = update(&mut store, &new.bytes, IfFull::Overwrite);
            let in_place = served(&mut chip.store());
            assert_eq!(served(&mut store), in_place);
            if outcome.is_ok() {
                new.assert_served_by(&mut chip.store());
            } else {
                assert_eq!(outcome, Err(FlashError::NotKept));
                assert!(in_place.is_none_or(|id| id == old.id));
                refusals += 1;
            }
        }
        assert!(refusals >= 4, "{refusals}");
    }
    // All of the new image is kept, but the programmed one cannot be erased, and comes first.
    let [_, _, (chip, old), ..] = starts();
    chip.cells().protected = 0..64;
    assert_eq!(update(&mut chip.store(), &new.bytes, IfFull::Refuse), Err(FlashError::NotKept));
    old.assert_served_by(&mut chip.store());
}

#[test]
fn a_fault_on_the_spare_side_does_not_interrupt_the_answers() {
    for (chip, old) in starts() {
        let mut store = chip.store();
        let changes = chip.cells().changes();
        chip.cells().tear_at = Some(changes);
        chip.cells().stays_off = false;
        assert_eq!(upload(&mut store, &old.bytes[..99], IfFull::Refuse), Err(FlashError::Erase));
        assert_eq!(store.with_index(|index| old.case.answers_of(index)), Ok(old.answers));
    }
}

#[test]
fn a_failed_read_is_an_error_and_never_an_answer_or_a_loss() {
    let next = Sample::ring(3);
    for (chip, sample) in starts().into_iter().take(4) {
        let (whole, mut unreadable) = (chip.copy(), 0);
        sample.assert_served_by(&mut whole.store());
        let reads = whole.cells().reads;
        for read in 0..reads {
            let chip = chip.copy();
            chip.cells().failing_read = Some(read);
            let mut store = chip.store();
            if served(&mut store).is_some() {
                let answers = store.with_index(|index| sample.case.answers_of(index));
                assert!(answers == Err(FlashError::Read) || answers == Ok(sample.answers.clone()));
                sample.assert_served_by(&mut store);
                continue;
            }
            assert_eq!(store.found(), Err(FlashError::Read));
            unreadable += 1;
            if read % 2 == 0 {
                assert_eq!(update(&mut store, &next.bytes, IfFull::Refuse), Err(FlashError::Read));
                assert_eq!(chip.cells().changes(), 0);
                sample.assert_served_by(&mut store);
            } else {
                update(&mut store, &next.bytes, IfFull::Overwrite).unwrap();
                next.assert_served_by(&mut chip.store());
            }
        }
        assert!(unreadable >= 2);
    }
}

#[test]
fn a_failed_read_brings_an_older_image_back_only_with_a_report() {
    let ([.., (chip, front)], mut reports) = (starts(), 0);
    for read in 0..20 {
        let chip = chip.copy();
        chip.cells().failing_read = Some(read);
        let found = FlashImage::open(chip, 0..640).unwrap().found().unwrap();
        if found.id != front.id {
            assert_eq!((found.side, found.fallback), (Side::Back, Some(FlashError::Read)));
            reports += 1;
        }
    }
    assert_eq!(reports, 3, "the header, and two pieces of the rest");
}

#[test]
fn a_mark_that_cannot_be_read_brings_an_older_image_back_only_with_a_report() {
    // A stored image whose commit has written one mark, so that the older image is whole too.
    let new = Sample::ring(1);
    let [(committed, _), (programmed, _), ..] = starts();
    let mut store = committed.store();
    upload(&mut store, &new.bytes, IfFull::Refuse).unwrap();
    assert!(store.commit().unwrap().is_pending() && store.commit().unwrap().is_pending());
    // An image that a debug probe has put before a stored one.
    programmed.program(0, &new.bytes);

    // The bursts hit both tries at both of the back's marks, or at its second mark alone.
    for (chip, first_read, burst_len) in [(committed, 4, 4), (programmed, 3, 2)] {
        new.assert_served_by(&mut chip.store());
        let chip = chip.copy();
        chip.cells().failing_read = Some(first_read);
        chip.cells().burst_len = burst_len;
        let found = FlashImage::open(chip, 0..640).unwrap().found().unwrap();
        assert_ne!(found.id, new.id);
        assert_eq!(found.fallback, Some(FlashError::Read));
    }
}

#[test]
fn after_a_failed_read_in_an_update_it_serves_what_a_reset_would_find() {
    let new = Sample::ring(9);
    for (chip, old) in starts() {
        let mut failures = 0;
        for read in 0..20 {
            let chip = chip.copy();
            let mut store = chip.store();
            served(&mut store);
            let reads = chip.cells().reads;
            chip.cells().failing_read = Some(reads + read);
            let outcome = update(&mut store, &new.bytes, IfFull::Refuse);
            chip.cells().failing_read = None;
            assert!(matches!(outcome, Ok(()) | Err(FlashError::Read)), "{outcome:?}");
            failures += u32::from(outcome.is_err());
            // A failure of the first read, by which `begin` looks at the old image, does no harm.
            // The image is read back in three pieces and verified in three, and then its claim.
            let right = if (1..8).contains(&read) { &old } else { &new };
            right.assert_served_by(&mut store);
            right.assert_served_by(&mut chip.store());
        }
        assert_eq!(failures, 9);
    }
}
