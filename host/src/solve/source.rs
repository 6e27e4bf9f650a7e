//! A file or standard input, as buffered bytes with a name for messages.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read};
use std::mem;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use crate::failure::{Name, Outcome};

/// Large enough that system calls cost little, and small enough to stay in the cache.
pub const BUFFER_LEN: usize = 64 << 10;
/// How every image begins.
const IMAGE_LABEL: &[u8] = b"farwalk\0";

/// The file that an argument names, or `None` for standard input, which `-` also stands for.
pub fn file_path(argument: Option<&Path>) -> Option<&Path> {
    argument.filter(|path| path.as_os_str() != "-")
}

/// An open file, or standard input.
pub struct Source {
    pub name: Name,
    pub bytes: Box<dyn BufRead + Send>,
    pub is_terminal: bool,
    /// Whether it is a regular file, so that no read waits for a writer.
    pub is_file: bool,
}

impl Source {
    pub fn open(argument: Option<&Path>) -> Outcome<Self> {
        let Some(path) = file_path(argument) else {
            let name = Name::new("<stdin>");
            let is_file = same_file::Handle::stdin().is_ok_and(|stdin| is_regular(stdin.as_file()));
            let stdin = stdin().map_err(|error| name.unreadable(error))?;
            return Ok(Self::new(name, is_file, stdin));
        };
        let name = Name::new(path);
        let file = File::open(path).map_err(|error| name.unreadable(error))?;
        Ok(Self::new(name, is_regular(&file), file))
    }

    fn new(name: Name, is_file: bool, stream: impl Read + IsTerminal + Send + 'static) -> Self {
        let is_terminal = stream.is_terminal();
        Self { name, is_terminal, is_file, bytes: buffered(stream) }
    }

    /// Turns UTF-16 with a byte-order mark into UTF-8.
    pub fn decoded(mut self) -> Outcome<Self> {
        // A UTF-16 mark begins with one of these two bytes. Other text skips the decoder, which
        // waits for three bytes, and so would stall a first query such as "5\n".
        if let [0xfe | 0xff, ..] = self.fill()? {
            self.bytes = buffered(DecodeReaderBytes::new(self.bytes));
        }
        Ok(self)
    }

    /// Whether the source begins with an image's label. No bytes are consumed. It waits for the
    /// whole label only if the first byte matches, so that a short first query is not stalled.
    pub fn is_image(&mut self) -> Outcome<bool> {
        let mut label = Vec::new();
        if self.fill()?.first() == IMAGE_LABEL.first() {
            let read = (&mut self.bytes).take(IMAGE_LABEL.len() as u64).read_to_end(&mut label);
            read.map_err(|error| self.name.unreadable(error))?;
            self.put_back(label.clone());
        }
        Ok(label == IMAGE_LABEL)
    }

    /// The unread bytes, after a read if there were none. They are empty only at the end.
    pub fn fill(&mut self) -> Outcome<&[u8]> {
        if self.bytes.fill_buf().map_err(|error| self.name.unreadable(error))?.is_empty() {
            // A terminal reports its end only once, and would then wait for more.
            self.bytes = Box::new(io::empty());
        }
        self.bytes.fill_buf().map_err(|error| self.name.unreadable(error))
    }

    /// Makes `bytes` the next to be read.
    pub fn put_back(&mut self, bytes: Vec<u8>) {
        let rest = mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(Cursor::new(bytes).chain(rest));
    }
}

/// Standard input as a file. If the descriptor is not open for reading, `io::Stdin` would report
/// an empty input and no error.
#[cfg(unix)]
fn stdin() -> io::Result<File> {
    use std::os::fd::AsFd;
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// A Windows console gives UTF-16, which `io::Stdin` converts.
#[cfg(not(unix))]
fn stdin() -> io::Result<io::Stdin> {
    Ok(io::stdin())
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

fn buffered(stream: impl Read + Send + 'static) -> Box<dyn BufRead + Send> {
    Box::new(BufReader::with_capacity(BUFFER_LEN, stream))
}
