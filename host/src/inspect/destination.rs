//! Writes a command's result where the user said, and loses nothing on the way.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::failure::{Failure, Name, Outcome};
use crate::solve::output;
use crate::solve::source::file_path;

pub struct Destination {
    name: Name,
    way: Way,
}

enum Way {
    Stdout,
    /// A descriptor, a device or a pipe, which must stay what it is.
    Stream(File),
    /// A file that is replaced whole or not at all. This path is no link.
    Replace(PathBuf),
}

impl Destination {
    /// Refuses the file that `source` is read from. Call it before any other file is opened, so
    /// that a path such as `/dev/fd/3` can only mean a descriptor of the user's.
    pub fn open(argument: &Path, source: Option<&Path>) -> Outcome<Self> {
        let path = file_path(Some(argument));
        let name = Name::new(path.unwrap_or("<stdout>".as_ref()));
        let written = regular_file(path, Handle::stdout);
        if written.is_some() && written == regular_file(file_path(source), Handle::stdin) {
            return Err(name.failure("this is the map's own text; name another file for the image"));
        }
        drop(written);
        let way = path.map_or(Ok(Way::Stdout), way_to).map_err(|error| unwritable(&name, error))?;
        Ok(Self { name, way })
    }

    pub fn write(self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        let written = match self.way {
            Way::Stdout => return output::print(|output| contents(output)),
            Way::Stream(stream) => fill(&stream, contents),
            Way::Replace(path) => replace(&path, contents),
        };
        written.map_err(|error| unwritable(&self.name, error))
    }
}

/// On Linux the new file has no name while it is written, so even a kill then leaves nothing.
fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if cfg!(target_os = "linux") && !Path::new("/proc/self/fd").exists() {
        return Err(io::Error::other("/proc is not mounted, so redirect the output of `-o -`"));
    }
    without_interrupts(|| {
        let new = AtomicWriteFile::open(path)?;
        fill(new.as_file(), contents)?;
        new.commit()
    })
}

/// Makes signals wait, so that none ends the run while a file has a temporary name.
#[cfg(unix)]
fn without_interrupts(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    use nix::sys::signal::{SigSet, SigmaskHow};
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    work().and(before.thread_set_mask().map_err(io::Error::from))
}

#[cfg(not(unix))]
fn without_interrupts(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    work()
}

fn fill(file: &File, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
    contents(&mut buffered)?;
    buffered.flush()
}

fn unwritable(name: &Name, error: io::Error) -> Failure {
    name.failure(format_args!("cannot write it: {error}"))
}

/// The identity of the file at `path`, or else behind a standard stream. Only regular files have
/// one here: a terminal may well be both input and output, and opening a pipe would wait.
fn regular_file(path: Option<&Path>, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    match path {
        Some(path) => Handle::from_path(path.is_file().then_some(path)?).ok(),
        None => standard().ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file())),
    }
}

fn way_to(path: &Path) -> io::Result<Way> {
    // A circle of links fails here, so the loop below ends.
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    // One link at a time, since the last may dangle, and any may name a descriptor.
    let mut path = std::path::absolute(path)?;
    loop {
        #[cfg(unix)]
        if let Some(stream) = descriptor(&path) {
            return stream.map(Way::Stream);
        }
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    match old {
        None if path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(ErrorKind::IsADirectory.into())
        }
        None => Ok(Way::Replace(path)),
        Some(old) if !old.is_file() => File::options().write(true).open(path).map(Way::Stream),
        // The system would let root write it.
        Some(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // Replacing asks only for the folder's permission, so ask for the file's too.
        Some(_) => File::options().write(true).open(&path).map(|_| Way::Replace(path)),
    }
}

/// The open file that a path such as `/dev/fd/1` stands for, if it is such a path.
#[cfg(unix)]
fn descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::{BorrowedFd, RawFd};

    let number: RawFd = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    if Path::new("/dev/fd").canonicalize().is_ok_and(|ours| ours == folder) {
        // Linux would open the path afresh, without the descriptor's position and mode.
        Some(path.metadata().and_then(|_| {
            // SAFETY: the descriptor is open, as its path exists, and no other thread runs yet.
            #[allow(unsafe_code)]
            let borrowed = unsafe { BorrowedFd::borrow_raw(number) };
            borrowed.try_clone_to_owned().map(File::from)
        }))
    } else {
        let is_of_another_process = folder.starts_with("/proc") && folder.ends_with("fd");
        is_of_another_process.then(|| File::options().append(true).open(path))
    }
}
