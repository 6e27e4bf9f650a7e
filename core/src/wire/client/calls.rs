//! A client: what a device holds, and sending it a map or an image.

use heapless::Vec;
use serde::Serialize;

use super::error::ClientError;
use super::line::{Line, Link};
use crate::base::{Error, IfFull, Part};
use crate::wire::limits::{BUSY_AFTER, PIECE_BYTES, PIECE_NUMBERS};
use crate::wire::message::{Greeting, Load, MapInfo, Refusal, Reply, Request, Status};

/// What a first wait allows a build, for each slot or exit: 800 cycles at 16 MHz.
const BUILD_MICROS: u64 = 50;
/// What it allows an erase, for each byte: 3.3 s for a sector of 64 KiB.
const ERASE_MICROS: u64 = 50;
/// What it allows a verification, for each byte: enough for a chip on a bus of 4 MHz.
const VERIFY_MICROS: u64 = 2;

/// Talks to a [`Server`](crate::wire::Server). Whatever the line does to the bytes, each call ends in
/// bounded time, with the right result or a [`ClientError`].
///
/// ```
/// use farwalk_core::wire::{Client, ClientError, Link, Load};
/// use farwalk_core::{Kind, Queries};
///
/// fn ask<L: Link>(port: L, random: u32) -> Result<[u32; 2], ClientError<L::Error>> {
///     let mut client = Client::new(port, 115_200, random);
///     client.status()?;
///     let sizes = Load { kind: Kind::Maze, places: 2, links: 2, start: 1 };
///     let (map, mut rooms) = (client.load(sizes, [1, 2, 1, 1])?, [0; 2]);
///     client.answer(&map, Queries::Maze(&[7, 1 << 60]), &mut rooms)?;
///     Ok(rooms)
/// }
/// ```
#[derive(Debug)]
pub struct Client<L> {
    pub(super) line: Line<L>,
}

#[expect(clippy::missing_errors_doc, reason = "each may give any `ClientError`")]
impl<L: Link> Client<L> {
    /// `nonce` tells this client's replies and loads from those of earlier ones, so draw it at
    /// random. `baud` only sets the first timeouts, which grow if the line or the device is slower.
    pub fn new(link: L, baud: u32, nonce: u32) -> Self {
        Self { line: Line::new(link, baud, nonce) }
    }

    /// Gives the link back.
    pub fn into_link(self) -> L {
        self.line.link
    }

    /// Asks the device about its image and its flash.
    ///
    /// Call it first: it waits as long as a device verifies its image after a reset. Any other call
    /// may take such a device for silent.
    pub fn status(&mut self) -> Result<Status, ClientError<L::Error>> {
        let verifying = VERIFY_MICROS * 4 * u64::from(BUSY_AFTER);
        match self.line.exchange_until_done(&Request::Status, verifying)? {
            Reply::Status(status) => Ok(status),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Asks the device about its arena, and the map that it answers from.
    pub fn greet(&mut self) -> Result<Greeting, ClientError<L::Error>> {
        match self.line.exchange(&Request::Hello, 0)? {
            Reply::Greeting(greeting) => Ok(greeting),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Sends a map and has the device build it. `numbers` are those of its text, between the
    /// header and the queries. A map that will not fit is refused before any is sent.
    pub fn load(
        &mut self,
        sizes: Load,
        numbers: impl IntoIterator<Item = u32>,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        let (load, mut sent) = (self.line.tag, 0_u32);
        self.send(&Request::Load { load, sizes }, sent, 0)?;
        for numbers in pieces::<_, PIECE_NUMBERS>(numbers) {
            let offset = sent;
            sent = sent.saturating_add(numbers.len() as u32);
            self.send(&Request::Piece { load, offset, numbers }, sent, 0)?;
        }
        self.finish(&Request::Build { load }, sent, BUILD_MICROS * u64::from(sizes.links))
    }

    /// Writes an image to the device's flash. The device verifies it, and serves it from then on,
    /// also after a reset. An image that will not fit is refused before anything is erased.
    ///
    /// After an error the device has its old image or the new one, or with [`IfFull::Overwrite`]
    /// perhaps none. [`status`](Self::status) says which.
    pub fn store(
        &mut self,
        image: impl IntoIterator<Item = u8, IntoIter: ExactSizeIterator>,
        if_full: IfFull,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        let sector = self.status()?.space.ok_or(Refusal::CannotStore)?.sector_bytes;
        // The first piece and the commit may each erase at both ends of the flash.
        let erasing = 2 * ERASE_MICROS * u64::from(sector);

        let (store, image, mut sent) = (self.line.tag, image.into_iter(), 0_u32);
        let len = u32::try_from(image.len()).unwrap_or(u32::MAX);
        let overwrite = if_full == IfFull::Overwrite;
        self.send(&Request::Store { store, len, overwrite }, sent, 0)?;
        for bytes in pieces::<_, PIECE_BYTES>(image) {
            let offset = sent;
            sent = sent.saturating_add(bytes.len() as u32);
            let enters_sector = offset.checked_next_multiple_of(sector).is_some_and(|at| at < sent);
            let work = if enters_sector { erasing } else { 0 };
            self.send(&Request::Bytes { store, offset, bytes: &bytes }, sent, work)?;
        }
        self.finish(&Request::Commit { store }, sent, VERIFY_MICROS * u64::from(len) + erasing)
    }

    /// Sends a part of a load, a store or a watch, which brings what the device has up to `sent`.
    pub(super) fn send(
        &mut self,
        request: &impl Serialize,
        sent: u32,
        work_micros: u64,
    ) -> Result<(), ClientError<L::Error>> {
        match self.line.exchange_until_done(request, work_micros).map_err(lost_after(sent))? {
            Reply::Accepted { received } if received == sent => Ok(()),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Sends the end of a load or a store.
    fn finish(
        &mut self,
        request: &Request<'_>,
        sent: u32,
        work_micros: u64,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        match self.line.exchange(request, work_micros).map_err(lost_after(sent))? {
            Reply::Built(map) => Ok(map),
            _ => Err(ClientError::Unexpected),
        }
    }
}

/// If the device has less than was `sent`, a stale copy of the first request began afresh. That is
/// no fault of the map.
fn lost_after<E>(sent: u32) -> impl Fn(ClientError<E>) -> ClientError<E> {
    move |error| match error {
        ClientError::Refused(Refusal::OutOfOrder { .. }) => Refusal::NoSuchLoad.into(),
        ClientError::Refused(Refusal::Engine(Error::Miscount {
            part: Part::Numbers,
            given,
            ..
        })) if given < sent.into() => Refusal::NoSuchLoad.into(),
        _ => error,
    }
}

/// The items, `LEN` at a time.
pub(super) fn pieces<T, const LEN: usize>(
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = Vec<T, LEN>> {
    let mut items = items.into_iter().fuse();
    core::iter::from_fn(move || {
        let mut piece = Vec::new();
        // `collect` would do, but for its panic.
        items.by_ref().take(LEN).for_each(|item| drop(piece.push(item)));
        (!piece.is_empty()).then_some(piece)
    })
}
