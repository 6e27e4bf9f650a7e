//! What a client can ask of a device, as series of requests.

use core::time::Duration;

use heapless::Vec;

use super::error::ClientError;
use super::line::{Line, Link};
use crate::ground::IfFull;
use crate::ground::{Error, Part};
use crate::map::Queries;
use crate::wire::limits::{BUSY_AFTER, MAX_BYTES, MAX_NUMBERS, MAX_STEPS, MAX_TRIPS};
use crate::wire::message::{Greeting, Load, MapInfo, Refusal, Reply, Request, Status};

/// What each attempt allows a build, for each slot or exit. All attempts together give a 16 MHz
/// core about 10,000 cycles for each.
const BUILD_TIME: Duration = Duration::from_micros(50);
/// What each attempt allows an erase, for each byte: 3.3 s for a sector of 64 KiB.
const ERASE_TIME: Duration = Duration::from_micros(50);
/// What each attempt allows a verification, for each byte. All attempts together are enough for a
/// flash chip on a bus of 500 kHz.
const VERIFY_TIME: Duration = Duration::from_micros(2);
/// Enough for a device to verify all that its flash can address, at 4 bytes a unit.
const MOST_BUSY_REPLIES: u32 = u32::MAX / 4 / BUSY_AFTER;

/// Talks to a [`Server`](crate::wire::Server). Whatever the line does to the bytes, each call ends in
/// bounded time, with the right result or an error.
///
/// ```
/// use std::collections::VecDeque;
/// use std::time::Duration;
///
/// use farwalk_core::embedded_io::{ErrorKind, ErrorType, Read, Write};
/// use farwalk_core::wire::{Client, Link, Load, Server, Service};
/// use farwalk_core::{Kind, Queries};
///
/// /// In place of a serial port: a server, and what it has replied.
/// struct Wire<'a>(Server<'a>, VecDeque<u8>);
///
/// impl ErrorType for Wire<'_> {
///     type Error = ErrorKind;
/// }
/// impl Read for Wire<'_> {
///     fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
///         buffer[0] = self.1.pop_front().ok_or(ErrorKind::TimedOut)?;
///         Ok(1)
///     }
/// }
/// impl Write for Wire<'_> {
///     fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
///         if self.0.push(bytes[0]) {
///             self.1.extend(self.0.respond());
///         }
///         Ok(1)
///     }
///     fn flush(&mut self) -> Result<(), ErrorKind> {
///         Ok(())
///     }
/// }
/// impl Link for Wire<'_> {
///     fn start_timer(&mut self, _: Duration) {} // This line never waits.
/// }
///
/// let mut arena = [0; 100];
/// let wire = Wire(Server::new(Service::new(&mut arena)), VecDeque::new());
/// let mut client = Client::new(wire, 115_200, 0x5eed);
///
/// let sizes = Load { kind: Kind::Maze, places: 2, links: 2, start: 1 };
/// let map = client.load(sizes, [1, 2, 1, 1])?;
/// let mut rooms = [0; 2];
/// client.answer(&map, Queries::Maze(&[7, 1 << 60]), &mut rooms)?;
/// assert_eq!(rooms, [2, 1]);
/// # Ok::<(), farwalk_core::wire::ClientError<ErrorKind>>(())
/// ```
#[derive(Debug)]
pub struct Client<L> {
    line: Line<L>,
}

impl<L: Link> Client<L> {
    /// `nonce` tells this client's replies and loads from those of earlier ones, so draw it at
    /// random. `baud` only sets the timeouts.
    pub fn new(link: L, baud: u32, nonce: u32) -> Self {
        Self { line: Line::new(link, baud, nonce) }
    }

    /// The link, to change its settings between calls.
    pub fn link_mut(&mut self) -> &mut L {
        &mut self.line.link
    }

    /// Gives the link back.
    pub fn into_link(self) -> L {
        self.line.link
    }

