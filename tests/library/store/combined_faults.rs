//! Three faults in a row: a power cut, failed reads during the next boot, and another power cut.

use farwalk_core::{FlashError, IfFull};
use farwalk_tests::line::{Nrf51, Quirk};
use fastrand::Rng;

use super::power_cuts::{faded, wrecks};
use super::{Sample, Small, served, starts, update, upload};

/// One failure is tried again, two hide a part of a record, and the last length hides everything.
const BURST_LENS: [usize; 6] = [1, 2, 3, 4, 8, 1000];

/// Boots a copy of `wreck` with a burst of failed reads, and updates it with a cut at each change
/// in turn. Some image must outlast each cut. It gives whether the update was refused.
fn update_after_burst(
    wreck: &Small,
    (first_read, burst_len): (usize, usize),
    new: &Sample,
    rng: &mut Rng,
) -> bool {
    for change in 0.. {
        let chip = wreck.copy();
        {
            let mut cells = chip.cells();
            cells.failing_read = Some(first_read);
            cells.burst_len = burst_len;
            cells.tear_at = Some(change);
            cells.rng = rng.fork();
        }
        let outcome = update(&mut chip.store(), &new.bytes, IfFull::Refuse);
        let changes = chip.cells().changes();
        chip.cells().failing_read = None;

        let left = served(&mut faded(&chip).store());
        assert!(left.is_some(), "{burst_len} reads from {first_read} on, then change {change}");
        assert!(outcome.is_err() || left == Some(new.id));
        if changes == 0 {
            assert_eq!(outcome, Err(FlashError::Read));
            return true;
        }
        if changes <= change {
            break;
        }
    }
    false
}

fn sweep(quirk: Quirk) {
    let [first, second] = [1, 2].map(Sample::ring);
    let mut rng = Rng::with_seed(0);
    let (mut refused, mut begun) = (0, 0);
    for (chip, _) in starts() {
        chip.cells().quirk = quirk;
        for wreck in wrecks(&chip, &first, &mut rng) {
            let clean_boot = wreck.copy();
            served(&mut clean_boot.store());
            let reads = clean_boot.cells().reads;
            for burst in itertools::iproduct!(0..reads, BURST_LENS) {
                if update_after_burst(&wreck, burst, &second, &mut rng) {
                    refused += 1;
                } else {
                    begun += 1;
                }
            }
        }
    }
    assert!(refused > 300 && begun > 300, "{refused} {begun}");
}

#[test]
fn an_image_outlasts_them_on_plain_flash() {
    sweep(Quirk::None);
}

#[test]
fn an_image_outlasts_them_where_a_torn_claim_reads_right_at_first() {
    sweep(Quirk::TornWriteFades);
}

#[test]
fn an_image_outlasts_them_on_flash_with_ecc() {
    sweep(Quirk::TornIsUnreadable);
    sweep(Quirk::ErasedIsUnreadable);
}

#[test]
fn a_failed_read_outranks_the_damage_of_a_torn_claim() {
    let [old, new] = [100, 101].map(Sample::ring);
    let chip = Nrf51::new(8192, 0xff);
    update(&mut chip.store(), &old.bytes, IfFull::Refuse).unwrap();
    let mut store = chip.store();
    upload(&mut store, &new.bytes, IfFull::Refuse).unwrap();
    assert!(store.commit().unwrap().is_pending());
    // The second half of the claim was never written.
    chip.cells().bytes[8192 - 12..].fill(0xff);

    let mut store = chip.store();
    assert!(store.step(100).is_pending());
    let reads = chip.cells().reads;
    chip.cells().failing_read = Some(reads);
    assert_eq!((served(&mut store), store.found()), (None, Err(FlashError::Read)));
    assert_eq!(store.begin(100, IfFull::Refuse), Err(FlashError::Read));
    old.assert_served_by(&mut store);
}
