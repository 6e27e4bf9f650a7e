//! A serial port as the client's link: every read and write ends by a deadline.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use farwalk_core::wire::Link;
use serialport::{ErrorKind, SerialPort, SerialPortBuilder};

use crate::failure::{Name, Outcome};

pub struct Serial {
    port: Box<dyn SerialPort>,
    deadline: Instant,
}

impl Serial {
    pub fn open(path: &str, baud: u32) -> Outcome<Self> {
        // macOS cannot set the speed of a pseudo-terminal. With a baud of 0, `serialport` does not
        // try to.
        let is_macos_pty = cfg!(target_os = "macos") && path.starts_with("/dev/ttys");
        let baud = if is_macos_pty { 0 } else { baud };
        // Many USB boards send nothing until DTR is on, and Windows leaves it off.
        let settings = serialport::new(path, baud).dtr_on_open(true);
        let port = open_locked(settings).map_err(|error| {
            let advice = advice(error.kind());
            Name::new(path).failure(format_args!("cannot open the port: {error}; {advice}"))
        })?;
        Ok(Self { port, deadline: Instant::now() })
    }

    /// The port, set to wait no longer than the deadline.
    fn until_deadline(&mut self) -> io::Result<&mut dyn SerialPort> {
        let left = self.deadline.checked_duration_since(Instant::now());
        let left = left.ok_or(io::ErrorKind::TimedOut)?;
        // Windows counts whole milliseconds, and takes 0 for no limit.
        self.port.set_timeout(left.max(Duration::from_millis(1)))?;
        Ok(&mut *self.port)
    }
}

/// Keeps other clients out with a file lock alone, which ends with the process. The exclusive mode
/// of `serialport` also sets `TIOCEXCL`, which a pseudo-terminal keeps after Ctrl-C.
#[cfg(unix)]
fn open_locked(settings: SerialPortBuilder) -> serialport::Result<Box<dyn SerialPort>> {
    use std::fs::{File, TryLockError};
    use std::os::fd::{AsRawFd, BorrowedFd};

    let port = settings.exclusive(false).open_native()?;
    // SAFETY: `port` keeps the descriptor open for longer than it is borrowed.
    #[expect(unsafe_code, reason = "`serialport` lends its descriptor only as a number")]
    let descriptor = unsafe { BorrowedFd::borrow_raw(port.as_raw_fd()) };
    // `serialport` polls and then reads. If another program takes the bytes in between, a blocking
    // read would wait past any deadline.
    rustix::io::ioctl_fionbio(descriptor, true).map_err(io::Error::from)?;
    // A copy of a descriptor shares its lock, so this makes the port's shared lock exclusive.
    match File::from(descriptor.try_clone_to_owned()?).try_lock() {
        Ok(()) => Ok(Box::new(port)),
        Err(TryLockError::WouldBlock) => {
            Err(serialport::Error::new(ErrorKind::NoDevice, "it is in use"))
        }
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Windows gives a port to one program at a time.
#[cfg(not(unix))]
fn open_locked(settings: SerialPortBuilder) -> serialport::Result<Box<dyn SerialPort>> {
    settings.open()
}

/// What to do about a port that does not open.
fn advice(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Io(io::ErrorKind::NotFound) => {
            "check the name and the cable: boards appear as /dev/ttyACM0, /dev/ttyUSB0 or COM3"
        }
        ErrorKind::Io(io::ErrorKind::PermissionDenied) => {
            "join the group that owns it, often dialout"
        }
        // On Windows, `serialport` gives this one kind for a missing port and for a busy one.
        ErrorKind::NoDevice if cfg!(windows) => {
            "check the cable and the name, such as COM3, and that no other program has it open"
        }
        ErrorKind::NoDevice => "if it is busy, close the other program that has it open",
        _ => "check that it is a serial port, and that it has this baud rate",
    }
}

impl embedded_io::ErrorType for Serial {
    type Error = io::Error;
}

impl embedded_io::Read for Serial {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match Read::read(self.until_deadline()?, buffer) {
                // Both results mean that another program with the port open took the bytes first;
                // its settings decide which one comes. After a hang-up, the next read fails.
                Ok(0) if !buffer.is_empty() => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return result,
            }
        }
    }
}

impl embedded_io::Write for Serial {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match Write::write(self.until_deadline()?, bytes) {
                // This is how a write times out on Windows.
                Ok(0) if !bytes.is_empty() => return Err(io::ErrorKind::TimedOut.into()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return result,
            }
        }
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