    /// Asks the device what it is and what it holds.
    ///
    /// # Errors
    ///
    /// Any [`ClientError`].
    pub fn greet(&mut self) -> Result<Greeting, ClientError<L::Error>> {
        match self.line.exchange(&Request::Hello, Duration::ZERO)? {
            Reply::Greeting(greeting) => Ok(greeting),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Asks the device what it can do. Firmware that is older than this request gives `None`.
    ///
    /// Call it first: it waits as long as a device verifies its image after a reset. Any other call
    /// may take such a device for silent.
    ///
    /// # Errors
    ///
    /// Any [`ClientError`].
    pub fn status(&mut self) -> Result<Option<Status>, ClientError<L::Error>> {
        for _ in 0..MOST_BUSY_REPLIES {
            match self.line.exchange(&Request::Status, Duration::ZERO) {
                Ok(Reply::Status(status)) => return Ok(Some(status)),
                Ok(_) => return Err(ClientError::Unexpected),
                Err(ClientError::Refused(Refusal::Busy)) => {}
                Err(ClientError::Refused(Refusal::Malformed)) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        Err(ClientError::Refused(Refusal::Busy))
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
        let (load, mut numbers, mut sent) = (self.line.tag, numbers.into_iter().fuse(), 0_u32);
        self.send(&Request::Load { load, sizes }, sent, Duration::ZERO)?;
        while let Some(numbers) = next_batch::<_, MAX_NUMBERS>(&mut numbers) {
            let offset = sent;
            sent = sent.saturating_add(numbers.len() as u32);
            self.send(&Request::Piece { load, offset, numbers }, sent, Duration::ZERO)?;
        }
        self.finish(&Request::Build { load }, sent, BUILD_TIME.saturating_mul(sizes.links))
    }

    /// Writes an image to the device's flash. The device verifies it, and serves it from then on,
    /// also after a reset. An image that will not fit is refused before anything is erased.
    ///
    /// # Errors
    ///
    /// Any [`ClientError`]. The device then has its old image or the new one, or with
    /// [`IfFull::Overwrite`] perhaps none.
    pub fn store(
        &mut self,
        image: impl IntoIterator<Item = u8, IntoIter: ExactSizeIterator>,
        if_full: IfFull,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        let space = self.status()?.and_then(|status| status.space);
        let sector = space.ok_or(ClientError::Refused(Refusal::CannotStore))?.sector_bytes;
        // The first piece and the commit may each erase at both ends of the flash.
        let erasing = ERASE_TIME.saturating_mul(sector).saturating_mul(2);

        let (store, mut image, mut sent) = (self.line.tag, image.into_iter().fuse(), 0_u32);
        let len = u32::try_from(image.len()).unwrap_or(u32::MAX);
        let overwrite = if_full == IfFull::Overwrite;
        self.send(&Request::Store { store, len, overwrite }, sent, Duration::ZERO)?;
        while let Some(bytes) = next_batch::<_, MAX_BYTES>(&mut image) {
            let offset = sent;
            sent = sent.saturating_add(bytes.len() as u32);
            let enters_sector = offset.checked_next_multiple_of(sector).is_some_and(|at| at < sent);
            let work = if enters_sector { erasing } else { Duration::ZERO };
            self.send(&Request::Bytes { store, offset, bytes: &bytes }, sent, work)?;
        }
        let work = VERIFY_TIME.saturating_mul(len).saturating_add(erasing);
        self.finish(&Request::Commit { store }, sent, work)
    }

    /// Sends a part of a load or a store, which brings the numbers or bytes up to `sent`.
    fn send(
        &mut self,
        request: &Request<'_>,
        sent: u32,
        work: Duration,
    ) -> Result<(), ClientError<L::Error>> {
        match self.line.exchange(request, work).map_err(lost_after(sent))? {
            Reply::Accepted { received } if received == sent => Ok(()),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Sends the end of a load or a store.
    fn finish(
        &mut self,
        request: &Request<'_>,
        sent: u32,
        work: Duration,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        match self.line.exchange(request, work).map_err(lost_after(sent))? {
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
        request: impl Fn(Vec<Q, LEN>) -> Request<'static>,
    ) -> Result<(), ClientError<L::Error>> {
        let mut queries = queries.iter().copied();
        let batches = core::iter::from_fn(|| next_batch(&mut queries));
        for (queries, answers) in batches.zip(answers.chunks_mut(LEN)) {
            match self.line.exchange(&request(queries), Duration::ZERO)? {
                Reply::Answers(batch) if batch.len() == answers.len() => {
                    answers.iter_mut().zip(batch).for_each(|(to, answer)| *to = answer);
                }
                _ => return Err(ClientError::Unexpected),
            }
        }
        Ok(())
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

/// The next `LEN` items at most, unless there are none. `collect` would do, but for its panic.
fn next_batch<T, const LEN: usize>(items: &mut impl Iterator<Item = T>) -> Option<Vec<T, LEN>> {
    let mut batch = Vec::new();
    items.take(LEN).for_each(|item| drop(batch.push(item)));
    (!batch.is_empty()).then_some(batch)
}
