//! The memory that a caller lends to a builder.

use super::error::Error;

/// Memory to build an index in: an array, a slice, or with the `alloc` feature a `Vec`, which
/// grows with the data that arrives.
///
/// What it held before never matters. The finished index stands at its front.
pub trait Arena {
    /// All the memory that the arena has now. Between calls, it must keep its contents and must not
    /// shrink.
    fn words(&mut self) -> &mut [u32];

    /// Makes [`words`](Self::words) at least `len` long, if this is an arena that grows.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], if the arena tried to grow and could not. The default does not try.
    fn grow(&mut self, len: usize) -> Result<(), Error> {
        let _ = len;
        Ok(())
    }
}

impl Arena for [u32] {
    fn words(&mut self) -> &mut [u32] {
        self
    }
}

impl<const LEN: usize> Arena for [u32; LEN] {
    fn words(&mut self) -> &mut [u32] {
        self
    }
}

/// Lets a [`Holder`](crate::Holder) or a [`Tally`](crate::Tally) borrow its memory.
impl Arena for &mut [u32] {
    fn words(&mut self) -> &mut [u32] {
        self
    }
}

#[cfg(feature = "alloc")]
impl Arena for alloc::vec::Vec<u32> {
    fn words(&mut self) -> &mut [u32] {
        self
    }

    fn grow(&mut self, len: usize) -> Result<(), Error> {
        if let Some(more) = len.checked_sub(self.len()) {
            self.try_reserve(more).map_err(|_| Error::OutOfMemory { needed_bytes: bytes(len) })?;
            self.resize(len, 0);
        }
        Ok(())
    }
}

/// The first `len` words of the arena, for a build whose size is known.
pub(crate) fn reserve(arena: &mut (impl Arena + ?Sized), len: usize) -> Result<&mut [u32], Error> {
    arena.grow(len)?;
    let words = arena.words();
    let (needed_bytes, available_bytes) = (bytes(len), bytes(words.len()));
    words.get_mut(..len).ok_or(Error::ArenaTooSmall {
        needed_bytes,
        available_bytes,
        at_least: false,
    })
}

/// The error for an arena of `len` words that filled up while the map was still arriving.
pub(crate) fn overflowed(len: usize, least_len: usize) -> Error {
    let (needed_bytes, available_bytes) = (bytes(least_len), bytes(len));
    Error::ArenaTooSmall { needed_bytes, available_bytes, at_least: true }
}

/// Converts a length to `usize`. One that does not fit becomes `usize::MAX`, which no arena has.
pub(crate) const fn saturate(len: u64) -> usize {
    if len > usize::MAX as u64 { usize::MAX } else { len as usize }
}

/// The bytes in `len` words.
pub(crate) const fn bytes(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<u32>() as u64)
}
