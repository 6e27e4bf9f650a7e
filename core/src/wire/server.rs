//! A service behind frames.

use embedded_io::{Read, Write};

use super::frame::{self, Receiver};
use super::{MAX_REPLY_LEN, Service, message};
use crate::io;

/// Answers framed requests. [`push`](Self::push) and [`respond`](Self::respond) never block, and
/// [`serve`](Self::serve) is the loop that joins them to a blocking port.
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
#[derive(Debug)]
pub struct Server<'a> {
    service: Service<'a>,
    receiver: Receiver,
    reply: [u8; frame::buffer_len(MAX_REPLY_LEN)],
}

impl<'a> Server<'a> {
    /// A server that waits for its first frame.
    pub const fn new(service: Service<'a>) -> Self {
        Self { service, receiver: Receiver::new(), reply: [0; _] }
    }

    /// The service behind it.
    pub fn service_mut(&mut self) -> &mut Service<'a> {
        &mut self.service
    }

    /// Takes a byte from the line in constant time, and says whether a frame is waiting for
    /// [`respond`](Self::respond). While one is, bytes are dropped.
    pub fn push(&mut self, byte: u8) -> bool {
        self.receiver.push(byte)
    }

    /// Acts on the waiting frame, which may take as long as a build, and gives the bytes to send.
    /// There are none if no frame was waiting, or if it was damaged.
    #[inline(never)] // Its locals leave the stack with it.
    pub fn respond(&mut self) -> &[u8] {
        let reply = self.receiver.take().and_then(|request| self.service.reply_to(request));
        let framed = reply.and_then(|(tag, body)| {
            frame::encode(&mut self.reply, |buffer| message::encode(true, tag, &body, buffer))
        });
        framed.unwrap_or_default()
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
