//! The calls of an update, in and out of their order.

use std::collections::HashSet;
use std::error::Error;

use farwalk_core::{FlashError, FlashImage, IfFull, ImageError, Progress};
use farwalk_tests::line::Chip;

use super::{Sample, Small, served, starts, update, upload};

#[test]
fn firmware_sees_the_new_index_beside_the_old_and_may_refuse_it() {
    let new = Sample::ring(9);
    for (chip, old) in starts() {
        let mut store = chip.store();
        upload(&mut store, &new.bytes, IfFull::Refuse).unwrap();
        assert_eq!(store.with_new_index(|index| new.case.answers_of(index)).unwrap(), new.answers);
        old.assert_served_by(&mut store);

        let changes = chip.cells().changes();
        assert_eq!([store.refuse(), store.refuse()], [Ok(()), Err(FlashError::Refused)]);
        assert_eq!([store.verify(1), store.commit()], [Err(FlashError::Refused); 2]);
        assert_eq!(store.with_new_index(|_| ()), Err(FlashError::Refused));
        assert_eq!(chip.cells().changes(), changes);
        old.assert_served_by(&mut store);
        old.assert_served_by(&mut chip.store());

        // Not even the loss of the old image brings the refused one out.
        chip.cells().bytes[store.found().unwrap().start as usize + 50] ^= 1;
        assert_eq!(served(&mut chip.store()), None);
    }
}

#[test]
fn finish_asks_once_and_commits_only_after_a_yes() {
    let new = Sample::ring(9);
    for ((chip, old), is_wanted) in starts().into_iter().zip([true, false].into_iter().cycle()) {
        let mut store = chip.store();
        served(&mut store);
        store.begin(new.bytes.len() as u32, IfFull::Refuse).unwrap();
        while store.write(0, &new.bytes).unwrap().is_pending() {}
        let mut asked = Vec::new();
        let mut step = || {
            store.finish(5, |index| {
                asked.push(index.id());
                is_wanted
            })
        };
        while step() == Ok(Progress::Pending) {}
        assert_eq!(step(), if is_wanted { Ok(Progress::Done) } else { Err(FlashError::Refused) });
        assert_eq!(asked, [new.id]);
        if is_wanted { &new } else { &old }.assert_served_by(&mut chip.store());
    }
}

#[test]
fn it_says_how_many_bytes_have_arrived_unless_the_update_is_dead() {
    let new = Sample::ring(11);
    let mut store = Small::new(640, 0).store();
    served(&mut store);
    assert_eq!(store.received(), Err(FlashError::OutOfTurn));
    store.begin(100, IfFull::Refuse).unwrap();
    while store.write(0, &new.bytes[..45]).unwrap().is_pending() {
        assert_eq!(store.received(), Ok(0));
    }
    assert!(store.write(50, &new.bytes[50..]).is_err());
    assert_eq!(store.received(), Ok(45));
    while store.write(40, &new.bytes[40..]).unwrap().is_pending() {}
    assert_eq!(store.received(), Ok(100));
    store.refuse().unwrap();
    assert_eq!(store.received(), Err(FlashError::Refused));
}

#[test]
fn each_call_makes_one_erase_at_most_and_any_may_be_the_last() {
    let new = Sample::ring(20);
    for (chip, old) in starts() {
        let mut store = chip.store();
        served(&mut store);
        store.begin(new.bytes.len() as u32, IfFull::Refuse).unwrap();
        loop {
            let erases = chip.cells().erases;
            let progress = store.write(0, &new.bytes).unwrap();
            assert_eq!(chip.cells().erases - erases, usize::from(progress.is_pending()));
            old.assert_served_by(&mut chip.store());
            if progress.is_done() {
                break;
            }
        }
        while store.verify(1).unwrap().is_pending() {}
        for (call, sample) in (1..).zip([&old, &new, &new, &new]) {
            let changes = chip.cells().changes();
            assert_eq!(store.commit().unwrap().is_done(), call == 4);
            assert_eq!(chip.cells().changes(), changes + 1);
            assert_eq!(store.refuse(), Err(FlashError::OutOfTurn));
            sample.assert_served_by(&mut store);
            sample.assert_served_by(&mut chip.store());
        }
    }
}

#[test]
fn an_image_may_come_in_one_piece_where_the_marks_have_sectors_of_their_own() {
    let chip = Chip::<4, 4, 4>::new(400, 0);
    for new in [1, 2].map(Sample::ring) {
        let mut store = chip.store();
        served(&mut store);
        store.begin(new.bytes.len() as u32, IfFull::Refuse).unwrap();
        while store.write(0, &new.bytes).unwrap().is_pending() {}
        while store.verify(100).unwrap().is_pending() {}
        while store.commit().unwrap().is_pending() {}
        new.assert_served_by(&mut chip.store());
    }
}

