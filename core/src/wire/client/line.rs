//! One request at a time, repeated until its reply comes.

use core::time::Duration;

use embedded_io::{Error as _, ErrorKind, Read, Write};
use serde::Serialize;

use super::error::{ATTEMPTS, ClientError};
use super::pace::Pace;
use crate::base::io;
use crate::wire::frame::{self, Receiver};
use crate::wire::limits::{MAX_REPLY_LEN, MAX_REQUEST_LEN, VERSION};
use crate::wire::message::{Header, Refusal, Reply};

/// Enough for a device to verify the largest image, or to tally the largest map.
const MOST_BUSY_REPLIES: u32 = 1 << 24;
/// Some drivers give [`ErrorKind::Other`] for a damaged byte, and some for a port that is gone.
/// More errors in a row than a reply has bytes mean the second.
const MOST_ERRORS_IN_A_ROW: usize = frame::buffer_len(MAX_REPLY_LEN);

/// A serial line with a timer.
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
    pace: Pace,
    receiver: Receiver,
}

impl<L: Link> Line<L> {
    pub(super) fn new(link: L, baud: u32, tag: u32) -> Self {
        Self { link, tag, pace: Pace::new(baud), receiver: Receiver::new() }
    }

    /// `work_micros` is the time that the device may need beyond the usual.
    pub(super) fn exchange(
        &mut self,
        request: &impl Serialize,
        work_micros: u64,
    ) -> Result<Reply, ClientError<L::Error>> {
        self.tag = self.tag.wrapping_add(1);
        let mut buffer = [0; frame::buffer_len(MAX_REQUEST_LEN)];
        let message = (Header { version: VERSION, is_reply: false, tag: self.tag }, request);
        // The protocol's limits see to it that every request fits.
        let frame = frame::encode(&message, &mut buffer).unwrap_or_default();

        self.pace.begin(frame.len() + frame::buffer_len(MAX_REPLY_LEN), work_micros);
        for _ in 0..ATTEMPTS {
            self.link.start_timer(self.pace.wait());
            match self.attempt(frame) {
                Ok(reply) => {
                    self.pace.on_reply();
                    return if let Reply::Refused(why) = reply {
                        Err(why.into())
                    } else {
                        Ok(reply)
                    };
                }
                Err(ClientError::Link(error))
                    if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) =>
                {
                    self.pace.on_timeout();
                }
                Err(error) => return Err(error),
            }
        }
        Err(ClientError::Silent)
    }

    /// [`exchange`](Self::exchange), again and again while the device is busy.
    pub(super) fn exchange_until_done(
        &mut self,
        request: &impl Serialize,
        work_micros: u64,
    ) -> Result<Reply, ClientError<L::Error>> {
        for _ in 0..MOST_BUSY_REPLIES {
            match self.exchange(request, work_micros) {
                Err(ClientError::Refused(Refusal::Busy)) => {}
                outcome => return outcome,
            }
        }
        Err(Refusal::Busy.into())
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
                    && let Some(message) = self.receiver.take()
                    && let Ok((header, body)) = postcard::take_from_bytes::<Header>(message)
                    && header.is_reply
                {
                    if header.tag == self.tag {
                        return read_reply(header.version, body).ok_or(ClientError::Unexpected);
                    }
                    if header.tag == self.tag.wrapping_sub(1) && self.pace.on_late_reply() {
                        self.link.start_timer(self.pace.wait());
                    }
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

fn read_reply(version: u8, body: &[u8]) -> Option<Reply> {
    if version != VERSION {
        return Some(Reply::Refused(Refusal::Version { supported: version }));
    }
    let (reply, rest) = postcard::take_from_bytes(body).ok()?;
    rest.is_empty().then_some(reply)
}
