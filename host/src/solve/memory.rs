//! Memory that grows with a map. Running out of it is a message, not an abort.

use std::io;

use farwalk_core::{Arena, Error};
use memmap2::MmapMut;

use crate::failure::{Failure, Outcome};

const HUGE_PAGE: usize = 2 << 20;

/// An arena straight from the operating system.
///
/// Unlike a `Vec`, it is not zeroed a second time, and it can ask for huge pages: first touches
/// of small ones are a sixth of a large run.
#[derive(Default)]
pub struct Pages {
    mapping: Option<MmapMut>,
    /// In words. Only these may have been touched.
    len: usize,
}

impl Pages {
    /// An arena that lasts as long as the process, and so as any of its threads.
    pub fn for_good() -> &'static mut Self {
        Box::leak(Box::default())
    }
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
        let needed = len.saturating_mul(4);
        let bytes = needed.checked_next_multiple_of(HUGE_PAGE).unwrap_or(needed);
        match &mut self.mapping {
            Some(mapping) if needed <= mapping.len() => Ok(()),
            Some(mapping) => resize(mapping, bytes),
            None => map(bytes).map(|mapping| self.mapping = Some(mapping)),
        }
        .map_err(|_| Error::OutOfMemory { needed_bytes: bytes as u64 })?;
        self.len = self.len.max(len);
        Ok(())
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

/// `vec![value; len]`.
pub fn filled<T: Clone>(value: T, len: usize) -> Outcome<Vec<T>> {
    collect(std::iter::repeat_n(value, len))
}

/// `items.collect()`.
pub fn collect<T>(mut items: impl Iterator<Item = T>) -> Outcome<Vec<T>> {
    let mut all = Vec::new();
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
    let (start, bytes) = (memory.as_mut_ptr().cast::<libc::c_void>(), size_of_val(memory));
    let before = start.align_offset(HUGE_PAGE);
    if before + HUGE_PAGE <= bytes {
        // SAFETY: the range lies within `memory`, and the advice changes none of its contents.
        unsafe { libc::madvise(start.add(before), bytes - before, libc::MADV_HUGEPAGE) };
    }
}

/// glibc would reserve 64 MiB for each thread's own heap, which under `ulimit -v` is the map's loss.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
pub fn share_one_heap() {
    // SAFETY: it only sets a number, and is called before there is a second thread.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}
