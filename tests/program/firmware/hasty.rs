use std::io;
use std::time::{Duration, Instant};

use farwalk_core::wire::{Client, Link};
use serialport::SerialPort;

/// A link whose attempts are short, so that a lost frame costs little time.
pub struct Hasty(Box<dyn SerialPort>, Instant);

impl Hasty {
    /// Waits out QEMU's first reply, which can take a second.
    pub fn open(port: &str) -> Self {
        let mut link = Self(serialport::new(port, 115_200).open().unwrap(), Instant::now());
        assert!((0..50).any(|nonce| Client::new(&mut link, 115_200, nonce << 8).greet().is_ok()));
        link
    }
}

impl embedded_io::ErrorType for Hasty {
    type Error = io::Error;
}

impl embedded_io::Read for Hasty {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.0.set_timeout(left)?;
        self.0.read(buffer)
    }
}

impl embedded_io::Write for Hasty {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.set_timeout(Duration::from_secs(10))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Hasty {
    fn start_timer(&mut self, timeout: Duration) {
        self.1 = Instant::now() + timeout / 5;
    }
}
