//! Memory whose size depends on the input. Running out of it is a message, not an abort.

use farwalk_core::{Arena, Error};
use memmap2::MmapMut;

use crate::failure::{Failure, Outcome};

/// Address space that costs nothing until it is touched, and spares a contest-size map any copying.
const FIRST_BYTES: usize = 32 << 20;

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

impl Arena for Pages {
    fn words(&mut self) -> &mut [u32] {
        let bytes = self.mapping.as_mut().map(|mapping| &mut mapping[..4 * self.len]);
        bytes.map(bytemuck::cast_slice_mut).unwrap_or_default()
    }

    fn grow(&mut self, len: usize) -> Result<(), Error> {
        let bytes = len.saturating_mul(4);
        if bytes > self.mapping.as_ref().map_or(0, |mapping| mapping.len()) {
            let roomy = bytes.saturating_mul(3).max(FIRST_BYTES);
            let mut larger = [roomy, bytes.saturating_add(bytes / 8), bytes]
                .into_iter()
                .find_map(|bytes| MmapMut::map_anon(bytes).ok())
                .ok_or(Error::OutOfMemory { needed_bytes: bytes as u64 })?;
            // This is only advice: the pages work the same without.
            #[cfg(target_os = "linux")]
            let _ = larger.advise(memmap2::Advice::HugePage);
            larger[..4 * self.len].copy_from_slice(bytemuck::cast_slice(self.words()));
            self.mapping = Some(larger);
        }
        self.len = self.len.max(len);
        Ok(())
    }
}

/// An empty vector that holds `len` elements without growing.
pub fn with_capacity<T>(len: usize) -> Outcome<Vec<T>> {
    let mut vector = Vec::new();
    let needed_bytes = len as u64 * size_of::<T>() as u64;
    vector.try_reserve_exact(len).map_err(|_| Failure::new(Error::OutOfMemory { needed_bytes }))?;
    Ok(vector)
}

/// `len` default elements.
pub fn filled<T: Clone + Default>(len: u32) -> Outcome<Vec<T>> {
    let mut vector = with_capacity(len as usize)?;
    vector.resize(len as usize, T::default());
    Ok(vector)
}
