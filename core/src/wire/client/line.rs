//! Stop-and-wait retransmission: the client sends one request, and repeats it until its reply
//! comes. Each request has a new tag, by which its reply is told from stale ones.

use core::time::Duration;

use embedded_io::{Error as _, ErrorKind, Read, Write};
use serde::Serialize;

use super::error::{ATTEMPTS, ClientError};
use super::timeouts::Timeouts;
use crate::base::io;
use crate::wire::frame::{self, Receiver};
use crate::wire::limits::{MAX_REPLY_LEN, MAX_REQUEST_LEN, VERSION};
use crate::wire::message::{self, Header, Refusal, Reply};

/// This many `Busy` replies let a device verify the largest image, or tally the largest map.
const MOST_BUSY_REPLIES: u32 = 1 << 24;
/// Some drivers return [`ErrorKind::Other`] for a damaged byte, and some for a port that is gone.
/// The port counts as gone after more errors in a row than a reply has bytes.
const MOST_ERRORS_IN_A_ROW: usize = frame::framed_len(MAX_REPLY_LEN);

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
    /// The tag of the latest request.
    tag: u32,
    timeouts: Timeouts,
    receiver: Receiver,
}

impl<L: Link> Line<L> {
    pub(super) fn new(link: L, baud: u32, tag: u32) -> Self {
        Self { link, tag, timeouts: Timeouts::new(baud), receiver: Receiver::new() }
    }

    /// A number for a new load, store or watch. Tags start at random and go up, so the latest tag
    /// differs from the numbers of earlier transfers.
    pub(super) fn transfer_number(&self) -> u32 {
        self.tag
    }

    /// Sends a request, and returns its reply. A refusal becomes an error. `work_micros` is the
    /// time that the device may need beyond the usual.
    pub(super) fn exchange(
        &mut self,
        request: &impl Serialize,
        work_micros: u64,
    ) -> Result<Reply, ClientError<L::Error>> {
        self.tag = self.tag.wrapping_add(1);
        let header = Header { version: VERSION, is_reply: false, tag: self.tag };
        let mut buffer = [0; frame::framed_len(MAX_REQUEST_LEN)];
        // The protocol's limits make every request fit.
        let frame = frame::encode(&(header, request), &mut buffer).unwrap_or_default();

        self.timeouts.begin(frame.len() + frame::framed_len(MAX_REPLY_LEN), work_micros);
        for _ in 0..ATTEMPTS {
            self.link.start_timer(self.timeouts.wait());
            match self.send(frame).and_then(|()| self.receive_reply()) {
                Ok(reply) => {
                    self.timeouts.on_reply();
                    return match reply {
                        Reply::Refused(refusal) => Err(refusal.into()),
                        reply => Ok(reply),
                    };
                }
                Err(ClientError::Link(error))
                    if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) =>
                {
                    self.timeouts.on_timeout();
                }
                Err(error) => return Err(error),
            }
        }
        Err(ClientError::Silent)
    }

    /// Repeats an [`exchange`](Self::exchange) for as long as the device replies that it is busy.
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

    fn send(&mut self, frame: &[u8]) -> Result<(), ClientError<L::Error>> {
        let is_open = io::write_all(&mut self.link, frame).map_err(ClientError::Link)?;
        if !is_open {
            return Err(ClientError::Closed);
        }
        self.link.flush().map_err(ClientError::Link)
    }

    /// Reads until the reply to the latest request has come, or the link's timer ends the read.
    fn receive_reply(&mut self) -> Result<Reply, ClientError<L::Error>> {
        let mut buffer = [0; 64];
        loop {
            let len = self.read_past_noise(&mut buffer)?;
            for &byte in buffer.iter().take(len) {
                if self.receiver.push(byte) {
                    let reply = self.reply_in_frame();
                    self.receiver.discard();
                    if let Some(reply) = reply {
                        return reply;
                    }
                }
            }
        }
    }

    /// The reply in the receiver's frame, unless that frame is damaged, an echo or stale.
    fn reply_in_frame(&mut self) -> Option<Result<Reply, ClientError<L::Error>>> {
        let (header, body) = message::read::<Header>(self.receiver.message()?)?;
        if !header.is_reply {
            return None;
        }
        if header.tag == self.tag {
            return Some(decode_reply(header.version, body).ok_or(ClientError::Unexpected));
        }
        let is_for_previous_request = header.tag == self.tag.wrapping_sub(1);
        if is_for_previous_request && self.timeouts.on_late_reply() {
            self.link.start_timer(self.timeouts.wait());
        }
        None
    }

    /// Reads some bytes, and skips the errors that noise causes. The checksum catches the damage.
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

/// Decodes the body of a reply. A reply in another version of the protocol counts as a refusal.
fn decode_reply(version: u8, body: &[u8]) -> Option<Reply> {
    if version != VERSION {
        return Some(Reply::Refused(Refusal::Version { supported: version }));
    }
    let (reply, rest) = message::read(body)?;
    rest.is_empty().then_some(reply)
}
