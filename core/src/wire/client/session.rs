//! The client, and the calls that ask a device about itself.

use super::error::ClientError;
use super::line::{Line, Link};
use super::timeouts::{NO_WORK_MICROS, VERIFY_MICROS_A_BYTE};
use crate::wire::limits::BUSY_AFTER;
use crate::wire::message::{Greeting, Offer, Reply, Request, Status};

/// How much of its image a device verifies between two `Busy` replies, at 4 bytes for each unit
/// of budget.
const BYTES_UNTIL_BUSY: u64 = 4 * BUSY_AFTER as u64;

/// Talks to a [`Server`](crate::wire::Server). Whatever the line does to the bytes, each call ends
/// in bounded time, with the right result or a [`ClientError`].
///
/// ```
/// use farwalk_core::wire::{Client, Load};
/// use farwalk_core::{Kind, Queries};
///
/// # use embedded_io::{ErrorKind, ErrorType, Read, Write};
/// # use farwalk_core::wire::{Link, Server, Service};
/// # struct Port<'a>(Server<'a>, std::collections::VecDeque<u8>);
/// # impl ErrorType for Port<'_> { type Error = ErrorKind; }
/// # impl Read for Port<'_> {
/// #     fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
/// #         buffer[0] = self.1.pop_front().ok_or(ErrorKind::TimedOut)?;
/// #         Ok(1)
/// #     }
/// # }
/// # impl Write for Port<'_> {
/// #     fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
/// #         if self.0.push(bytes[0]) { self.1.extend(self.0.respond()) }
/// #         Ok(1)
/// #     }
/// #     fn flush(&mut self) -> Result<(), ErrorKind> { Ok(()) }
/// # }
/// # impl Link for Port<'_> { fn start_timer(&mut self, _: core::time::Duration) {} }
/// # let mut arena = [0; 100];
/// # let port = Port(Server::new(Service::new(&mut arena)), Default::default());
/// # let random_number = 7;
/// let mut client = Client::new(port, 115_200, random_number);
/// client.status()?; // waits for a device that has just been reset
///
/// // Two rooms, each with one exit that leads to the other.
/// let sizes = Load { kind: Kind::Maze, places: 2, links: 2, start: 1 };
/// let map = client.load(sizes, [1, 2, 1, 1])?;
///
/// let mut rooms = [0; 2];
/// client.answer(&map, Queries::Maze(&[7, 1 << 60]), &mut rooms)?;
/// assert_eq!(rooms, [2, 1]);
/// # Ok::<(), farwalk_core::wire::ClientError<ErrorKind>>(())
/// ```
#[derive(Debug)]
pub struct Client<L> {
    pub(super) line: Line<L>,
}

#[expect(clippy::missing_errors_doc, reason = "each may give any `ClientError`")]
impl<L: Link> Client<L> {
    /// A client that talks over `link`.
    ///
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
    /// Call this first, since it waits for as long as a device verifies its image after a reset.
    /// Any other call may fail with [`ClientError::Silent`] meanwhile.
    pub fn status(&mut self) -> Result<Status, ClientError<L::Error>> {
        let work_micros = VERIFY_MICROS_A_BYTE * BYTES_UNTIL_BUSY;
        match self.line.exchange_until_done(&Request::Status, work_micros)? {
            Reply::Status(status) => Ok(status),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Asks the device about its arena and its current map.
    pub fn greet(&mut self) -> Result<Greeting, ClientError<L::Error>> {
        match self.line.exchange(&Request::Hello, NO_WORK_MICROS)? {
            Reply::Greeting(greeting) => Ok(greeting),
            _ => Err(ClientError::Unexpected),
        }
    }

    /// Asks whether the device answers visits, arrivals and fates. If it does not, this returns
    /// [`ClientError::NotOffered`].
    pub fn offer(&mut self) -> Result<Offer, ClientError<L::Error>> {
        let outcome = self.line.exchange(&Request::Offer, NO_WORK_MICROS);
        match outcome.map_err(ClientError::for_question)? {
            Reply::Offer(offer) => Ok(offer),
            _ => Err(ClientError::Unexpected),
        }
    }
}
