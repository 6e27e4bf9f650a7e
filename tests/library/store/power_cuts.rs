//! The power fails at every write and erase, on flashes of many shapes and with every fault.

use farwalk_core::{FlashError, IfFull};
use farwalk_tests::line::{Chip, Quirk};
use fastrand::Rng;

use super::{Sample, Small, served, starts, update};

/// Stores image after image. Each store is cut at each of its changes, and the series goes on from
/// one of those wrecks as often as from the whole store.
fn cut_a_series<const READ: usize, const WRITE: usize, const ERASE: usize, const BUFFER: usize>(
    mut chip: Chip<READ, WRITE, ERASE, BUFFER>,
    quirk: Quirk,
) {
    chip.cells().quirk = quirk;
    let mut rng = Rng::with_seed((READ + WRITE + ERASE) as u64);
    // The same images come again, so that what is left of an earlier copy is there to mislead.
    let total_bytes = chip.store().space().total_bytes as usize;
    let mut samples: Vec<_> =
        (0..8).map(|n| Sample::random(&mut rng, total_bytes >> (n % 3))).collect();
    samples.push(Sample::ring((total_bytes as u32 - 56) / 4));
    let (mut kept_old, mut got_new, mut overwrites) = (0, 0, 0);

    for _ in 0..40 {
        let (new, whole) = (rng.choice(&samples).unwrap(), chip.copy());
        let mut store = whole.store();
        let old = served(&mut store);
        let overwrites_old = new.bytes.len() > store.space().free_bytes as usize;
        let is_unreadable = store.begin(1, IfFull::Refuse) == Err(FlashError::Read);
        assert!(!is_unreadable || quirk != Quirk::None);
        let may_overwrite = overwrites_old || is_unreadable || rng.bool();
        let if_full = if may_overwrite { IfFull::Overwrite } else { IfFull::Refuse };
        update(&mut store, &new.bytes, if_full).unwrap();
        new.assert_served_by(&mut whole.store());
        overwrites += u32::from(overwrites_old);

        let (changes, mut wrecks) = (whole.cells().changes(), Vec::new());
        // The last changes decide, so they are torn in more ways.
        for change in (0..changes).chain((0..24).map(|n| changes - 1 - n % 4)) {
            let (cut, is_power_cut) = (chip.copy(), rng.u8(..4) != 0);
            {
                let mut cells = cut.cells();
                (cells.tear_at, cells.stays_off, cells.rng) =
                    (Some(change), is_power_cut, rng.fork());
            }
            let mut store = cut.store();
            let outcome = update(&mut store, &new.bytes, if_full);
            assert!(matches!(outcome, Err(FlashError::Write | FlashError::Erase)), "{outcome:?}");

            let wreck = cut.copy();
            let mut rebooted = wreck.store();
            let left = served(&mut rebooted);
            match samples.iter().find(|sample| Some(sample.id) == left) {
                Some(sample) => sample.assert_served_by(&mut rebooted),
                None => assert!(old.is_none() || overwrites_old, "the old image is lost"),
            }
            assert!([None, old, Some(new.id)].contains(&left), "the old image or the new");
            assert_eq!(wreck.cells().changes(), 0, "a boot changes nothing that a cut could tear");
            if !is_power_cut {
                assert_eq!(served(&mut store), left, "it serves what a reset would find");
            }
            if old.is_some_and(|old| old != new.id) && left.is_some() {
                *if left == old { &mut kept_old } else { &mut got_new } += 1;
            }
            wrecks.push(wreck);
        }
        chip = if rng.bool() { wrecks.swap_remove(rng.usize(..wrecks.len())) } else { whole };
    }
    assert!(kept_old > 100 && got_new > 20 && overwrites > 0, "{kept_old} {got_new} {overwrites}");
}

#[test]
fn a_series_on_flashes_like_the_boards() {
    cut_a_series(Chip::<1, 4, 1024>::new(4096, 0), Quirk::None);
    cut_a_series(Chip::<1, 1, 256>::new(2048, 0xff), Quirk::None);
}

