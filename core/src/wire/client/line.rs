//! One request at a time, repeated until its reply comes.

use core::time::Duration;

use embedded_io::{Error as _, ErrorKind, Read, Write};

use super::error::{ATTEMPTS, ClientError};
use crate::ground::io;
use crate::wire::frame::{self, Receiver};
use crate::wire::limits::{MAX_REPLY_LEN, MAX_REQUEST_LEN, VERSION};
use crate::wire::message::{Header, Refusal, Reply, Request};

/// What each attempt allows beyond the time on the line, for a batch and for USB's delays.
const LATENCY: Duration = Duration::from_millis(500);
/// Some drivers give [`ErrorKind::Other`] for a damaged byte, and some for a port that is gone.
/// More errors in a row than a reply has bytes mean the second.
const MOST_ERRORS_IN_A_ROW: usize = frame::buffer_len(MAX_REPLY_LEN);

/// A serial line with a timer. The example of [`Client`](crate::wire::Client) has one.
pub trait Link: Read + Write {
    /// From now until the next call, reads and writes must not block past `timeout`. Once that
    /// has passed they fail with [`ErrorKind::TimedOut`], even while bytes keep coming.
    fn start_timer(&mut self, timeout: Duration);
}

impl<L: Link + ?Sized> Link for &mut L {
    fn start_timer(&mut self, timeout: Duration) {
        L::start_timer(self, timeout);
    }
}

/// A link on which every request ends in its own reply or in an error.
#[derive(Debug)]
pub(super) struct Line<L> {
    pub(super) link: L,
    /// That of the latest request.
    pub(super) tag: u32,
    baud: u32,
    receiver: Receiver,
}

impl<L: Link> Line<L> {
    pub(super) fn new(link: L, baud: u32, tag: u32) -> Self {
        Self { link, tag, baud, receiver: Receiver::new() }
    }

    /// `work` is the time that the device may need beyond the usual.
    pub(super) fn exchange(
        &mut self,
        request: &Request<'_>,
        work: Duration,
    ) -> Result<Reply, ClientError<L::Error>> {
        self.tag = self.tag.wrapping_add(1);
        let mut buffer = [0; frame::buffer_len(MAX_REQUEST_LEN)];
        let message = (Header { version: VERSION, is_reply: false, tag: self.tag }, request);
        // The protocol's limits see to it that every request fits.
        let written = postcard::to_slice(&message, frame::message_in(&mut buffer));
        let len = written.map_or(0, |bytes| bytes.len());
        let frame = frame::encode(&mut buffer, len).unwrap_or_default();

        // A byte is ten bits on the line.
        let bits = 10 * (frame.len() + frame::buffer_len(MAX_REPLY_LEN)) as u64;
        let on_the_line = Duration::from_micros(bits * 1_000_000 / u64::from(self.baud.max(1)));
        for _ in 0..ATTEMPTS {
            self.link.start_timer(on_the_line.saturating_add(LATENCY).saturating_add(work));
            match self.attempt(frame) {
                Err(ClientError::Link(error))
                    if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
                Ok(Reply::Refused(refusal)) => return Err(ClientError::Refused(refusal)),
                outcome => return outcome,
            }
        }
        Err(ClientError::Silent)
    }

    fn attempt(&mut self, frame: &[u8]) -> Result<Reply, ClientError<L::Error>> {
        if !io::write_all(&mut self.link, frame).map_err(ClientError::Link)? {
            return Err(ClientError::Closed);
        }
        self.link.flush().map_err(ClientError::Link)?;
        let mut buffer = [0; 64];
        loop {
            let len = self.read_past_noise(&mut buffer)?;
            for &byte in buffer.iter().take(len) {
                if self.receiver.push(byte)
                    && let Some(reply) = self.receiver.take()
                    && let Some((header, body)) = Header::read(reply)
                    && header.is_reply
                    && header.tag == self.tag
                {
                    if header.version != VERSION {
                        return Ok(Reply::Refused(Refusal::Version { supported: header.version }));
                    }
                    return match postcard::take_from_bytes(body) {
                        Ok((reply, [])) => Ok(reply),
                        _ => Err(ClientError::Unexpected),
                    };
                }
            }
        }
    }

    /// Noise is no failure: the checksum catches whatever it damaged.
    fn read_past_noise(&mut self, buffer: &mut [u8]) -> Result<usize, ClientError<L::Error>> {
        let mut errors = 0;
        loop {
            match self.link.read(buffer) {
                Ok(0) => return Err(ClientError::Closed),
                Ok(len) => return Ok(len),
                Err(error) => match error.kind() {
                    ErrorKind::InvalidData | ErrorKind::Interrupted => {}
                    ErrorKind::Other if errors < MOST_ERRORS_IN_A_ROW => errors += 1,
                    _ => return Err(ClientError::Link(error)),
                },
            }
        }
    }
}
