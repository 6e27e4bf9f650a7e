//! Replaces a file atomically: a temporary file is written beside it, and then renamed over it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

/// Gives `path` the contents that `fill` writes, or else leaves its folder as it was.
///
/// On Linux the new file has no name while it is written, so even a kill then leaves nothing.
pub fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    if cfg!(target_os = "linux") && !Path::new("/proc/self/fd").exists() {
        return Err(io::Error::other("/proc is not mounted, so redirect the output of `-o -`"));
    }
    without_interrupts(|| {
        let new = AtomicWriteFile::open(path)?;
        let identity = Handle::from_file(new.as_file().try_clone()?)?;
        fill(new.as_file())?;
        new.commit().inspect_err(|_| remove_temporary(path, &identity))
    })
}

/// Removes the hidden file `.NAME.XXXXXX` that a failed commit leaves beside `path`, as it does
/// if `path` is a mount point. `AtomicWriteFile` does not tell the name, so the folder is searched.
fn remove_temporary(path: &Path, identity: &Handle) {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return };
    let prefix = [b".", name.as_encoded_bytes(), b"."].concat();
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(&prefix)
            && entry.file_type().is_ok_and(|file_type| file_type.is_file())
            && Handle::from_path(entry.path()).is_ok_and(|found| found == *identity)
        {
            // The commit's error is the one to report.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes signals wait, so that none ends the run while a file has a temporary name.
#[cfg(unix)]
fn without_interrupts(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    use nix::sys::signal::{SigSet, SigmaskHow};

    let old_mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = work();
    let restored = old_mask.thread_set_mask();
    result.and(restored.map_err(io::Error::from))
}

#[cfg(not(unix))]
fn without_interrupts(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    work()
}
