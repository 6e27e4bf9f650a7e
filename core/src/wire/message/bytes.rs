//! Converts messages from and to bytes, in postcard's format.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

/// Decodes the value at the front of `bytes`, and returns it with the bytes that follow it.
#[inline(never)] // Inlined, the decoder's locals would stay on the stack under each request.
pub(in crate::wire) fn read<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, &'a [u8])> {
    postcard::take_from_bytes(bytes).ok()
}

/// Encodes a message at the front of `buffer`, and returns its length, if it fits.
pub(in crate::wire) fn write(message: &impl Serialize, buffer: &mut [u8]) -> Option<usize> {
    postcard::serialize_with_flavor(message, Cursor { buffer, len: 0 }).ok()
}

/// An output for postcard that saves flash. postcard's own output checks for a full buffer after
/// every field. This one counts on past the end, and fails only once, in `finalize`.
struct Cursor<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl Cursor<'_> {
    #[inline(never)] // Inlined into every field, this takes 3 KiB more flash on a Cortex-M3.
    fn put(&mut self, bytes: &[u8]) {
        let free = self.buffer.get_mut(self.len..).unwrap_or_default();
        for (to, &byte) in free.iter_mut().zip(bytes) {
            *to = byte;
        }
        self.len = self.len.saturating_add(bytes.len());
    }
}

impl Flavor for Cursor<'_> {
    type Output = usize;

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.put(bytes);
        Ok(())
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<usize> {
        let fits = self.len <= self.buffer.len();
        fits.then_some(self.len).ok_or(postcard::Error::SerializeBufferFull)
    }
}
