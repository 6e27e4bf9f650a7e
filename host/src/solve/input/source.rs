//! A file or standard input, as bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read};
use std::mem;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use crate::failure::{Name, Outcome};

/// How every image begins.
pub const IMAGE_LABEL: &[u8] = b"farwalk\0";

/// `None` stands for standard input.
pub fn file_path(argument: Option<&Path>) -> Option<&Path> {
    argument.filter(|path| path.as_os_str() != "-")
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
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
        let Some(path) = file_path(argument) else {
            let is_file = same_file::Handle::stdin().is_ok_and(|stdin| is_regular(stdin.as_file()));
            return Ok(Self::new(Name::new("<stdin>"), is_file, io::stdin()));
        };
        let name = Name::new(path);
        let file = File::open(path).map_err(|error| name.unreadable(error))?;
        Ok(Self::new(name, is_regular(&file), file))
    }

    fn new(name: Name, is_file: bool, stream: impl Read + IsTerminal + Send + 'static) -> Self {
        Self {
            name,
            is_terminal: stream.is_terminal(),
            is_file,
            bytes: Box::new(BufReader::new(stream)),
        }
    }

    /// Turns UTF-16 with a byte-order mark into UTF-8.
    pub fn into_text(mut self) -> Outcome<(Name, Box<dyn Read + Send>)> {
        // The decoder waits for three bytes, which would stall a first query such as "5\n".
        let text: Box<dyn Read + Send> = match self.first_byte()? {
            Some(0xfe | 0xff) => Box::new(DecodeReaderBytes::new(self.bytes)),
            _ => self.bytes,
        };
        Ok((self.name, text))
    }

    /// It waits for the whole label only if the first byte is that of no map's text.
    pub fn is_image(&mut self) -> Outcome<bool> {
        if self.first_byte()? != Some(IMAGE_LABEL[0]) {
            return Ok(false);
        }
        let (mut rest, mut label) =
            (mem::replace(&mut self.bytes, Box::new(io::empty())), Vec::new());
        let read = rest.by_ref().take(IMAGE_LABEL.len() as u64).read_to_end(&mut label);
        read.map_err(|error| self.name.unreadable(error))?;
        let is_image = label == IMAGE_LABEL;
        self.bytes = Box::new(Cursor::new(label).chain(rest));
        Ok(is_image)
    }

    /// It stays unread.
    fn first_byte(&mut self) -> Outcome<Option<u8>> {
        loop {
            match self.bytes.fill_buf() {
                Ok([first, ..]) => return Ok(Some(*first)),
                Ok([]) => {
                    // A terminal tells its end only once.
                    self.bytes = Box::new(io::empty());
                    return Ok(None);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(self.name.unreadable(error)),
            }
        }
    }
}
