//! The file that `-o` names: standard output, a stream, or a file that is replaced atomically.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::replace::replace;
use crate::failure::{Failure, Name, Outcome};
use crate::solve::output;
use crate::solve::source::file_path;

pub struct Destination {
    name: Name,
    target: Target,
}

enum Target {
    Stdout,
    /// A descriptor, a device or a pipe. It is written in place, since a rename would remove it.
    Stream(File),
    /// A file that is replaced whole or not at all. The path is absolute, and is no symbolic link.
    File(PathBuf),
}

impl Destination {
    /// Opens the destination, unless it is the same file as `source`. Call this before any other
    /// file is opened, so that a path such as `/dev/fd/3` can only mean a descriptor of the user's.
    pub fn open(argument: &Path, source: Option<&Path>) -> Outcome<Self> {
        let path = file_path(Some(argument));
        let name = Name::new(path.unwrap_or("<stdout>".as_ref()));
        if is_same_regular_file(path, file_path(source)) {
            return Err(name.failure("this is the map's own text; name another file for the image"));
        }
        let target = match path {
            Some(path) => target_at(path).map_err(|error| unwritable(&name, error))?,
            None => Target::Stdout,
        };
        Ok(Self { name, target })
    }

    pub fn write(self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        let written = match self.target {
            Target::Stdout => return output::print(|output| contents(output)),
            Target::Stream(stream) => fill(&stream, contents),
            Target::File(path) => replace(&path, |file| fill(file, contents)),
        };
        written.map_err(|error| unwritable(&self.name, error))
    }
}

fn fill(file: &File, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
    contents(&mut buffered)?;
    buffered.flush()
}

fn unwritable(name: &Name, error: io::Error) -> Failure {
    name.failure(format_args!("cannot write it: {error}"))
}

/// `None` stands for standard output in `output`, and for standard input in `input`.
fn is_same_regular_file(output: Option<&Path>, input: Option<&Path>) -> bool {
    let output = regular_file(output, Handle::stdout);
    output.is_some() && output == regular_file(input, Handle::stdin)
}

/// The identity of the file at `path`, or of the `standard` stream if there is no path. Only
/// regular files have one here: a terminal may well be both input and output, and opening a pipe
/// would wait.
fn regular_file(path: Option<&Path>, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = match path {
        Some(path) if path.is_file() => Handle::from_path(path).ok()?,
        Some(_) => return None,
        None => standard().ok()?,
    };
    handle.as_file().metadata().ok()?.is_file().then_some(handle)
}

fn target_at(path: &Path) -> io::Result<Target> {
    // A circle of symbolic links fails here, so the loop below ends.
    let existing = match fs::metadata(path) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // Links are followed one at a time, since the last may dangle, and any may name a descriptor.
    let mut path = std::path::absolute(path)?;
    loop {
        #[cfg(unix)]
        if let Some(stream) = open_descriptor(&path) {
            return stream.map(Target::Stream);
        }
        let Ok(link) = path.read_link() else { break };
        path.pop();
        path.push(link);
    }

    let Some(existing) = existing else {
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        return if names_a_folder {
            Err(ErrorKind::IsADirectory.into())
        } else {
            Ok(Target::File(path))
        };
    };
    // A read-only file is refused here, since the system would let root write it.
    if existing.is_file() && existing.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    // A rename needs only the folder's permission, so a file is opened too, to check its own.
    let opened = File::options().write(true).open(&path)?;
    Ok(if existing.is_file() { Target::File(path) } else { Target::Stream(opened) })
}

/// The open file that a path such as `/dev/fd/1` stands for, or `None` for any other path.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::{BorrowedFd, RawFd};

    let number: RawFd = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    let is_of_this_process = Path::new("/dev/fd").canonicalize().is_ok_and(|ours| ours == folder);
    if !is_of_this_process {
        let is_of_another_process = folder.starts_with("/proc") && folder.ends_with("fd");
        return is_of_another_process.then(|| File::options().append(true).open(path));
    }
    // The descriptor is duplicated, since opening its path on Linux loses its position and mode.
    Some(path.metadata().and_then(|_| {
        // SAFETY: the descriptor is open, as its path exists, and no other thread runs yet.
        #[expect(unsafe_code, reason = "the user names the descriptor by its number")]
        let borrowed = unsafe { BorrowedFd::borrow_raw(number) };
        borrowed.try_clone_to_owned().map(File::from)
    }))
}
