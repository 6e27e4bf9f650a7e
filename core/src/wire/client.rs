//! The asking end of the line: one request at a time, repeated until its reply comes.

use core::fmt;
use core::time::Duration;

use embedded_io::{Error as _, ErrorKind, Read, Write};
use heapless::Vec;

use super::frame::{self, Receiver};
use super::message::{self, MAX_NUMBERS, MAX_STEPS, MAX_TRIPS, Reply, Request};
use super::{Greeting, Load, MAX_REPLY_LEN, MAX_REQUEST_LEN, MapInfo, Refusal, VERSION};
use crate::{Error, Part, Queries, io};

/// How often a request is sent before the device counts as silent.
const ATTEMPTS: u32 = 12;
/// What each attempt allows beyond the time on the line, for a batch and for USB's delays.
const LATENCY: Duration = Duration::from_millis(500);
/// What each attempt allows a build, for each slot or exit. All attempts together give a 16 MHz
/// core about 10,000 cycles for each.
const BUILD_TIME: Duration = Duration::from_micros(50);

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

/// Talks to a [`Server`](super::Server). Whatever the line does to the bytes, each call ends in
/// bounded time, with the right result or an error.
#[derive(Debug)]
pub struct Client<L> {
    link: L,
    baud: u32,
    tag: u32,
    receiver: Receiver,
}

impl<L: Link> Client<L> {
    /// `nonce` tells this client's replies and loads from those of earlier ones, so draw it at
    /// random. `baud` only sets the timeouts.
    pub fn new(link: L, baud: u32, nonce: u32) -> Self {
        Self { link, baud, tag: nonce, receiver: Receiver::new() }
    }

    /// The link, to change its settings between calls.
    pub fn link_mut(&mut self) -> &mut L {
        &mut self.link
    }

    /// Gives the link back.
    pub fn into_link(self) -> L {
        self.link
    }

    /// Asks the device what it is and what it holds.
    ///
    /// # Errors
    ///
    /// Any [`ClientError`].
    pub fn greet(&mut self) -> Result<Greeting, ClientError<L::Error>> {
        match self.exchange(&Request::Hello, Duration::ZERO)? {
            Reply::Greeting(greeting) => Ok(greeting),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Sends a map and has the device build it. `numbers` are those of its text, between the
    /// header and the queries. A map that will not fit is refused before any is sent.
    ///
    /// # Errors
    ///
    /// Any [`ClientError`].
    pub fn load(
        &mut self,
        sizes: Load,
        numbers: impl IntoIterator<Item = u32>,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        let (load, mut numbers) = (self.tag, numbers.into_iter().fuse());
        let (mut request, mut sent) = (Request::Load { load, sizes }, 0);
        loop {
            match self.exchange(&request, Duration::ZERO).map_err(lost_after(sent))? {
                Reply::Accepted { received } if received == sent => {}
                _ => return Err(ClientError::Unexpected),
            }
            let numbers: Vec<_, MAX_NUMBERS> = bounded(&mut numbers);
            if numbers.is_empty() {
                break;
            }
            let offset = sent;
            sent = sent.saturating_add(numbers.len() as u32);
            request = Request::Piece { load, offset, numbers };
        }
        let work = BUILD_TIME.saturating_mul(sizes.links);
        match self.exchange(&Request::Build { load }, work).map_err(lost_after(sent))? {
            Reply::Built(map) => Ok(map),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Has the device answer any number of queries from `map`.
    ///
    /// # Errors
    ///
    /// Any [`ClientError`]. The device refuses what [`Index::answer`](crate::Index::answer) does.
    pub fn answer(
        &mut self,
        map: &MapInfo,
        queries: Queries<'_>,
        answers: &mut [u32],
    ) -> Result<(), ClientError<L::Error>> {
        Error::count(Part::Elements, queries.len(), answers.len())
            .map_err(|error| ClientError::Refused(error.into()))?;
        let map = map.id;
        match queries {
            Queries::Portals(trips) => self
                .in_batches::<_, MAX_TRIPS>(trips, answers, |trips| Request::Trips { map, trips }),
            Queries::Maze(steps) => self
                .in_batches::<_, MAX_STEPS>(steps, answers, |steps| Request::Steps { map, steps }),
        }
    }

    fn in_batches<Q: Copy, const LEN: usize>(
        &mut self,
        queries: &[Q],
        answers: &mut [u32],
        request: impl Fn(Vec<Q, LEN>) -> Request,
    ) -> Result<(), ClientError<L::Error>> {
        for (queries, answers) in queries.chunks(LEN).zip(answers.chunks_mut(LEN)) {
            match self.exchange(&request(bounded(queries.iter().copied())), Duration::ZERO)? {
                Reply::Answers(batch) if batch.len() == answers.len() => {
                    answers.iter_mut().zip(batch).for_each(|(to, answer)| *to = answer);
                }
                _ => return Err(ClientError::Unexpected),
            }
        }
        Ok(())
    }

    fn exchange(
        &mut self,
        request: &Request,
        work: Duration,
    ) -> Result<Reply, ClientError<L::Error>> {
        self.tag = self.tag.wrapping_add(1);
        let mut buffer = [0; frame::buffer_len(MAX_REQUEST_LEN)];
        let write = |buffer: &mut [u8]| message::encode(false, self.tag, request, buffer);
        let frame = frame::encode(&mut buffer, write).unwrap_or_default();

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
                    && let Some((header, body)) = message::decode_header(true, reply)
                    && header.tag == self.tag
                {
                    if header.version != VERSION {
                        return Ok(Reply::Refused(Refusal::Version { supported: header.version }));
                    }
                    return message::decode_body(body).ok_or(ClientError::Unexpected);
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

/// If the device has fewer numbers than were `sent`, a stale copy of the request began the load
/// afresh. That is no fault of the map.
fn lost_after<E>(sent: u32) -> impl Fn(ClientError<E>) -> ClientError<E> {
    move |error| match error {
        ClientError::Refused(Refusal::OutOfOrder { .. }) => {
            ClientError::Refused(Refusal::NoSuchLoad)
        }
        ClientError::Refused(Refusal::Engine(Error::Miscount {
            part: Part::Numbers,
            given,
            ..
        })) if given < sent.into() => ClientError::Refused(Refusal::NoSuchLoad),
        _ => error,
    }
}

/// The next `LEN` items at most. `collect` would do, but for its panic.
fn bounded<T, const LEN: usize>(items: impl Iterator<Item = T>) -> Vec<T, LEN> {
    let mut batch = Vec::new();
    items.take(LEN).for_each(|item| drop(batch.push(item)));
    batch
}

/// Why a call to a device failed. `E` is the link's error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ClientError<E> {
    /// The link failed.
    Link(E),
    /// The link ended.
    Closed,
    /// No attempt got a reply.
    Silent,
    /// The device replied, and refuses.
    Refused(Refusal),
    /// The device's reply does not fit the request.
    Unexpected,
}

impl<E: fmt::Display> fmt::Display for ClientError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(error) => write!(f, "the connection was lost: {error}"),
            Self::Closed => f.write_str("the connection was lost"),
            Self::Silent => write!(f, "the device gave no reply in {ATTEMPTS} attempts"),
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Unexpected => f.write_str("the device's reply does not fit the request"),
        }
    }
}

impl<E: core::error::Error + 'static> core::error::Error for ClientError<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Link(error) => Some(error),
            Self::Refused(refusal) => Some(refusal),
            _ => None,
        }
    }
}
