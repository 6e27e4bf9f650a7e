//! The power fails at every write and erase of long series of stores, on flashes of many shapes.

use farwalk_core::wire::{ClientError, IfFull, Refusal};
use farwalk_tests::line::{Chip, Packed};
use fastrand::Rng;

/// Stores image after image. Each store is cut at each of its changes, and the series goes on from
/// one of those wrecks as often as from the whole store.
fn cut_everywhere<
    const READ: usize,
    const WRITE: usize,
    const ERASE: usize,
    const BUFFER: usize,
>(
    mut chip: Chip<READ, WRITE, ERASE, BUFFER>,
) {
    let (len, mut rng) = (chip.cells().bytes.len(), Rng::with_seed((READ + WRITE + ERASE) as u64));
    let mut old: Option<Packed> = None;
    // The same images come again, so that what is left of an earlier copy is there to mislead.
    let images: Vec<_> = (0..8).map(|n| Packed::random(&mut rng, len >> (n % 3))).collect();
    let (mut kept_old, mut got_new, mut overwrites) = (0, 0, 0);

    for _ in 0..80 {
        let new = rng.choice(&images).unwrap();
        let whole = chip.copy();
        let mut client = whole.boot();
        let free = client.status().unwrap().unwrap().space.unwrap().free_bytes as usize;
        let overwrites_old = new.bytes.len() > free;
        let if_full = if overwrites_old || rng.bool() { IfFull::Overwrite } else { IfFull::Refuse };
        client.store(new.bytes.clone(), if_full).unwrap();
        new.assert_served_by(&mut whole.boot());
        overwrites += u32::from(overwrites_old);

        let changes = whole.cells().changes();
        let mut wrecks = Vec::new();
        // The last changes decide, so they are torn in more ways.
        for change in (0..changes).chain((0..24).map(|n| changes - 1 - n % 3)) {
            let cut = chip.copy();
            let is_power_cut = rng.u8(..4) != 0;
            {
                let mut cells = cut.cells();
                (cells.tear_at, cells.stays_off, cells.rng) =
                    (Some(change), is_power_cut, rng.fork());
            }
            let mut client = cut.boot();
            let outcome = client.store(new.bytes.clone(), if_full);
            assert!(matches!(outcome, Err(ClientError::Refused(Refusal::Flash))), "{outcome:?}");

            let wreck = cut.copy();
            let mut rebooted = wreck.boot();
            let map = rebooted.greet().unwrap().map;
            let served = map.map(|map| {
                let mut allowed = old.iter().chain([new]);
                allowed.find(|image| image.id == map.id).expect("the old image or the new").clone()
            });
            match &served {
                Some(image) => image.assert_served_by(&mut rebooted),
                None => assert!(old.is_none() || overwrites_old, "the old image is lost"),
            }
            assert_eq!(wreck.cells().changes(), 0, "a boot changes nothing that a cut could tear");
            if !is_power_cut {
                assert_eq!(client.greet().unwrap().map, map, "it serves what a reset would find");
            }
            if let (Some(old), Some(map)) = (&old, map)
                && old.id != new.id
            {
                *if map.id == old.id { &mut kept_old } else { &mut got_new } += 1;
            }
            wrecks.push((wreck, served));
        }
        let wreck = wrecks.swap_remove(rng.usize(..wrecks.len()));
        (chip, old) = if rng.bool() { wreck } else { (whole, Some(new.clone())) };
    }
    assert!(kept_old > 100 && got_new > 20 && overwrites > 0, "{kept_old} {got_new} {overwrites}");
}

#[test]
fn on_flashes_like_the_boards() {
    cut_everywhere(Chip::<1, 4, 1024>::new(4096, 0));
    cut_everywhere(Chip::<1, 1, 256>::new(2048, 0xff));
}

#[test]
fn on_flashes_with_large_words() {
    cut_everywhere(Chip::<8, 32, 128>::new(1536, 0xff));
    cut_everywhere(Chip::<256, 256, 512, 256>::new(3072, 0xff));
}

#[test]
fn on_flashes_with_tiny_or_odd_sectors() {
    cut_everywhere(Chip::<1, 1, 1>::new(1000, 0xff));
    cut_everywhere(Chip::<4, 4, 4>::new(1200, 0));
    cut_everywhere(Chip::<3, 12, 132>::new(1320, 0xff));
}

#[test]
fn a_store_that_is_abandoned_changes_nothing_that_a_reset_would_find() {
    let (chip, mut rng) = (Chip::<1, 4, 256>::new(4096, 0), Rng::with_seed(0));
    let images = [(); 2].map(|()| Packed::random(&mut rng, 1500));
    for turn in 0..4 {
        let (old, new) = (&images[turn % 2], &images[1 - turn % 2]);
        chip.boot().store(old.bytes.clone(), IfFull::Refuse).unwrap();
        // The status, the start, and then any number of pieces, up to all of them.
        for requests in 2..=2 + new.bytes.len().div_ceil(224) {
            let mut client = chip.boot();
            client.link_mut().unplug_at = Some(requests);
            client.store(new.bytes.clone(), IfFull::Refuse).unwrap_err();
            old.assert_served_by(&mut chip.boot());
        }
    }
}