#[test]
fn a_series_on_flashes_with_large_units() {
    for quirk in [Quirk::None, Quirk::TornIsUnreadable, Quirk::ErasedIsUnreadable] {
        cut_a_series(Chip::<8, 32, 128>::new(1536, 0xff), quirk);
        cut_a_series(Chip::<256, 256, 512, 256>::new(4096, 0xff), quirk);
    }
}

#[test]
fn a_series_on_flashes_with_tiny_or_odd_sectors() {
    cut_a_series(Chip::<1, 1, 1>::new(500, 0xff), Quirk::None);
    cut_a_series(Chip::<4, 4, 4>::new(800, 0), Quirk::None);
    cut_a_series(Chip::<3, 12, 132>::new(1320, 0xff), Quirk::None);
}

/// What a store leaves that is cut at each of its changes in turn, and last one that is not cut.
/// One that reports success must be found after a reset, however late.
pub(super) fn wrecks(chip: &Small, new: &Sample, rng: &mut Rng) -> Vec<Small> {
    let mut wrecks = Vec::new();
    for change in 0.. {
        let cut = chip.copy();
        cut.cells().tear_at = Some(change);
        cut.cells().rng = rng.fork();
        let outcome = update(&mut cut.store(), &new.bytes, IfFull::Refuse);
        wrecks.push(cut.copy());
        if outcome.is_ok() {
            new.assert_served_by(&mut faded(&cut).store());
        }
        if cut.cells().changes() <= change {
            assert!(outcome.is_ok() || !cut.cells().protected.is_empty(), "{outcome:?}");
            break;
        }
    }
    wrecks
}

/// The chip some time later, when what was torn has faded.
pub(super) fn faded(chip: &Small) -> Small {
    let later = chip.copy();
    later.cells().fade();
    later
}

/// From every start, cuts two stores in a row at every pair of changes. `prepare` gives the chip
/// its fault, and `between` may do it more harm.
fn cut_twice(prepare: impl Fn(&Small), between: impl Fn(&Small, &Sample) -> bool) {
    let ([first, second], mut rng) = ([2, 20].map(Sample::ring), Rng::with_seed(0));
    for (chip, old) in starts() {
        prepare(&chip);
        for wreck in wrecks(&chip, &first, &mut rng) {
            let may_be_lost = between(&wreck, &first);
            let [now, later] = [&wreck, &faded(&wreck)].map(|chip| served(&mut chip.store()));
            for left in [now, later] {
                assert!(left.map_or(may_be_lost, |id| id == old.id || id == first.id));
            }
            for wreck in wrecks(&wreck, &second, &mut rng) {
                assert!([now, Some(second.id)].contains(&served(&mut wreck.store())));
                assert!(
                    [now, later, Some(second.id)].contains(&served(&mut faded(&wreck).store()))
                );
            }
        }
    }
}

#[test]
fn two_in_a_row_with_each_quirk() {
    use Quirk::{AllTornFades, ErasedIsUnreadable, TornIsUnreadable, TornWriteFades};
    for quirk in [Quirk::None, TornIsUnreadable, ErasedIsUnreadable, TornWriteFades, AllTornFades] {
        cut_twice(|chip| chip.cells().quirk = quirk, |_, _| false);
    }
}

#[test]
fn two_in_a_row_with_each_sector_protected() {
    for (sector, takes_writes) in (0..10).flat_map(|sector| [(sector, false), (sector, true)]) {
        let protect = |chip: &Small| {
            let mut cells = chip.cells();
            cells.protected = 64 * sector..64 * (sector + 1);
            cells.protected_takes_writes = takes_writes;
        };
        cut_twice(protect, |_, _| false);
    }
}

#[test]
fn two_in_a_row_with_a_bit_flipped_in_the_first() {
    let flip = |chip: &Small, first: &Sample| {
        let mut store = chip.store();
        if served(&mut store) != Some(first.id) {
            return false;
        }
        chip.cells().bytes[store.found().unwrap().start as usize + 50] ^= 1;
        let mut store = chip.store();
        assert!(served(&mut store).is_none() || store.found().unwrap().fallback.is_some());
        true
    };
    cut_twice(|_| {}, flip);
}
