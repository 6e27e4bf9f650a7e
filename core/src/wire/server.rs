//! A service behind frames.

use core::fmt;
use core::task::Poll;

use embedded_io::{Read, Write};

use super::frame::{self, Receiver};
use super::images::{Images, InMemory};
use super::loader::{Loader, Loads};
use super::message::Reply;
use super::service::Service;
use crate::base::Progress;
use crate::base::io;

/// Answers framed requests. [`push`](Self::push), [`step`](Self::step) and
/// [`respond`](Self::respond) never wait for the line, and [`serve`](Self::serve) is the loop that
/// joins them to a blocking port.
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
pub struct Server<'a, L = Loader<'a>, I = InMemory<'a>> {
    service: Service<'a, L, I>,
    receiver: Receiver,
    /// Not 0 while a reply waits for `respond`, in the receiver's bytes.
    reply_len: usize,
}

impl<'a, L: Loads, I: Images> Server<'a, L, I> {
    /// A server that waits for its first frame.
    pub const fn new(service: Service<'a, L, I>) -> Self {
        Self { service, receiver: Receiver::new(), reply_len: 0 }
    }

    /// The service behind it.
    pub fn service(&self) -> &Service<'a, L, I> {
        &self.service
    }

    /// The service behind it.
    pub fn service_mut(&mut self) -> &mut Service<'a, L, I> {
        &mut self.service
    }

    /// Takes a byte from the line in constant time, and says whether a frame is waiting for
    /// [`respond`](Self::respond). While one is, bytes are dropped.
    pub fn push(&mut self, byte: u8) -> bool {
        self.reply_len != 0 || self.receiver.push(byte)
    }

    /// Works on the waiting frame, as far as [`Service::handle`] does with this budget.
    /// With no frame waiting it is [`Service::step`]. Once it is done,
    /// [`respond`](Self::respond) takes no time.
    pub fn step(&mut self, budget: u32) -> Progress {
        if self.reply_len == 0 && !self.receiver.is_complete() {
            return self.service.step(budget);
        }
        self.work_on_frame(budget)
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn work_on_frame(&mut self, budget: u32) -> Progress {
        let Some(request) = self.receiver.take() else { return Progress::Done };
        let mut reply = Reply::NONE;
        match self.service.reply_to(request, &mut reply, budget) {
            Poll::Pending => {
                self.receiver.put_back();
                return Progress::Pending;
            }
            Poll::Ready(None) => {}
            Poll::Ready(Some(header)) => {
                self.reply_len = frame::encode(&(header, &reply), &mut self.receiver.bytes)
                    .map_or(0, <[u8]>::len);
            }
        }
        Progress::Done
    }

    /// Acts on the waiting frame, which may take as long as a build, and gives the bytes to send.
    /// There are none if no frame was waiting, or if it was damaged.
    pub fn respond(&mut self) -> &[u8] {
        while self.work_on_frame(u32::MAX).is_pending() {}
        self.receiver.bytes.get(..core::mem::take(&mut self.reply_len)).unwrap_or_default()
    }

    /// Answers requests until the port ends, which a UART never does.
    ///
    /// # Errors
    ///
    /// The port's. The server is unharmed, and may be called again.
    pub fn serve<P: Read + Write>(&mut self, port: &mut P) -> Result<(), P::Error> {
        let mut byte = [0];
        while port.read(&mut byte)? != 0 {
            if self.push(u8::from_le_bytes(byte)) {
                if !io::write_all(port, self.respond())? {
                    break;
                }
                port.flush()?;
            }
        }
        Ok(())
    }
}

impl<L: Loads, I: Images> fmt::Debug for Server<'_, L, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("service", &self.service).finish_non_exhaustive()
    }
}
