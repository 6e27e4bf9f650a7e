//! Replaces a file atomically: a temporary file is written beside it, and then renamed over it.

use std::fs::File;
use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Gives `path` the contents that `fill` writes, or else leaves its folder as it was.
///
/// On Linux the new file has no name while it is written, so even a kill then leaves nothing.
pub fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    if cfg!(target_os = "linux") && !Path::new("/proc/self/fd").exists() {
        return Err(io::Error::other("/proc is not mounted, so redirect the output of `-o -`"));
    }
    without_interrupts(|| {
        let new = AtomicWriteFile::open(path)?;
        fill(new.as_file())?;
        new.commit()
    })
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
