//! Memory that grows with a map. Running out of it is a message, not an abort.

use std::io;

use farwalk_core::{Arena, Error};
use memmap2::MmapMut;

use crate::failure::{Failure, Outcome};

const WORD_BYTES: usize = size_of::<u32>();
const HUGE_PAGE: usize = 2 << 20;

/// An arena straight from the operating system.
///
/// Unlike a `Vec`, it is not zeroed a second time, and it can ask for huge pages. With small
/// pages, page faults take a sixth of a large run.
#[derive(Default)]
pub struct Pages {
    mapping: Option<MmapMut>,
    /// How many words of the mapping are in use. The rest have never been touched.
    len: usize,
}

impl Pages {
    /// An arena that is never freed, so that any thread may keep a reference to it.
    pub fn leaked() -> &'static mut Self {
        Box::leak(Box::default())
    }
}

impl AsRef<[u32]> for Pages {
    fn as_ref(&self) -> &[u32] {
        match &self.mapping {
            Some(mapping) => bytemuck::cast_slice(&mapping[..WORD_BYTES * self.len]),
            None => &[],
        }
    }
}

impl Arena for Pages {
    fn words(&mut self) -> &mut [u32] {
        match &mut self.mapping {
            Some(mapping) => bytemuck::cast_slice_mut(&mut mapping[..WORD_BYTES * self.len]),
            None => &mut [],
        }
    }

    fn grow(&mut self, len: usize) -> Result<(), Error> {
        let needed = len.saturating_mul(WORD_BYTES);
        let bytes = needed.checked_next_multiple_of(HUGE_PAGE).unwrap_or(needed);
        let grown = match &mut self.mapping {
            Some(mapping) if needed <= mapping.len() => Ok(()),
            Some(mapping) => resize(mapping, bytes),
            None => map(bytes).map(|mapping| self.mapping = Some(mapping)),
        };
        grown.map_err(|_| Error::OutOfMemory { needed_bytes: bytes as u64 })?;
        self.len = self.len.max(len);
        Ok(())
    }
}

fn map(bytes: usize) -> io::Result<MmapMut> {
    let mapping = MmapMut::map_anon(bytes)?;
    // Huge pages only save time, so a refusal does not matter.
    #[cfg(target_os = "linux")]
    let _ = mapping.advise(memmap2::Advice::HugePage);
    Ok(mapping)
}

/// Linux moves the pages without copying them, so growing needs no second place for them.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn resize(mapping: &mut MmapMut, bytes: usize) -> io::Result<()> {
    // SAFETY: `remap` is unsafe for mappings that would pass the end of their file. This mapping
    // has no file.
    unsafe { mapping.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }
}

/// Copies the pages. The mapping at least doubles, so that all copies together take linear time.
#[cfg(not(target_os = "linux"))]
fn resize(mapping: &mut MmapMut, bytes: usize) -> io::Result<()> {
    let mut larger = map(bytes.max(mapping.len().saturating_mul(2)))?;
    larger[..mapping.len()].copy_from_slice(mapping);
    *mapping = larger;
    Ok(())
}

/// Like `vec![value; len]`, but it fails with a message if memory runs out.
pub fn filled<T: Clone>(value: T, len: usize) -> Outcome<Vec<T>> {
    collect(std::iter::repeat_n(value, len))
}

/// Like `items.collect()`, but it fails with a message if memory runs out.
pub fn collect<T>(mut items: impl Iterator<Item = T>) -> Outcome<Vec<T>> {
    let mut all = Vec::new();
    // Each round reserves one element more than it expects. If any capacity is then left unused,
    // the items have ended.
    while all.len() == all.capacity() {
        let more = items.size_hint().0 + 1;
        let needed_bytes = ((all.len() + more) * size_of::<T>()) as u64;
        all.try_reserve(more).map_err(|_| Failure::new(Error::OutOfMemory { needed_bytes }))?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(all.spare_capacity_mut());
        all.extend(items.by_ref().take(all.capacity() - all.len()));
    }
    Ok(all)
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    let bytes = size_of_val(memory);
    let start = memory.as_mut_ptr().cast::<libc::c_void>();
    let bytes_to_boundary = start.align_offset(HUGE_PAGE);
    if bytes_to_boundary + HUGE_PAGE <= bytes {
        // SAFETY: the range lies within `memory`, and the advice changes none of its contents.
        unsafe {
            libc::madvise(
                start.add(bytes_to_boundary),
                bytes - bytes_to_boundary,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

/// Makes all threads share one heap. glibc would reserve 64 MiB for each thread's own, and under
/// `ulimit -v` that would leave less for the map.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
pub fn share_one_heap() {
    // SAFETY: `mallopt` only sets a number, and is called before there is a second thread.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}
