//! The device's end of the line: it gathers a frame, has the service answer, and frames the reply.

use core::task::Poll;
use core::{fmt, mem};

use embedded_io::{Read, Write};

use super::frame::{self, Receiver};
use super::images::{Images, InMemory};
use super::loader::{Loader, Loads};
use super::message::Reply;
use super::service::Service;
use crate::base::io;
use crate::base::{Budget, Progress};

/// A [`Service`] that answers framed requests, such as those of `farwalk --device`.
///
/// [`push`](Self::push), [`step`](Self::step) and [`respond`](Self::respond) never wait for the
/// line, so they suit a main loop or an async task. With a blocking port, [`serve`](Self::serve)
/// is the whole loop.
///
/// ```
/// use farwalk_core::wire::{Server, Service};
///
/// # let bytes_from_uart = *b"\
/// #     \x00\x02\x01\x0c\x02\x01\x01\x01\x05\x08\x01\xc1\xf4\x78\x91\x00\x00\x02\x01\x04\x03\x02\
/// #     \x01\x13\x0d\x01\x02\x03\x03\x01\x04\x01\x02\x02\x05\x02\x01\x04\xde\xa4\x80\x26\x00\x00\
/// #     \x02\x01\x08\x04\x03\x01\x24\x15\x61\xa0\x00";
/// # let send_to_uart = |reply: &[u8]| assert!(!reply.is_empty());
/// let mut arena = [0; 256];
/// let mut server = Server::new(Service::new(&mut arena));
/// for byte in bytes_from_uart {
///     if server.push(byte) {
///         while server.step(100).is_pending() {
///             // Feed the watchdog, or yield.
///         }
///         send_to_uart(server.respond());
///     }
/// }
///
/// // A client has loaded a maze, and the firmware can query that too.
/// assert_eq!(server.service_mut().with_index(|maze| maze.room_after(6))??, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server<'a, L = Loader<'a>, I = InMemory<'a>> {
    service: Service<'a, L, I>,
    receiver: Receiver,
    /// The length of the reply that waits in the receiver's buffer for `respond`, or 0.
    reply_len: usize,
}

impl<'a, L: Loads, I: Images> Server<'a, L, I> {
    /// A server that waits for its first frame.
    pub const fn new(service: Service<'a, L, I>) -> Self {
        Self { service, receiver: Receiver::new(), reply_len: 0 }
    }

    /// The service, to see which map it holds.
    pub fn service(&self) -> &Service<'a, L, I> {
        &self.service
    }

    /// The service, to query its map or to give it an image.
    pub fn service_mut(&mut self) -> &mut Service<'a, L, I> {
        &mut self.service
    }

    /// Takes a byte from the line in constant time, and says whether a frame is waiting for
    /// [`respond`](Self::respond). While one is, bytes are dropped.
    pub fn push(&mut self, byte: u8) -> bool {
        self.has_reply() || self.receiver.push(byte)
    }

    /// Works on the waiting frame, as far as [`Service::handle`] does with this budget. Once the
    /// work is done, [`respond`](Self::respond) takes no time.
    ///
    /// If no frame is waiting, this calls [`Service::step`].
    pub fn step(&mut self, budget: u32) -> Progress {
        if self.has_reply() || self.receiver.is_complete() {
            self.work_on_frame(budget)
        } else {
            self.service.step(budget)
        }
    }

    /// Finishes the work on the waiting frame, which may take as long as a build, and returns the
    /// bytes to send. There are none if no frame was waiting, or if it was damaged.
    pub fn respond(&mut self) -> &[u8] {
        while self.work_on_frame(Budget::UNLIMITED).is_pending() {}
        let len = mem::take(&mut self.reply_len);
        self.receiver.buffer.get(..len).unwrap_or_default()
    }

    /// Answers requests until the port ends, which a UART never does.
    ///
    /// ```
    /// use farwalk_core::wire::{Server, Service};
    ///
    /// fn run(mut uart: impl embedded_io::Read + embedded_io::Write, arena: &mut [u32]) -> ! {
    ///     let mut server = Server::new(Service::new(arena));
    ///     loop {
    ///         // A UART error costs one frame, which the client sends again.
    ///         let _ = server.serve(&mut uart);
    ///     }
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// An error of the port. The server is unharmed, and may be called again.
    pub fn serve<P: Read + Write>(&mut self, port: &mut P) -> Result<(), P::Error> {
        let mut byte = 0;
        while port.read(core::slice::from_mut(&mut byte))? != 0 {
            if self.push(byte) {
                let is_open = io::write_all(port, self.respond())?;
                if !is_open {
                    break;
                }
                port.flush()?;
            }
        }
        Ok(())
    }

    fn has_reply(&self) -> bool {
        self.reply_len != 0
    }

    /// Takes a step on the receiver's frame. The last step replaces the frame by its reply.
    #[inline(never)] // Inlined, the reply would stay on the stack for as long as the caller runs.
    fn work_on_frame(&mut self, budget: u32) -> Progress {
        if let Some(request) = self.receiver.message() {
            let mut reply = Reply::PLACEHOLDER;
            let Poll::Ready(header) = self.service.reply_to(request, &mut reply, budget) else {
                return Progress::Pending;
            };
            // A message that is no request gets no header, and so no reply.
            if let Some(header) = header
                && let Some(frame) = frame::encode(&(header, &reply), &mut self.receiver.buffer)
            {
                self.reply_len = frame.len();
            }
        }
        self.receiver.discard();
        Progress::Done
    }
}

impl<L: Loads, I: Images> fmt::Debug for Server<'_, L, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("service", &self.service).finish_non_exhaustive()
    }
}
