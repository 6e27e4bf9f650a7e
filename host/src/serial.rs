//! A serial port as the client's link.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use farwalk_core::wire::Link;
use serialport::{ErrorKind, SerialPort};

use crate::failure::{Name, Outcome};

pub struct Serial {
    port: Box<dyn SerialPort>,
    deadline: Instant,
}

impl Serial {
    pub fn open(path: &str, baud: u32) -> Outcome<Self> {
        let port = serialport::new(path, baud).open().map_err(|error| {
            let advice = match error.kind() {
                ErrorKind::Io(io::ErrorKind::NotFound) => {
                    "check the name and the cable: boards appear as /dev/ttyACM0, /dev/ttyUSB0 or COM3"
                }
                ErrorKind::Io(io::ErrorKind::PermissionDenied) => {
                    "join the group that owns it, often dialout"
                }
                ErrorKind::NoDevice => "if it is busy, close the other program that has it open",
                _ => "check that it is a serial port, and that it has this baud rate",
            };
            Name::new(path).failure(format_args!("cannot open the port: {error}; {advice}"))
        })?;
        Ok(Self { port, deadline: Instant::now() })
    }

    /// The port, set to wait no longer than the deadline.
    fn until_deadline(&mut self) -> io::Result<&mut dyn SerialPort> {
        let left = self.deadline.checked_duration_since(Instant::now());
        self.port.set_timeout(left.ok_or(io::ErrorKind::TimedOut)?)?;
        Ok(&mut *self.port)
    }
}

impl embedded_io::ErrorType for Serial {
    type Error = io::Error;
}

impl embedded_io::Read for Serial {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Read::read(self.until_deadline()?, buffer)
    }
}

impl embedded_io::Write for Serial {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Write::write(self.until_deadline()?, bytes)
    }

    /// The system sends what was written by itself, and waiting for that has no timeout.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Serial {
    fn start_timer(&mut self, timeout: Duration) {
        self.deadline = Instant::now() + timeout;
    }
}
