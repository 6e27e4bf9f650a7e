//! A quick link to a board under QEMU.

use std::io;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use farwalk_core::wire::{Client, Link};

/// A link whose attempts are short, so that a lost frame costs little time.
pub struct Hasty {
    socket: UnixStream,
    deadline: Instant,
    /// All that was read.
    heard: Vec<u8>,
}

impl Hasty {
    /// Waits until the board has booted. The low baud rate gives a busy machine time to reply.
    pub(super) fn client(socket: UnixStream) -> Client<Self> {
        let mut link = Self { socket, deadline: Instant::now(), heard: Vec::new() };
        assert!((0..50).any(|nonce| Client::new(&mut link, 115_200, nonce << 8).greet().is_ok()));
        Client::new(link, 300, 1 << 20)
    }

    /// The text that came between the frames since the last call.
    pub fn take_text(&mut self) -> String {
        let heard = std::mem::take(&mut self.heard);
        // A frame begins with a short code, and never with a letter.
        let texts = heard.split(|&byte| byte == 0).filter(|part| part.first() >= Some(&b'a'));
        String::from_utf8(texts.flatten().copied().collect()).unwrap()
    }
}

impl embedded_io::ErrorType for Hasty {
    type Error = io::Error;
}

impl embedded_io::Read for Hasty {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.socket.set_read_timeout(Some(left)).map_err(|_| io::ErrorKind::TimedOut)?;
        let len = io::Read::read(&mut self.socket, buffer).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => io::ErrorKind::TimedOut.into(),
            _ => error,
        })?;
        self.heard.extend(&buffer[..len]);
        Ok(len)
    }
}

impl embedded_io::Write for Hasty {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::Write::write(&mut self.socket, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Hasty {
    fn start_timer(&mut self, timeout: Duration) {
        self.deadline = Instant::now() + timeout / 5;
    }
}
