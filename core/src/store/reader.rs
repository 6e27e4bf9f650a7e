//! Reads any range of bytes through a driver that can read only whole, aligned units.

use core::cell::Cell;
use core::ops::Range;

use embedded_storage::nor_flash::ReadNorFlash;

use super::error::FlashError;
use crate::base::storage::ReadWords;

/// Gives `take` the bytes at these addresses, a piece at a time.
pub(super) fn read<F: ReadNorFlash>(
    flash: &mut F,
    addresses: Range<u32>,
    take: &mut dyn FnMut(&[u8]),
) -> Result<(), FlashError> {
    const { assert!(matches!(F::READ_SIZE, 1..=4096), "READ_SIZE must be from 1 to 4096") };
    // The chip is known at compile time, so only one of these buffers is ever on the stack.
    match F::READ_SIZE {
        ..=64 => read_through::<F, 16>(flash, addresses, take),
        65..=256 => read_through::<F, 64>(flash, addresses, take),
        _ => read_through::<F, 1024>(flash, addresses, take),
    }
}

/// [`read`], through a buffer of `WORDS` words. Some drivers read only into aligned memory.
fn read_through<F: ReadNorFlash, const WORDS: usize>(
    flash: &mut F,
    addresses: Range<u32>,
    take: &mut dyn FnMut(&[u8]),
) -> Result<(), FlashError> {
    let mut buffer = [0_u32; WORDS];
    let buffer: &mut [u8] = bytemuck::must_cast_slice_mut(&mut buffer);
    let longest_read = buffer.len() - buffer.len() % F::READ_SIZE;
    let mut next = addresses.start;
    while next < addresses.end {
        // The read begins where a unit does, which is this many bytes before the wanted ones.
        let skipped = next as usize % F::READ_SIZE;
        let left = (addresses.end - next) as usize;
        let wanted = skipped..longest_read.min(skipped.saturating_add(left));
        let units = buffer.get_mut(..wanted.end.next_multiple_of(F::READ_SIZE)).unwrap_or_default();
        flash.read(next - skipped as u32, units).map_err(|_| FlashError::Read)?;
        next += wanted.len() as u32;
        take(units.get(wanted).unwrap_or_default());
    }
    Ok(())
}

/// Fills as much of `bytes` as these addresses reach.
pub(super) fn read_into<F: ReadNorFlash>(
    flash: &mut F,
    addresses: Range<u32>,
    bytes: &mut [u8],
) -> Result<(), FlashError> {
    let end = addresses.end.min(addresses.start.saturating_add(bytes.len() as u32));
    let mut unfilled = bytes.iter_mut();
    read(flash, addresses.start..end, &mut |piece| {
        for (&byte, place) in piece.iter().zip(&mut unfilled) {
            *place = byte;
        }
    })
}

/// Reads the words of an index for its queries. A query cannot return an error of the flash, so a
/// failed read is remembered here, and nothing more is read after it.
pub(super) struct IndexReader<'a, F> {
    /// A read takes the driver out, and puts it back only if it succeeds.
    flash: Cell<Option<&'a mut F>>,
    addresses: Range<u32>,
}

impl<'a, F> IndexReader<'a, F> {
    pub(super) fn new(flash: &'a mut F, addresses: Range<u32>) -> Self {
        Self { flash: Cell::new(Some(flash)), addresses }
    }

    /// Fails if any read has failed.
    pub(super) fn finish(self) -> Result<(), FlashError> {
        self.flash.into_inner().map(drop).ok_or(FlashError::Read)
    }
}

impl<F: ReadNorFlash> ReadWords for IndexReader<'_, F> {
    fn read(&self, first_word: u32, words: &mut [u32]) {
        let Some(flash) = self.flash.take() else { return };
        let start = self.addresses.start.saturating_add(first_word.saturating_mul(4));
        let bytes = bytemuck::must_cast_slice_mut(words);
        if read_into(flash, start..self.addresses.end, bytes).is_ok() {
            self.flash.set(Some(flash));
        }
    }

    fn has_failed(&self) -> bool {
        let flash = self.flash.take();
        let has_failed = flash.is_none();
        self.flash.set(flash);
        has_failed
    }
}
