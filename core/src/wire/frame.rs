//! Framing by COBS (consistent overhead byte stuffing), in constant time for each byte.
//!
//! A frame is a message and its CRC-32, between two zero bytes. COBS removes all zeros within it,
//! so after noise a receiver finds the next frame at the next zero.
//!
//! postcard has framing too, but its accumulator can take the tail of an oversized frame for a
//! whole one, and its coders can panic.

use core::fmt;

use cobs::{DecodeResult, DecoderState};
use serde::Serialize;

use super::limits::MAX_REQUEST_LEN;
use super::message;
use crate::image::crc32;

const CRC_LEN: usize = 4;
/// The most bytes in a frame once COBS is undone.
pub(super) const LIMIT: usize = MAX_REQUEST_LEN + CRC_LEN;
/// The bytes before a frame's message: the opening zero, and the first COBS code.
const PREFIX_LEN: usize = 2;

// Below 254 bytes, COBS only replaces zeros, so a frame can be encoded in place.
const _: () = assert!(LIMIT < 254);

/// The length of a message's frame, with both of its zeros.
pub(super) const fn framed_len(message_len: usize) -> usize {
    PREFIX_LEN + message_len + CRC_LEN + 1
}

/// Makes the frame of a message at the front of `buffer`, if it fits.
pub(super) fn encode<'a>(message: &impl Serialize, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let message_len = message::write(message, buffer.get_mut(PREFIX_LEN..)?)?;
    let frame = buffer.get_mut(..framed_len(message_len))?;
    let [opening, stuffed @ .., closing] = &mut *frame else { return None };
    *opening = 0;
    *closing = 0;

    let (first_code, payload) = stuffed.split_first_mut()?;
    let (message, crc) = payload.split_last_chunk_mut()?;
    *crc = crc32(message).to_le_bytes();
    *first_code = 0;
    replace_zeros(stuffed);
    Some(frame)
}

/// Replaces each zero by its distance to the next zero, or to the end. That distance is a COBS
/// code.
fn replace_zeros(bytes: &mut [u8]) {
    let mut distance = 1;
    for byte in bytes.iter_mut().rev() {
        if *byte == 0 {
            *byte = distance;
            distance = 0;
        }
        distance += 1;
    }
}

/// Gathers frames from single bytes.
#[repr(C, align(4))] // Aligned, the buffer is cleared by words, which saves 200 bytes of flash.
pub(super) struct Receiver {
    /// The decoded frame. A server makes its reply here too, since it takes no bytes meanwhile.
    pub(super) buffer: [u8; LIMIT],
    decoder: DecoderState,
    /// How many bytes have been decoded. In a frame that is too long, this goes past [`LIMIT`].
    len: u8,
    is_complete: bool,
}

impl Receiver {
    pub(super) const fn new() -> Self {
        Self { buffer: [0; _], decoder: DecoderState::Idle, len: 0, is_complete: false }
    }

    /// Takes a byte, and says whether a frame is complete. Further bytes are dropped until that
    /// frame is [discarded](Self::discard).
    pub(super) fn push(&mut self, byte: u8) -> bool {
        if self.is_complete {
            return true;
        }
        match self.decoder.feed(byte) {
            Ok(DecodeResult::DataStart) => self.len = 0,
            Ok(DecodeResult::DataContinue(byte)) => {
                if let Some(next) = self.buffer.get_mut(usize::from(self.len)) {
                    *next = byte;
                }
                self.len = self.len.saturating_add(1);
            }
            Ok(DecodeResult::DataComplete) => self.is_complete = usize::from(self.len) <= LIMIT,
            // The only error is a zero that comes early, and the decoder starts afresh after it.
            Ok(DecodeResult::NoData) | Err(_) => {}
        }
        self.is_complete
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The message of the complete frame, if there is one and its checksum is right.
    pub(super) fn message(&self) -> Option<&[u8]> {
        if !self.is_complete {
            return None;
        }
        let (message, crc) = self.buffer.get(..self.len.into())?.split_last_chunk()?;
        (crc32(message) == u32::from_le_bytes(*crc)).then_some(message)
    }

    /// Drops the complete frame, if there is one, so that the next can arrive.
    pub(super) fn discard(&mut self) {
        self.is_complete = false;
    }
}

impl fmt::Debug for Receiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").field("is_complete", &self.is_complete).finish_non_exhaustive()
    }
}
