//! Memory. Running out of it is a message, not an abort.
//!
//! A run that fits a limit fits every larger one, because no request depends on what is free.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::{iter, process};

use farwalk_core::{Arena, Error};
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A thread's stack and buffers, and the 128 MiB that glibc reserves to align the thread's heap.
const THREAD_ADDRESS_SPACE: usize = 136 << 20;

/// An arena straight from the operating system.
///
/// Unlike a `Vec`, it is not zeroed a second time, and it can ask for huge pages: first touches
/// of small ones are a sixth of a large run.
#[derive(Default)]
pub struct Pages {
    mapping: Option<MmapMut>,
    /// In words. Only these may have been touched.
    len: usize,
    /// A refusal is final. A build that made do with less would make its size depend on the limit.
    refusal: Option<Error>,
}

impl AsRef<[u32]> for Pages {
    fn as_ref(&self) -> &[u32] {
        self.mapping.as_ref().map_or(&[], |mapping| bytemuck::cast_slice(&mapping[..4 * self.len]))
    }
}

impl Arena for Pages {
    fn words(&mut self) -> &mut [u32] {
        let bytes = self.mapping.as_mut().map(|mapping| &mut mapping[..4 * self.len]);
        bytes.map(bytemuck::cast_slice_mut).unwrap_or_default()
    }

    fn grow(&mut self, len: usize) -> Result<(), Error> {
        self.refusal.map_or(Ok(()), Err)?;
        let needed = len.saturating_mul(4);
        let bytes = needed.checked_next_multiple_of(HUGE_PAGE).unwrap_or(needed);
        match &mut self.mapping {
            Some(mapping) if needed <= mapping.len() => Ok(()),
            Some(mapping) => resize(mapping, bytes),
            None => map(bytes).map(|mapping| self.mapping = Some(mapping)),
        }
        .map_err(|_| *self.refusal.insert(Error::OutOfMemory { needed_bytes: bytes as u64 }))?;
        self.len = self.len.max(len);
        Ok(())
    }

    /// What the build needed beyond the index then serves the threads and the tally.
    #[cfg(target_os = "linux")]
    fn keep_only(&mut self, len: usize) {
        if let Some(mapping) = &mut self.mapping
            && len < self.len
            && resize(mapping, 4 * len).is_ok()
        {
            self.len = len;
        }
    }
}

fn map(bytes: usize) -> io::Result<MmapMut> {
    let mapping = MmapMut::map_anon(bytes)?;
    // This is only advice: the pages work the same without.
    #[cfg(target_os = "linux")]
    let _ = mapping.advise(memmap2::Advice::HugePage);
    Ok(mapping)
}

/// The pages move without being copied, so growing needs no second place for them.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn resize(mapping: &mut MmapMut, bytes: usize) -> io::Result<()> {
    // SAFETY: `remap` is unsafe for mappings that would pass the end of their file. This has none.
    unsafe { mapping.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }
}

#[cfg(not(target_os = "linux"))]
fn resize(mapping: &mut MmapMut, bytes: usize) -> io::Result<()> {
    let mut larger = map(bytes.max(mapping.len().saturating_mul(2)))?;
    larger[..mapping.len()].copy_from_slice(mapping);
    *mapping = larger;
    Ok(())
}

/// Whether this process may have all the address space that it asks for.
pub fn is_unlimited() -> bool {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().all(|limit| getrlimit(limit).current.is_none())
    }
    #[cfg(not(target_os = "linux"))]
    true
}

/// How many more threads are sure to find address space. Ask while there is only one.
pub fn threads_that_fit(wanted: usize) -> usize {
    let spaces = iter::repeat_with(|| MmapMut::map_anon(THREAD_ADDRESS_SPACE));
    let held_together: Vec<MmapMut> = spaces.take(wanted).map_while(Result::ok).collect();
    held_together.len()
}

/// The system's allocator, which ends the run with a message where it would give nothing.
struct OrExit;

#[global_allocator]
static HEAP: OrExit = OrExit;

// SAFETY: every call goes to `System` as it is, and none unwinds.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for OrExit {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(old, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(old, layout) }
    }
}

/// Nothing here allocates.
fn or_exit(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        let error = Error::OutOfMemory { needed_bytes: bytes as u64 };
        let _ = writeln!(io::stderr(), "farwalk: {error}");
        process::exit(1);
    }
    memory
}
