//! Frames: a message and its CRC-32, in COBS, between two zero bytes.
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
/// A zero and the first COBS code come before a message.
const LEAD: usize = 2;

// Below 254 bytes, COBS only replaces zeros, so a frame can be encoded where it stands.
const _: () = assert!(LIMIT < 254);

/// The length of a buffer for the frame of a message.
pub(super) const fn buffer_len(message_len: usize) -> usize {
    LEAD + message_len + CRC_LEN + 1
}

/// Makes the frame of a message, at the front of `buffer`.
pub(super) fn encode<'a>(message: &impl Serialize, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let message_len = message::write(message, buffer.get_mut(LEAD..)?)?;
    let frame = buffer.get_mut(..buffer_len(message_len))?;
    let [opening, coded @ .., closing] = &mut *frame else { return None };
    let (message, crc) = coded.get_mut(1..)?.split_last_chunk_mut()?;
    *crc = crc32(message).to_le_bytes();
    (*opening, *coded.first_mut()?, *closing) = (0, 0, 0);

    // Each zero, the one in front included, becomes the distance to the next.
    let mut distance = 1;
    for byte in coded.iter_mut().rev() {
        if *byte == 0 {
            *byte = core::mem::take(&mut distance);
        }
        distance += 1;
    }
    Some(frame)
}

/// Gathers frames from bytes, in constant time for each.
#[repr(C, align(4))] // So it is cleared by words, as all else is.
pub(super) struct Receiver {
    /// A server makes its reply here too, as it takes no bytes meanwhile.
    pub(super) bytes: [u8; LIMIT],
    decoder: DecoderState,
    /// It passes the limit in a frame that is too long.
    len: u8,
    is_complete: bool,
}

impl Receiver {
    pub(super) const fn new() -> Self {
        Self { decoder: DecoderState::Idle, bytes: [0; _], len: 0, is_complete: false }
    }

    /// Says whether a frame is complete. Until it is taken, further bytes are dropped.
    pub(super) fn push(&mut self, byte: u8) -> bool {
        if !self.is_complete {
            match self.decoder.feed(byte) {
                Ok(DecodeResult::DataStart) => self.len = 0,
                Ok(DecodeResult::DataContinue(byte)) => {
                    if let Some(next) = self.bytes.get_mut(usize::from(self.len)) {
                        *next = byte;
                    }
                    self.len = self.len.saturating_add(1);
                }
                Ok(DecodeResult::DataComplete) => self.is_complete = usize::from(self.len) <= LIMIT,
                // Only a zero is an error, and the decoder starts afresh behind it.
                Ok(DecodeResult::NoData) | Err(_) => {}
            }
        }
        self.is_complete
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The message of the complete frame, if there is one and its checksum is right.
    pub(super) fn take(&mut self) -> Option<&[u8]> {
        let (message, crc) = core::mem::take(&mut self.is_complete)
            .then_some(self.bytes.get(..self.len.into())?)?
            .split_last_chunk()?;
        (crc32(message) == u32::from_le_bytes(*crc)).then_some(message)
    }

    /// Undoes a [`take`](Self::take) that gave a message, so that the next gives it again.
    pub(super) fn put_back(&mut self) {
        self.is_complete = true;
    }
}

impl fmt::Debug for Receiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").field("is_complete", &self.is_complete).finish_non_exhaustive()
    }
}
