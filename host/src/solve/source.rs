//! A file or standard input, as bytes.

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

/// `None` stands for standard input.
pub fn file_path(argument: Option<&Path>) -> Option<&Path> {
    argument.filter(|path| path.as_os_str() != "-")
}

pub struct Source {
    pub name: Name,
    pub bytes: Box<dyn BufRead + Send>,
    pub is_terminal: bool,
    /// Whether it is a regular file, so that no read waits for a writer.
    pub is_file: bool,
}

impl Source {
    pub fn open(argument: Option<&Path>) -> Outcome<Self> {
        let is_regular = |file: &File| file.metadata().is_ok_and(|metadata| metadata.is_file());
        let Some(path) = file_path(argument) else {
            let is_file = same_file::Handle::stdin().is_ok_and(|stdin| is_regular(stdin.as_file()));
            return Ok(Self::new(Name::new("<stdin>"), is_file, io::stdin()));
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
        // The decoder waits for three bytes, which would stall a first query such as "5\n".
        if let [0xfe | 0xff, ..] = self.fill()? {
            self.bytes = buffered(DecodeReaderBytes::new(self.bytes));
        }
        Ok(self)
    }

    /// It waits for the whole label only if the first byte is that of no map's text.
    pub fn is_image(&mut self) -> Outcome<bool> {
        let mut label = Vec::new();
        if self.fill()?.first() == IMAGE_LABEL.first() {
            let read = (&mut self.bytes).take(IMAGE_LABEL.len() as u64).read_to_end(&mut label);
            read.map_err(|error| self.name.unreadable(error))?;
            self.put_back(label.clone());
        }
        Ok(label == IMAGE_LABEL)
    }

    /// The unread bytes, after a read if there were none. Only at the end are there still none.
    pub fn fill(&mut self) -> Outcome<&[u8]> {
        if self.bytes.fill_buf().map_err(|error| self.name.unreadable(error))?.is_empty() {
            // A terminal tells its end only once.
            self.bytes = Box::new(io::empty());
        }
        self.bytes.fill_buf().map_err(|error| self.name.unreadable(error))
    }

    pub fn put_back(&mut self, bytes: Vec<u8>) {
        let rest = mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(Cursor::new(bytes).chain(rest));
    }
}

fn buffered(stream: impl Read + Send + 'static) -> Box<dyn BufRead + Send> {
    Box::new(BufReader::with_capacity(BUFFER_LEN, stream))
}
