use core::ops::Range;

use farwalk_core::embedded_storage::nor_flash::NorFlash;
use farwalk_core::{Dynamic, Error, FlashError, IfFull, Index, Kind, Portals, Store, Tally, Trip};

const WATCHED_CITY: u32 = 5;
const TALLY_LEN: usize = Portals::tally_len(20, 100); // cities, slots

/// Opens the store, and finds the present image if there is one.
pub fn boot<F: NorFlash>(chip: F, region: Range<u32>) -> Result<Store<F>, FlashError> {
    let mut store = Store::new(chip, region)?;
    while store.step(100).is_pending() {}
    Ok(store)
}

/// Checks all that `next_arrival` needs of a schedule.
fn is_usable(index: &Index<'_, Dynamic<'_>>) -> bool {
    index.kind() == Kind::Portals
        && index.places() >= WATCHED_CITY
        && Portals::tally_len(index.places(), index.links()) <= TALLY_LEN
}

/// Replaces the schedule. If the new one is not usable, the old one stays.
pub fn update(store: &mut Store<impl NorFlash>, image: &[u8]) -> Result<(), FlashError> {
    while store.step(100).is_pending() {} // a failed update may have begun the search again
    store.begin(image.len() as u32, IfFull::Refuse)?;
    for packet in image.chunks(50) {
        let offset = store.received()?;
        while store.write(offset, packet)?.is_pending() {}
    }
    while store.finish(100, is_usable)?.is_pending() {}
    Ok(())
}

/// The moves from city 1 on day 0 to the watched city. The outer error is the flash's.
pub fn next_arrival(
    store: &mut Store<impl NorFlash>,
) -> Result<Result<Option<u64>, Error>, FlashError> {
    let mut tally = Tally::new([0; TALLY_LEN]);
    store.with_index(|index| {
        tally.watch(&index, [WATCHED_CITY])?;
        while tally.step(&index, 100)?.is_pending() {}
        tally.until(&index, Trip { city: 1, day: 0, moves: 0 })
    })
}