#[test]
fn a_call_out_of_turn_is_refused_and_a_repeated_one_does_nothing() {
    let (chip, new) = (Small::new(640, 0), Sample::ring(11));
    let (mut store, bytes) = (chip.store(), &new.bytes);
    assert_eq!(format!("{store:?}"), "Store(Err(Searching))");
    let calls = [store.write(0, bytes), store.verify(1), store.commit()];
    assert_eq!(calls, [Err(FlashError::OutOfTurn); 3]);
    assert_eq!(store.begin(100, IfFull::Overwrite), Err(FlashError::Searching));

    assert_eq!(served(&mut store), None);
    assert!(matches!(store.begin(0, IfFull::Refuse), Err(FlashError::Image(_))));
    store.begin(100, IfFull::Refuse).unwrap();
    while store.write(0, &bytes[..30]).unwrap().is_pending() {}
    let missing = Err(FlashError::OutOfOrder { received: 30 });
    assert_eq!([store.write(31, &bytes[31..]), store.verify(1)], [missing; 2]);
    assert_eq!(store.write(30, &[0; 71]), Err(FlashError::PastEnd));
    while store.write(10, &bytes[10..]).unwrap().is_pending() {}
    assert_eq!(store.verify(1), Ok(Progress::Pending));
    assert_eq!(store.commit(), Err(FlashError::OutOfTurn));
    assert_eq!(store.with_new_index(|_| ()), Err(FlashError::OutOfTurn));
    while store.verify(1).unwrap().is_pending() {}
    while store.commit().unwrap().is_pending() {}

    let changes = chip.cells().changes();
    assert_eq!([store.verify(1), store.commit()], [Ok(Progress::Done); 2]);
    assert_eq!(store.flash_mut().cells().changes(), changes);
    new.assert_served_by(&mut store);

    // The success of one update must not pass for that of the next.
    let refusal = store.begin(9999, IfFull::Refuse).unwrap_err();
    assert_eq!([store.write(0, bytes), store.verify(1), store.commit()], [Err(refusal); 3]);
    update(&mut store, bytes, IfFull::Refuse).unwrap();
}

#[test]
fn an_update_whose_begin_is_lost_fails_however_far_the_last_one_came() {
    let [old, last] = [10, 11].map(Sample::ring);
    let (chip, len) = (Small::new(640, 0), last.bytes.len());
    // The last update stops after some of its bytes, or after some calls of its commit.
    let stops = [20, 32, 70].map(|sent| (sent, 0)).into_iter().chain((0..=4).map(|n| (len, n)));
    for (sent, commits) in stops {
        // The first byte, the last, and one at the edge of what is written and what is buffered.
        for changed in [0, sent - 1, (sent - 1) / 32 * 32] {
            let mut store = chip.store();
            update(&mut store, &old.bytes, IfFull::Refuse).unwrap();
            store.begin(len as u32, IfFull::Refuse).unwrap();
            while store.write(0, &last.bytes[..sent]).unwrap().is_pending() {}
            while store.verify(100) == Ok(Progress::Pending) {}
            for _ in 0..commits {
                assert_eq!(store.write(0, &last.bytes), Ok(Progress::Done));
                store.commit().map(drop).unwrap();
            }
            let (mut new, changes) = (last.bytes.clone(), chip.cells().changes());
            for offset in (0..sent).filter(|_| commits < 4) {
                assert_eq!(store.write(offset as u32, &new[offset..sent]), Ok(Progress::Done));
            }
            // Once an update is done, even its own bytes are another's.
            new[changed] ^= u8::from(commits < 4);
            let calls = [store.write(0, &new), store.verify(100), store.commit()];
            assert_eq!(calls, [Err(FlashError::OutOfTurn); 3], "{sent} {commits} {changed}");
            assert_eq!(store.with_new_index(|_| ()), Err(FlashError::OutOfTurn));
            assert_eq!(chip.cells().changes(), changes);
            let left = if commits < 2 { &old } else { &last };
            left.assert_served_by(&mut store);
            left.assert_served_by(&mut chip.store());
        }
    }
}

#[test]
fn opening_a_stores_flash_again_finds_later_damage_and_no_older_image() {
    let [_, (chip, _), ..] = starts();
    let mut store = chip.store();
    let id = served(&mut store).unwrap();
    assert_eq!(FlashImage::open(store.flash_mut(), 0..640).unwrap().found().unwrap().id, id);
    chip.cells().bytes[store.found().unwrap().start as usize + 60] ^= 1;
    let fault = FlashImage::open(store.flash_mut(), 0..640).err();
    assert!(matches!(fault, Some(FlashError::Image(ImageError::Damaged { .. }))), "{fault:?}");
}

#[test]
fn each_error_has_words_of_its_own() {
    use FlashError::*;
    let image = Image(ImageError::Erased);
    let errors = [
        [image, Read, Write, Erase, NotKept, Gone, Searching],
        [Geometry, PastEnd, OutOfTurn, Refused, OutOfOrder { received: 7 }, Read, Read],
    ];
    let words: HashSet<_> = errors.as_flattened().iter().map(FlashError::to_string).collect();
    assert_eq!(words.len(), 12);
    assert_eq!(image.source().unwrap().to_string(), image.to_string());
    assert_eq!(
        WouldOverwrite { needed_bytes: 9, free_bytes: 8 }.to_string(),
        "the image has 9 bytes, but only 8 are free beside the present one",
    );
}
