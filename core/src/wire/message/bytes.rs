//! Messages from bytes and to bytes, in functions whose locals leave the stack with them.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

/// The message at the front of `bytes`, and the rest of them.
#[inline(never)]
pub(in crate::wire) fn read<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, &'a [u8])> {
    postcard::take_from_bytes(bytes).ok()
}

/// Gives the length of the message, if it fits.
#[inline(never)]
pub(in crate::wire) fn write(message: &impl Serialize, buffer: &mut [u8]) -> Option<usize> {
    postcard::serialize_with_flavor(message, Cursor { buffer, len: 0 }).ok()
}

/// postcard's own cursor is inlined into every field, with a way out for a full buffer. This one
/// counts on past the end, and fails only once.
struct Cursor<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl Cursor<'_> {
    #[inline(never)]
    fn put(&mut self, bytes: &[u8]) {
        let free = self.buffer.get_mut(self.len..).unwrap_or_default();
        free.iter_mut().zip(bytes).for_each(|(to, &byte)| *to = byte);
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
